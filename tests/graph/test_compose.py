import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from kg.graph.distribution import LOCK

ROOT = Path(__file__).parents[2]


@pytest.fixture
def config(tmp_path):
    for program in ["docker", "compose"], ["docker-compose"]:
        if (
            shutil.which(program[0])
            and not subprocess.run([*program, "version"], capture_output=True).returncode
        ):
            shutil.copy(ROOT / "docker-compose.yml", tmp_path)  # away from any .env
            command = [*program, "--profile", "schedule", "config", "--format", "json"]
            return lambda **env: subprocess.run(
                command, cwd=tmp_path, env=os.environ | env, capture_output=True
            )
    pytest.skip("Docker Compose is not installed")


def test_compose_needs_a_password_and_stays_on_loopback(config):
    assert b"set NEO4J_PASSWORD" in config().stderr
    services = json.loads(config(NEO4J_PASSWORD="long enough").stdout)["services"]
    neo4j = services["neo4j"]
    assert [port["host_ip"] for port in neo4j["ports"]] == ["127.0.0.1"] * 2
    assert neo4j["healthcheck"]["test"] and neo4j["volumes"][0]["target"] == "/data"
    assert f"/neo4j/{neo4j['image'].partition(':')[2].removesuffix('-community')}/" in LOCK.read_text()
    assert services["schedule"]["depends_on"]["neo4j"]["condition"] == "service_healthy"

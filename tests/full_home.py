"""One real first run, on WordNet and SemCor, shared by every test that needs it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from kg import Settings, Tagger

FIRST_TEXT = "dogs bark at cats"


def environment(settings):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("NEO4J_", "KG_"))}
    return {**kept, "KG_HOME": str(settings.home), "KG_CACHE": str(settings.cache)}


def run_kg(settings, *arguments, **options):
    command = [sys.executable, "-m", "kg", *map(str, arguments)]
    options = {"env": environment(settings), "capture_output": True, "encoding": "utf-8", **options}
    return subprocess.run(command, **options)


@pytest.fixture(scope="session")
def full_home(tmp_path_factory):
    """Settings of a home that tests read and never change. KG_FULL_HOME names one to keep between runs."""
    home = Path(os.environ.get("KG_FULL_HOME") or tmp_path_factory.mktemp("full-home"))
    settings = Settings(home=home, cache=Settings.from_env().cache)
    first_run = run_kg(settings, "tag", FIRST_TEXT)
    assert first_run.returncode == 0, first_run.stderr
    assert "dog.n.01" in first_run.stdout
    return settings


@pytest.fixture(scope="session")
def full_tagger(full_home):
    """The default tagger of that home."""
    return Tagger.load(settings=full_home)

"""Run each page's examples in order, in an empty folder. Blocks marked `no-run` are left to other tests."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import click
import pytest
from full_home import environment

from kg.cli import kg

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text("utf-8"))


@pytest.fixture(scope="module")
def spare_home(full_home, tmp_path_factory):
    """Examples may write, so they get a copy. One server runs for them all."""
    from kg.graph.server import LocalServer

    settings = replace(full_home, home=tmp_path_factory.mktemp("docs") / "home")
    shutil.copytree(full_home.home, settings.home)
    server = LocalServer(settings)
    server.keep_running()
    yield settings
    server.stop()
    shutil.rmtree(settings.home)


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, spare_home, tmp_path):
    env = environment(spare_home)
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env["PATH"]])
    blocks = examples(page)
    for language, interpreter in (
        ("sh", ["bash", "-eo", "pipefail", "-c"]),
        ("python", [sys.executable, "-c"]),
    ):
        if code := "\n".join(code for kind, code in blocks if kind == language):
            result = subprocess.run(
                [*interpreter, code], cwd=tmp_path, env=env, capture_output=True, text=True
            )
            assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def commands(command, path):
    yield path, command
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), f"{path} {name}")


def test_every_help_has_an_example():
    helps = {path: command.get_help(click.Context(command)) for path, command in commands(kg, "kg")}
    assert [path for path, text in helps.items() if "Example" not in text] == []

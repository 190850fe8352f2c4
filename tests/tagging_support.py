"""What the tests of `kg tag` share."""

import gc
import json
import random
import sys

import pytest
from click.testing import CliRunner

KG = [sys.executable, "-m", "kg"]
SENTENCES = [
    "Dogs bark at cats.",
    "She sat on the bank of the river and watched the water.",
    "The bank raised its interest rate on loans.",
    "A pack of wolves hunted deer in the forest.",
    "He plays bass in a jazz band, and the café loves it!",
    "The plant closed, so the workers gave up their jobs.\n\n",
]


def prose(characters):
    """The same text every time, with no two blocks alike."""
    sentences = random.Random(0).choices(SENTENCES, k=characters // 40)
    return " ".join(sentences)[:characters]


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def tag(full_home, tmp_path, monkeypatch):
    """Runs `kg tag` in this process, in an empty folder. A refusal is raised, not printed."""
    from kg.cli.tag import command

    monkeypatch.setenv("KG_HOME", str(full_home.home))
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, status=0):
        result = CliRunner().invoke(command, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    thresholds = gc.get_threshold()
    yield run
    gc.set_threshold(*thresholds)

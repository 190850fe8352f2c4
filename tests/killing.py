"""Kill `kg` or Neo4j in mid-command, then check that the last snapshot tags and that a rerun mends all.

Run as a script, this is `kg` itself, with small batches, naming each query on a pipe as it is sent. A kill
comes after a query chosen at random, at a random share of the time until the next.
"""

import random
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

STEP = "step "
STAGES = {  # the command that passes through each stage, and how that stage's queries are named
    "add": ("add", "sync/"),
    "align": ("add", "align/"),
    "export": ("add", "export/"),
    "write-back": ("add", "scores/"),
    "crawl": ("crawl", ("sync/", "crawl/")),
    "bootstrap": ("bootstrap", "bootstrap/"),
    "remove": ("remove", "sync/"),
}
WORDS = [a + b for a in ("bar", "cel", "dor", "fen", "gul", "hom") for b in ("ak", "ip", "ot", "um", "ex")]


def definition(word, number):
    return " ".join(random.Random(f"{word}{number}").sample(WORDS, 6))


@dataclass
class Reference:
    """What an undisturbed command does."""

    steps: list[tuple[str, float]]
    state: object
    fingerprint: str


class Trial:
    """`settings` name the store, as the environment does. `server` is the LocalServer to kill."""

    def __init__(self, settings, folder, site, server=None):
        self.settings, self.folder, self.server, self.references = settings, folder, server, {}
        for name, words in ("old", WORDS[:24]), ("new", WORDS[4:]):
            rows = (
                f"{word},n,{definition(word, n)}{' too' * (name == 'new' and 'a' in word)}\n"
                for word in words
                for n in (1, 2)
            )
            (folder / f"{name}.csv").write_text("lemma,pos,definition\n" + "".join(rows))
        (folder / "words.txt").write_text("\n".join(WORDS[:12]))
        crawl = ["crawl", "macmillan", "--contact", "operator@example.org", "--site", site, "--pace", "0"]
        self.commands = {
            "add": ["add", "table", folder / "new.csv"],
            "crawl": [*crawl, "--words", folder / "words.txt"],
            "bootstrap": ["build", "--bootstrap", "2"],
            "remove": ["remove", "table"],
        }

    def reset(self):
        """The store and the snapshot from which each command starts."""
        from kg import pipeline, sources
        from kg.graph.loading import add
        from kg.graph.sync import sync
        from kg.records import Entry, Sense, Word

        for path in self.settings.home.glob("*"):
            if path.is_dir() and path.name not in ("neo4j", "kernels"):
                shutil.rmtree(path)
        entries = [
            Entry(
                word,
                tuple(
                    Sense(
                        "n",
                        definition(word, n),
                        (Word(word, n, 40 // n**4, f"{word}%{n}"),),
                        f"{at:07d}{n}-n",
                        relations=(("HYPERNYM", f"{at // 2:07d}1-n"),) if at else (),
                    )
                    for n in (1, 2)
                ),
            )
            for at, word in enumerate(WORDS)
        ]
        with pipeline.open_store(self.settings) as graph:
            graph.execute("MATCH (n) WHERE NOT n:KgSchema DETACH DELETE n", write=True)
            sync(graph, sources.describe("wordnet"), entries)
            add(graph, self.settings, "table", self.folder / "old.csv")
            pipeline.build(graph, self.settings)

    def start(self, command):
        arguments = [sys.executable, __file__, *self.commands[command]]
        return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

    def finish(self, command):
        """Run to the end, and give each query with the time until the next."""
        with self.start(command) as process:
            lines = [(line.strip(), time.monotonic()) for line in process.stderr]
        said = [line for line, _ in lines if not line.startswith(STEP)]
        assert process.returncode == 0, said
        steps = [(line.removeprefix(STEP), at) for line, at in lines if line.startswith(STEP)]
        ends = [at for _, at in steps[1:]] + [time.monotonic()]
        return [(name, end - at) for (name, at), end in zip(steps, ends, strict=True)]

    def outcome(self):
        from graph_state import graph_state

        from kg import Tagger
        from kg.graph.connection import connect

        with connect(self.settings) as graph:
            return graph_state(graph), Tagger.load(settings=self.settings).snapshot.fingerprint

    def kill(self, stage, victim, chance):
        """One kill of `kg` or `neo4j`. Gives the query that it followed, or None if it came too late."""
        from click.testing import CliRunner

        from kg import Tagger
        from kg.cli import kg
        from kg.graph import process as java

        command, prefix = STAGES[stage]
        if command not in self.references:
            self.reset()
            self.references[command] = Reference(self.finish(command), *self.outcome())
        reference = self.references[command]
        weights = [
            min(seconds, 1) + 0.02 if name.startswith(prefix) else 0 for name, seconds in reference.steps
        ]
        [at] = chance.choices(range(len(weights)), weights)
        self.reset()
        neo4j = java.find(self.server.folder) if victim == "neo4j" else None
        with self.start(command) as process:
            steps = (line for line in process.stderr if line.startswith(STEP))
            for _ in range(at + 1):
                next(steps, None)
            time.sleep(chance.random() * reference.steps[at][1])
            in_time = process.poll() is None
            (neo4j or process).kill()
            said = process.stderr.read()
        assert not neo4j or "Traceback" not in said, said

        spans = Tagger.load(settings=self.settings).tag("The barak is near the barip.")
        assert [span.lemma for span in spans] == WORDS[:2], "the last snapshot does not tag"
        if neo4j:
            neo4j.wait(30)
            self.server.keep_running()
        rerun = CliRunner().invoke(kg, list(map(str, self.commands[command])))
        assert rerun.exit_code == 0 or "no source is named" in str(rerun.exception), repr(rerun.exception)
        state, fingerprint = self.outcome()
        assert state == reference.state, (
            reference.steps[at],
            state - reference.state,
            reference.state - state,
        )
        assert fingerprint == reference.fingerprint, reference.steps[at]
        return reference.steps[at][0] if in_time else None


@contextmanager
def trial(settings, folder, server=None):
    from crawl_samples import Archive, macmillan_page
    from loopback_site import Site

    kernels = settings.cache / "test-kernels"  # compiled once, not for each new home
    kernels.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):
        (settings.home / "kernels").symlink_to(kernels, target_is_directory=True)
    pages = {(w, "20180501000000"): macmillan_page(w, "noun", definition(w, 1)) for w in WORDS[:12]}
    with Site(Archive(pages)) as site:
        yield Trial(settings, Path(folder), site.url, server)


def _kg_naming_its_queries():
    from kg.cli import main
    from kg.graph import cypher
    from kg.graph.sync import staging

    text = cypher.text

    def named(name):
        sys.stderr.write(f"{STEP}{name}\n")
        return text(name)

    cypher.text, staging.BATCH_ITEMS = named, 10
    main()


if __name__ == "__main__":
    _kg_naming_its_queries()

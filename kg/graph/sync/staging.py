"""A source is read to its end, into a temporary file, before any of it is written to the graph."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import orjson

from kg.errors import InputError, StoreError
from kg.records import Entry
from kg.sources import check_entry_size
from kg.text.terms import fold

MAX_NAME = 1_000  # characters; Neo4j cannot index a value of more than 8 kB
BATCH_ITEMS = 4_000
BATCH_BYTES = 8 << 20

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE parts (title TEXT, revision TEXT, url TEXT, size, body, late);
CREATE INDEX parts_by_title ON parts (title);
CREATE TABLE entries (title TEXT UNIQUE, revision TEXT, url TEXT, size, bytes, late);
CREATE TRIGGER list_entry AFTER INSERT ON parts BEGIN
    INSERT INTO entries VALUES (new.title, new.revision, new.url, new.size, length(new.body), new.late)
    ON CONFLICT (title) DO UPDATE SET size = size + excluded.size, bytes = bytes + excluded.bytes;
END;
"""

Plain = dict[str, Any]
"""A record as JSON has it."""


class Staged(NamedTuple):
    """`body` has a line of JSON for each time that the title came."""

    title: str
    revision: str | None
    url: str | None
    size: int
    body: bytes

    def content(self) -> tuple[list[Plain], list[Plain]]:
        """Senses and sentences. A later part's senses rank after those of the parts before it."""
        (senses, sentences), *later = map(orjson.loads, self.body.split(b"\n"))
        ranks: Counter[tuple[str, str]] = Counter()
        previous = senses
        for more_senses, more_sentences in later:
            for word, key in _listings(previous):
                ranks[key] = max(ranks[key], word["rank"])
            for word, key in _listings(more_senses):
                word["rank"] += ranks[key]
            for sense in more_senses:
                if sense["parent"] is not None:
                    sense["parent"] += len(senses)
            senses += more_senses
            sentences += more_sentences
            previous = more_senses
        return senses, sentences


def _listings(senses: list[Plain]) -> list[tuple[Plain, tuple[str, str]]]:
    return [(word, (fold(word["form"]), sense["pos"])) for sense in senses for word in sense["words"]]


class Stage:
    """`given_ids` are the ids that the source gave its senses, and `keys` those that its marks name."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.given_ids: set[str] = set()
        self.keys: Counter[str] = Counter()
        self.size = 0
        self._database = database
        database.executescript(_TABLES)

    def fill(self, entries: Iterable[Entry], skipped: Counter[str]) -> None:
        self._database.executemany(
            "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)", self._rows(entries, skipped)
        )
        for totals in self._database.execute("SELECT title, size, bytes FROM entries"):
            check_entry_size(*totals)

    def _rows(self, entries: Iterable[Entry], skipped: Counter[str]) -> Iterator[tuple[Any, ...]]:
        for entry in entries:
            ids = [sense.local_id for sense in entry.senses if sense.local_id is not None]
            forms = [word.form for sense in entry.senses for word in sense.words]
            if max(map(len, [entry.title, *ids, *forms])) > MAX_NAME:
                skipped[f"entries with a headword or id of more than {MAX_NAME:,} characters"] += 1
                continue
            try:
                body = orjson.dumps((entry.senses, entry.sentences))
            except orjson.JSONEncodeError:
                skipped["entries with invalid Unicode"] += 1
                continue
            for local_id in ids:
                if local_id in self.given_ids:
                    raise InputError(f"two senses have the id {local_id!r}; give each its own")
                self.given_ids.add(local_id)
            self.keys.update(key for sentence in entry.sentences for m in sentence.marks for key in m.keys)
            size = len(entry.senses) + len(entry.sentences)
            self.size += size
            yield entry.title, entry.revision, entry.url, size, body, bool(entry.sentences)

    def __len__(self) -> int:
        return self._database.execute("SELECT count(*) FROM entries").fetchone()[0]

    def __contains__(self, title: str) -> bool:
        return self._database.execute("SELECT 1 FROM entries WHERE title = ?", [title]).fetchone() is not None

    def batches(self) -> Iterator[list[Staged]]:
        """Whole entries in the order of reading, but senses before the sentences that may name them."""
        listing = "SELECT title, revision, url, size FROM entries WHERE late = ? ORDER BY rowid"
        parts = "SELECT body FROM parts WHERE title = ? ORDER BY rowid"
        for late in False, True:
            batch, items, length = [], 0, 0
            for title, revision, url, size in self._database.execute(listing, [late]):
                body = b"\n".join([part for [part] in self._database.execute(parts, [title])])
                batch.append(Staged(title, revision, url, size, body))
                items, length = items + max(size, 1), length + len(body)
                if items >= BATCH_ITEMS or length >= BATCH_BYTES:
                    yield batch
                    batch, items, length = [], 0, 0
            if batch:
                yield batch


@contextmanager
def new_stage() -> Iterator[Stage]:
    # SQLite keeps a database with no name in a file that vanishes with the process, however that ends.
    with closing(sqlite3.connect("")) as database:
        try:
            yield Stage(database)
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"cannot use a temporary file ({error}); free some space, or set TMPDIR to a roomier folder"
            ) from error

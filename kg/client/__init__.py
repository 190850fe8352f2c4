"""`kg.Client`: the graph from Python."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self

from kg.client.types import Alignment, Gloss, Row, Sense, Word, plain, sense_from
from kg.errors import InputError
from kg.graph import cypher, library
from kg.graph.connection import connect, writer_lock
from kg.records import POS_LETTERS, offset_id
from kg.settings import Settings
from kg.snapshot.store import SnapshotStore
from kg.sources.kinds import WORDNET_ID
from kg.text.terms import fold

__all__ = ["Alignment", "Client", "Gloss", "Row", "Sense", "Word"]


class Client:
    """A connection to the graph; use it in a `with` block, or call `close`. Threads may share one.

    Arguments that are left out come from the environment. With no URI at all, the local server runs for as
    long as the client is open, and a new home gets its first run. Wherever a sense is asked for, any id will
    do, and so will a `Sense` or a tagged span. Rows are dicts: `pandas.DataFrame(rows)` takes them.
    """

    def __init__(
        self,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
        *,
        settings: Settings | None = None,
    ) -> None:
        base = settings or Settings.from_env()
        self.settings = replace(
            base,
            neo4j_uri=uri or base.neo4j_uri,
            neo4j_username=username or base.neo4j_username,
            neo4j_password=password or base.neo4j_password,
            neo4j_database=database or base.neo4j_database,
        )
        is_local = not self.settings.neo4j_uri
        with ExitStack() as opened:
            self.graph = opened.enter_context(connect(self.settings, adopt=is_local))
            if is_local and self.settings.default_sources and not SnapshotStore(self.settings).current():
                from kg.pipeline import ensure_built

                ensure_built(self.settings)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def senses(
        self, word: str, pos: str | None = None, source: str | None = None, language: str | None = None
    ) -> list[Sense]:
        """A headword's senses, by dictionary and part of speech, in each dictionary's own order."""
        return self.lookup([word], pos, source, language)[word]

    def lookup(
        self,
        words: Iterable[str],
        pos: str | None = None,
        source: str | None = None,
        language: str | None = None,
    ) -> dict[str, list[Sense]]:
        """`senses` for many words in one round trip. An unknown word has none."""
        pos = library.checked_pos(pos) if pos else None
        source = self._source(source) if source else None
        lemmas = {word: fold(word) for word in ([words] if isinstance(words, str) else words)}
        found = self._senses(lemmas=sorted(set(lemmas.values())), pos=pos, source=source, language=language)
        return {word: list(found.get(lemma, ())) for word, lemma in lemmas.items()}

    def sense(self, name: Any) -> Sense:
        """The sense with this id, name (`dog.n.01`), sense key, or dictionary's own id (`02084071-n`)."""
        sense_id = self.resolve(name)
        return self._senses(ids=[sense_id])[sense_id][0]

    def resolve(self, name: Any) -> str:
        """The id of what `sense` would return."""
        asked = str(getattr(name, "id", name)).strip()
        names = [asked, asked.lower(), offset_id(asked)]
        found = dict(map(tuple, self._run("client/find", names=names)))
        if sense_id := next(filter(None, map(found.get, names)), None) or self._by_synonym(asked):
            return sense_id
        raise InputError(
            f"no sense is called {asked!r}; 'kg query senses WORD' lists a word's senses and ids"
        )

    def relations(self, sense: Any, limit: int = 10_000) -> list[Row]:
        return self.query("neighbours", sense=sense, limit=limit)

    def hypernym_paths(self, sense: Any) -> list[Row]:
        return self.query("hypernyms", sense=sense)

    def path(self, start: Any, end: Any) -> list[Row]:
        """One row for each sense on a shortest path; none if nothing joins the two."""
        return self.query("path", {"from": start, "to": end})

    def common_ancestor(self, a: Any, b: Any) -> Sense | None:
        return next((self.sense(row["id"]) for row in self.query("ancestor", a=a, b=b)), None)

    def counterparts(self, sense: Any) -> list[Row]:
        return self.query("counterparts", sense=sense)

    def search(self, text: str, limit: int = 10) -> list[Row]:
        """The senses whose definitions best match `text`."""
        return self.query("search", text=text, limit=limit)

    def rank(
        self,
        text: str,
        word: str | None = None,
        *,
        limit: int = 20,
        method: str = "ppr",
        inventory: str | None = None,
        write: bool = False,
    ) -> list[Row]:
        """Personalized PageRank for the context `text`: of all the senses of `word`, else of the top senses.

        It is worked out on the snapshot. `write` stores every sense's score as `Sense.ppr`.
        """
        from kg.ranking import rank_context
        from kg.tagger import open_snapshot

        context = rank_context(open_snapshot(self.settings), text, method, inventory)
        ranked = context.of_word(word) if word else context.top(limit)
        if write:
            with writer_lock(self.settings):
                context.write(self.graph)
        return [{"ppr": ppr, "id": s.id, "name": s.name, "definition": s.definition} for s, ppr in ranked]

    def query(
        self, query: str, params: Mapping[str, Any] | None = None, /, *, write: bool = False, **more: Any
    ) -> list[Row]:
        """Run a library query by name, or Cypher. The server refuses any change unless `write` is true."""
        given = {**(params or {}), **more}
        if write:
            return self.change(query, given)[0]
        text, values, hidden = self._prepare(query, given)
        return [_row(record, hidden) for record in self.graph.execute(text, values)]

    def change(
        self, query: str, params: Mapping[str, Any] | None = None, /, **more: Any
    ) -> tuple[list[Row], dict[str, int]]:
        """Like `query` with `write`. It also gives what changed, such as `{"nodes_created": 2}`."""
        text, values, hidden = self._prepare(query, {**(params or {}), **more})
        with writer_lock(self.settings):
            records, summary, _ = self.graph.outcome(text, values, write=True)
        counts = {name: n for name, n in vars(summary.counters).items() if n and not name.startswith("_")}
        return [_row(record, hidden) for record in records], counts

    def stream(self, query: str, params: Mapping[str, Any] | None = None, /, **more: Any) -> Iterator[Row]:
        """Like `query`, for results too large to hold. It only reads, and does not retry."""
        text, values, hidden = self._prepare(query, {**(params or {}), **more})
        return (_row(record, hidden) for record in self.graph.stream(text, values))

    def _prepare(self, query: str, given: Mapping[str, Any]) -> tuple[str, Mapping[str, Any], str | None]:
        if not library.is_name(query):
            return query, given, None
        known = library.named(query)
        values = known.bind({name: getattr(value, "id", value) for name, value in given.items()})
        for parameter in known.parameters:
            if (value := values[parameter.name]) is None:
                continue
            if parameter.kind == "sense":
                values[parameter.name] = self.resolve(value)
            elif parameter.kind == "source":
                values[parameter.name] = self._source(value)
        return known.text, values, library.PICTURE

    def _source(self, name: str) -> str:
        loaded = [record["id"] for record in self._run("client/sources")]
        if found := next((known for known in (name, name.lower()) if known in loaded), None):
            return found
        raise InputError(f"no source is called {name!r}; those loaded are: {', '.join(loaded) or 'none'}")

    def _by_synonym(self, name: str) -> str | None:
        """NLTK also calls a synset by any of its words: `domestic_dog.n.01` is `dog.n.01`."""
        if not (parts := re.fullmatch(r"(.+)\.([nvasr])\.(\d+)", name)):
            return None
        senses = [sense for sense in self.senses(parts[1], parts[2]) if sense.source == WORDNET_ID]
        if parts[2] == "s":
            senses = [sense for sense in senses if ".s." in sense.name]
        return senses[int(parts[3]) - 1].id if 0 < int(parts[3]) <= len(senses) else None

    def _senses(self, **asked: Any) -> dict[str, list[Sense]]:
        unset: dict[str, Any] = {"lemmas": [], "ids": [], "pos": None, "source": None, "language": None}
        rows = [(r[0], r[1] or 0, sense_from(r)) for r in self._run("client/senses", **unset | asked)]
        found: dict[str, list[Sense]] = {}
        for name, _, sense in sorted(rows, key=lambda row: _dictionary_order(row[2], row[1])):
            found.setdefault(name, []).append(sense)
        return found

    def _run(self, name: str, **params: Any) -> list[Any]:
        return self.graph.execute(cypher.text(name), params)


def _dictionary_order(sense: Sense, rank: int) -> tuple[Any, ...]:
    return (
        sense.source != WORDNET_ID,
        sense.source or "",
        POS_LETTERS.find(sense.pos or "x"),
        rank,
        sense.id or "",
    )


def _row(record: Any, hidden: str | None) -> Row:
    return {name: plain(value) for name, value in record.items() if name != hidden}

"""The difference between a batch of entries and the graph, as rows for the queries in cypher/sync/."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson
from xxhash import xxh3_64_hexdigest

from kg.graph.connection import Graph
from kg.graph.sync import identity
from kg.graph.sync.staging import Plain, Stage, Staged
from kg.records import Source
from kg.text.terms import fold

UNFINISHED = ""
"""An entry's hash until its relations are written, so that a rerun after a kill comes back to it."""

Stored = Mapping[str, Any]


class Links(NamedTuple):
    """One entry's relations, as (sense id, [(type, target id)]), and the hash that it gets with them."""

    title: str
    hash: str
    relations: list[tuple[str, list[list[str]]]]


@dataclass
class Changes:
    entries: list[Plain] = field(default_factory=list)
    changed_senses: list[Plain] = field(default_factory=list)
    sentences: list[Plain] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    gone_titles: list[str] = field(default_factory=list)
    links: list[Links] = field(default_factory=list)
    unchanged: int = 0

    def added_ids(self) -> list[str]:
        senses = [sense["id"] for entry in self.entries for sense in entry["senses"]]
        return senses + [sentence["id"] for sentence in self.sentences if sentence["new"]]

    def changed_ids(self) -> list[str]:
        return [item["id"] for item in self.changed_senses + self.sentences if not item.get("new")]


@dataclass
class Comparer:
    """`fresh` says that the graph had nothing of this source. `senses_of_keys` resolves a corpus's marks.

    With `may_retire` off, an entry that has lost a sense is left as it is.
    """

    graph: Graph
    source: Source
    stage: Stage
    senses_of_keys: Mapping[str, str]
    fresh: bool
    may_retire: bool = True

    def __post_init__(self) -> None:
        self._prefix = f"{self.source.id}:"
        self._key_hash = _hash(sorted(self.senses_of_keys.items())) if self.senses_of_keys else ""

    def compare(self, batch: Sequence[Staged]) -> Changes:
        changes = Changes()
        stored = {row["title"]: row for row in self._read("entries", titles=[e.title for e in batch])}
        differing = []
        for entry in batch:
            digest = xxh3_64_hexdigest(entry.body + (self.source.language + self._key_hash).encode())
            old = stored.get(entry.title)
            if old is None or old["hash"] != digest:
                differing.append((entry, digest, *entry.content()))
                continue
            changes.unchanged += entry.size
            if (old["revision"], old["url"]) != (entry.revision, entry.url):
                changes.entries.append(_entry_row(entry, digest, [], new=False))

        items = self._items([entry.title for entry, *_ in differing if entry.title in stored])
        given = [
            self._prefix + s["local_id"] for _, _, senses, _ in differing for s in senses if s["local_id"]
        ]
        existing = {row["id"] for row in self._read("existing_senses", ids=given)}
        for entry, digest, senses, sentences in differing:
            old_items = {item["id"]: item for item in items.get(entry.title, ())}
            sense_rows = self._sense_rows(entry.title, senses, old_items)
            sentence_rows = self._sentence_rows(entry.title, sentences, old_items)
            present = {row["id"] for row in sense_rows + sentence_rows}
            retired = [
                item["id"] for item in old_items.values() if item["id"] not in present and self._lost(item)
            ]
            if retired and not self.may_retire:
                continue
            changes.retired += retired
            new_senses = []
            for row in sense_rows + sentence_rows:
                if row["id"] in old_items and old_items[row["id"]]["hash"] == row["hash"]:
                    changes.unchanged += 1
                elif "doc" in row:
                    changes.sentences.append(row)
                elif row["id"] in old_items or row["id"] in existing:
                    changes.changed_senses.append(row | {"title": entry.title})
                else:
                    new_senses.append(row)
            relations = [(row["id"], pairs) for row in sense_rows if (pairs := row.pop("relations"))]
            if relations:
                changes.links.append(Links(entry.title, digest, relations))
                digest = UNFINISHED
            changes.entries.append(_entry_row(entry, digest, new_senses, new=entry.title not in stored))
        return changes

    def drop(self, titles: list[str]) -> Changes:
        """The changes for entries that the file no longer has."""
        lost = [item["id"] for items in self._items(titles).values() for item in items if self._lost(item)]
        return Changes(retired=lost, gone_titles=titles)

    def _read(self, query: str, **values: list[str]) -> list[Any]:
        if self.fresh or not any(values.values()):
            return []
        return list(self.graph.read(f"sync/{query}", source=self.source.id, **values))

    def _items(self, titles: list[str]) -> dict[str, list[Stored]]:
        items = defaultdict(list)
        for item in self._read("items", titles=titles):
            items[item["title"]].append(item)
        return items

    def is_given(self, sense_id: str) -> bool:
        return sense_id.removeprefix(self._prefix) in self.stage.given_ids

    def _lost(self, item: Stored) -> bool:
        """A sense whose id stands elsewhere in the file has only moved."""
        return not item["retired"] and not self.is_given(item["id"])

    def _sense_ids(self, title: str, senses: list[Plain], old_items: Mapping[str, Stored]) -> list[str]:
        unnamed = [sense for sense in senses if not sense["local_id"]]
        free = [item for item in old_items.values() if item["pos"] and not self.is_given(item["id"])]
        matches = identity.match(unnamed, free) if unnamed and free else {}
        taken, repeats = set(old_items), Counter[str]()
        found = []
        for at, sense in enumerate(unnamed):
            stem = f"{self._prefix}{identity.slug(title)}-{sense['pos']}-"
            content = f"{title}\n{sense['definition']}"
            found.append(
                free[matches[at]]["id"] if at in matches else identity.mint(stem, content, taken, repeats)
            )
            taken.add(found[-1])
        ids = iter(found)
        return [self._prefix + sense["local_id"] if sense["local_id"] else next(ids) for sense in senses]

    def _sense_rows(self, title: str, senses: list[Plain], old_items: Mapping[str, Stored]) -> list[Plain]:
        ids = self._sense_ids(title, senses, old_items)
        rows = []
        for sense_id, sense in zip(ids, senses, strict=True):
            local_id = sense_id.removeprefix(self._prefix)
            relations = [[kind, self._prefix + target] for kind, target in sense["relations"]]
            if sense["parent"] is not None:
                relations.append(["SUBSENSE_OF", ids[sense["parent"]]])
            row = {
                "id": sense_id,
                "local_id": local_id,
                "name": sense["name"] or local_id,
                "pos": sense["pos"],
                "definition": sense["definition"],
                "words": _word_rows(sense["words"]),
                "glosses": _gloss_rows(sense_id, sense),
                "relations": relations,
            }
            for name in "category", "frames", "labels", "form_of", "ili":
                if sense.get(name):
                    row[name] = sense[name]
            row["hash"] = _hash((row, self.source.language))
            rows.append(row)
        return rows

    def _sentence_rows(
        self, title: str, sentences: list[Plain], old_items: Mapping[str, Stored]
    ) -> list[Plain]:
        rows, repeats = [], Counter[str]()
        for n, row in enumerate(sentences):
            starts, tokens = row["starts"], row["tokens"]
            marks = dict.fromkeys(
                (mark["token"], self.senses_of_keys[key])
                for mark in row["marks"]
                for key in mark["keys"]
                if key in self.senses_of_keys
            )
            row["marks"] = [[at, starts[at], starts[at] + len(tokens[at]), sense] for at, sense in marks]
            digest = identity.digest(row["text"] + "'" * repeats[row["text"]])
            repeats[row["text"]] += 1
            row |= {"id": f"{self._prefix}{title}#{digest}", "doc": title, "n": n}
            row |= {"hash": _hash(row), "new": row["id"] not in old_items}
            rows.append(row)
        return rows


def _hash(value: Any) -> str:
    return xxh3_64_hexdigest(orjson.dumps(value))


def _entry_row(entry: Staged, digest: str, new_senses: list[Plain], new: bool) -> Plain:
    return {
        "title": entry.title,
        "revision": entry.revision,
        "url": entry.url,
        "hash": digest,
        "new": new,
        "senses": new_senses,
    }


def _word_rows(words: list[Plain]) -> list[Plain]:
    rows: dict[str, Plain] = {}
    for word in words:
        if (lemma := fold(word["form"])) and lemma not in rows:
            rows[lemma] = word | {"lemma": lemma, "inflections": word["inflections"] or None}
    return list(rows.values())


def _gloss_rows(sense_id: str, sense: Plain) -> list[Plain]:
    """An example's id follows its text, so that it survives when others come and go."""
    rows = [{"id": f"{sense_id}#definition", "text": sense["definition"], "kind": "definition", "n": 0}]
    for n, text in enumerate(dict.fromkeys(sense["examples"]), 1):
        rows.append({"id": f"{sense_id}#{identity.digest(text)}", "text": text, "kind": "example", "n": n})
    return rows

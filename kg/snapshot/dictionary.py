"""One dictionary as it comes out of the graph, gathered into columns."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import orjson
from xxhash import xxh3_64

from kg.errors import LimitError, StoreError
from kg.graph.export import StoredSense
from kg.rank.push import MAX_NODES
from kg.records import POS_LETTERS, Source
from kg.snapshot.arrays import Array, Packed, frozen, group_pointers, pack
from kg.snapshot.table import SenseTable, name_hash
from kg.text.lexicon import Headword, Lexicon
from kg.text.terms import term
from kg.text.units import Case, Tag

_INFLECTION = re.compile(r"plural|singular|past|participle|comparative|superlative|inflection|gerund", re.I)


@dataclass
class Dictionary:
    """`meanings` has rows of gloss, offset and sense; `relations` rows of sense, sense and kind."""

    source: Source
    table: SenseTable
    lexicon: Lexicon
    gloss_texts: Sequence[str]
    gloss_sense: Array
    gloss_is_example: Array
    meanings: Array
    relations: Array
    relation_kinds: list[str]
    labels: dict[int, tuple[str, ...]]
    content_hash: str

    @classmethod
    def gather(cls, source: Source, senses: Iterable[StoredSense]) -> "Dictionary":
        columns = _Columns()
        for sense in senses:
            try:
                columns.add(sense)
            except (TypeError, AttributeError, OverflowError) as error:
                raise StoreError(
                    f"the sense '{sense.id}' or one of its edges has a property of the wrong type ({error}); "
                    "mend it in Cypher and run 'kg build'"
                ) from error
        if len(columns.sense_pos) > MAX_NODES:
            raise LimitError(f"'{source.id}' has over {MAX_NODES:,} senses; load fewer words with --words")
        table = SenseTable(source.id, frozen(columns.table()))
        targets = table.senses_named(np.array(columns.relation_targets, np.uint64))
        relations = np.column_stack([columns.relation_senses, targets, columns.relation_kinds]).astype(
            np.int32
        )
        places = np.reshape(columns.meaning_places, (-1, 2))
        meanings = np.column_stack(
            [places, table.senses_named(np.array(columns.meaning_ids, np.uint64))]
        ).astype(np.int32)
        return cls(
            source,
            table,
            Lexicon.build(columns.headwords(), source.language),
            columns.gloss_texts,
            np.array(columns.gloss_sense, np.int32),
            np.array(columns.gloss_is_example, bool),
            meanings[meanings[:, 2] >= 0],
            relations[relations[:, 1] >= 0],
            list(columns.kinds),
            columns.labels,
            columns.content.hexdigest(),
        )


def _case(form: str) -> Case:
    return Case.LOWER if form == form.lower() else Case.UPPER if form.isupper() else Case.CAPITAL


class _Columns:
    """Typed arrays and byte strings: half a million senses as objects would take gigabytes."""

    def __init__(self) -> None:
        self.content = xxh3_64()
        self.sense_records, self.pair_records, self.gloss_texts = Packed(), Packed(), Packed()
        self.sense_pos, self.sense_frames, self.sense_category = array("b"), array("Q"), array("i")
        self.categories: dict[str | None, int] = {None: 0}
        self.labels: dict[int, tuple[str, ...]] = {}
        self.label_sets: dict[tuple[str, ...], tuple[str, ...]] = {}
        self.pair_terms, self.pair_numbers = array("Q"), array("i")
        self.name_hashes, self.name_pairs = array("Q"), array("i")
        self.gloss_sense, self.gloss_is_example = array("i"), array("b")
        self.meaning_places, self.relation_senses = array("i"), array("i")
        self.meaning_ids, self.relation_targets, self.relation_kinds = array("Q"), array("Q"), array("i")
        self.kinds: dict[str, int] = {}
        self.inflections: defaultdict[tuple[str, str], set[str]] = defaultdict(set)

    def add(self, sense: StoredSense) -> None:
        definition = "; ".join(gloss.text for gloss in sense.glosses if gloss.kind == "definition")
        # The interlingual id and URL change no model, so they are no reason to compile again.
        self.content.update(orjson.dumps(sense[:-2], default=tuple))
        if sense.form_of and _INFLECTION.search(definition.partition(" of ")[0]):
            self.inflections[sense.form_of, sense.pos].update(word.form for word in sense.words)
            return
        if not sense.words:
            return
        index, pos = len(self.sense_pos), POS_LETTERS.index(sense.pos)
        head = sense.name.rsplit(".", 2)[0].replace("_", " ")
        words = sorted(sense.words, key=lambda word: (word.form.lower() != head, -word.count))
        examples = [gloss.text for gloss in sense.glosses if gloss.kind == "example"]
        record = sense.id, sense.name, sense.pos, definition, sense.category, sense.ili, sense.url
        self.sense_records.append(orjson.dumps([*record, [word.form for word in words], examples]))
        self.sense_pos.append(pos)
        self.sense_frames.append(sum({1 << frame % 64 for frame in sense.frames}))
        self.sense_category.append(self.categories.setdefault(sense.category, len(self.categories)))
        if sense.labels:
            self.labels[index] = self.label_sets.setdefault(sense.labels, sense.labels)
        for place, word in enumerate(words):
            names = {word.key} if place else {word.key, sense.id, sense.local_id, sense.name}
            for name in filter(None, names):
                self.name_hashes.append(name_hash(name))
                self.name_pairs.append(len(self.pair_terms))
            self.pair_records.append(
                orjson.dumps([word.form, word.key or sense.local_id, word.rank, word.count])
            )
            if word.count < 0:
                raise TypeError("a count is negative")
            self.pair_terms.append(term(word.form))
            self.pair_numbers.extend((index, pos, word.rank, word.count, _case(word.form), place == 0))
            if word.inflections:
                self.inflections[word.form, sense.pos].update(word.inflections)
        for gloss in sense.glosses:
            for start, meant in gloss.meanings:
                self.meaning_places.extend((len(self.gloss_texts), start))
                self.meaning_ids.append(name_hash(meant))
            self.gloss_texts.append(gloss.text.encode())
            self.gloss_sense.append(index)
            self.gloss_is_example.append(gloss.kind != "definition")
        for kind, target in sense.relations:
            self.relation_senses.append(index)
            self.relation_kinds.append(self.kinds.setdefault(kind, len(self.kinds)))
            self.relation_targets.append(name_hash(target))

    def headwords(self) -> Iterator[Headword]:
        """One for each pair; the lexicon adds them up."""
        for record, pos in zip(self.pair_records, self.pair_numbers[1::6], strict=True):
            form, _, _, count = orjson.loads(record)
            inflections = self.inflections.pop((form, POS_LETTERS[pos]), ())
            yield Headword(form, POS_LETTERS[pos], count, 1, tuple(sorted(inflections)))

    def table(self) -> dict[str, Array]:
        terms = np.array(self.pair_terms, np.uint64)
        sense, pos, rank, count, case, is_head = np.array(self.pair_numbers, np.int32).reshape(-1, 6).T
        order = np.lexsort((sense, rank, pos, terms))
        terms, pos = terms[order], pos[order]
        starts_word = np.ones(len(order), bool)
        starts_word[1:] = (terms[1:] != terms[:-1]) | (pos[1:] != pos[:-1])
        pair_word = np.cumsum(starts_word, dtype=np.int32) - 1
        word_term, word_pos = terms[starts_word], pos[starts_word].astype(np.int8)
        word_at = group_pointers(pair_word, len(word_term))
        hashes = np.array(self.name_hashes, np.uint64)
        name_pairs = np.argsort(order).astype(np.int32)[np.array(self.name_pairs, np.int32)]
        by_hash = np.lexsort((name_pairs, hashes))
        return {
            **self.sense_records.arrays("sense"),
            **pack("pair", (self.pair_records[pair].encode() for pair in order)),
            "sense_pos": np.array(self.sense_pos, np.int8),
            "sense_frames": np.array(self.sense_frames, np.uint64),
            "sense_category": np.array(self.sense_category, np.int32),
            "word_term": word_term,
            "word_pos": word_pos,
            "word_at": word_at,
            "word_for_tag": _words_for_tags(word_term, word_pos, np.diff(word_at)),
            "pair_word": pair_word,
            "pair_sense": sense[order],
            "pair_count": count[order],
            "pair_case": case[order].astype(np.int8),
            "pair_is_head": is_head[order].astype(bool),
            "name_hash": hashes[by_hash],
            "name_pair": name_pairs[by_hash],
        }


def _words_for_tags(terms: Array, pos: Array, sizes: Array) -> Array:
    """In the row of each lemma's first word, the word to use under each tag."""
    first, words = terms.searchsorted(terms), np.arange(len(terms), dtype=np.int32)
    result = np.full((max(len(terms), 1), Tag.UNKNOWN + 1), -1, np.int32)
    by_size = np.argsort(sizes, kind="stable")
    result[first[by_size], Tag.UNKNOWN] = by_size
    unknown = pos == Tag.UNKNOWN
    result[first[unknown]] = words[unknown, None]
    result[first, pos] = words
    return result

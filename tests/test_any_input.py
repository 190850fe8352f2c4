"""Whatever a file holds, its parser gives well-formed values or an error that users can act on."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count

import pytest
from crawl_samples import dump, wiktionary_page
from hypothesis import example, given, settings
from hypothesis import strategies as st
from kg.spiders.macmillan import split_index
from source_samples import FOLDOC, write_dictd, write_nkjp_text

from kg import sources
from kg.align.pairs import read_pairs
from kg.align.relations import RELATIONS
from kg.align.sheet import COLUMNS, REJECTED, UNDECIDED, read_wishes
from kg.crawling.timetable import cron_trigger
from kg.errors import InputError
from kg.formats.corpus import read_corpus
from kg.formats.tables import read_table, write_table
from kg.settings import Settings
from kg.sources.ili import read_map
from kg.sources.wordnet import split_gloss

quick = settings(max_examples=80)

JSON = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(["", "a bird", "plural"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["word", "text", "form"]), inner)
    ),
    max_leaves=3,
)
CORPUS = (
    '<corpus><text id="d"><sentence><wf lemma="the" pos="DET">The</wf>'
    '<instance id="t0" lemma="ice_cream" pos="NOUN">ice_creams</instance></sentence></text></corpus>'
)


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=20).map("".join)


def damaged(data, text):
    """With an attribute, an element's text or an innermost element taken out, or written twice."""
    parts = re.split(r'( \w+="[^"]*"|<\w[^<>]*>[^<]*</\w+>|(?<=>)[^<]+|[\t\n])', text)
    at = data.draw(st.integers(0, len(parts) - 1))
    parts[at] *= data.draw(st.sampled_from([0, 2]))
    return "".join(parts)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """A path in a new folder, holding `text` if that is given."""
    root, numbers = tmp_path_factory.mktemp("any"), count()

    def new(name, text=None):
        path = root / str(next(numbers)) / name
        path.parent.mkdir()
        if text is not None:
            path.write_bytes(text.encode())
        return path

    return new


def check(entries):
    for entry in entries:
        for sense in entry.senses:
            assert sense.words and sense.definition.strip() and isinstance(sense.form_of, str | None)
            assert all(isinstance(text, str) for text in (*sense.labels, *sense.examples))
        for sentence in entry.sentences:
            placed = zip(sentence.starts, sentence.tokens, strict=True)
            assert all(token and sentence.text.startswith(token, at) for at, token in placed)
            assert all(mark.token < len(sentence.tokens) for mark in sentence.marks)


def check_source(kind, path):
    with suppress(InputError):
        check(sources.read(kind, path, Settings(path.parent, path.parent)).entries)


@quick
@given(st.data(), soup("t0", " ", "\n", "ice_cream%1:13:00::"))
def test_evaluation_xml_and_its_keys(place, data, keys):
    with suppress(InputError):
        check(read_corpus(place("a.xml", damaged(data, CORPUS)), place("a.key", keys)))


@quick
@given(st.data(), st.sampled_from(["ann_morphosyntax.xml", "ann_senses.xml"]))
def test_nkjp(place, data, name):
    folder = place("text")
    write_nkjp_text(folder, ("Zamki", "zamek:subst:pl", "zamek.1"), (".", ".:interp", None))
    (folder / name).write_text(damaged(data, (folder / name).read_text("utf-8")), "utf-8")
    check_source("nkjp", folder)


@quick
@given(st.data())
def test_dictd_indexes(place, data):
    index = place("f.index")
    write_dictd(index, FOLDOC)
    index.write_text(damaged(data, index.read_text("utf-8")), "utf-8")
    check_source("dictd", index)


@quick
@given(st.data(), st.sampled_from(["wiktionary", "wikipedia"]))
def test_wiki_dumps(place, data, kind):
    pages = {"Crane": "A crane is a bird.\n" + wiktionary_page("A bird."), "Cranes": "#REDIRECT [[Crane]]"}
    check_source(kind, place("a.xml", damaged(data, dump(pages))))


@quick
@given(
    st.dictionaries(st.sampled_from(["glosses", "raw_glosses", "tags", "examples", "form_of"]), JSON), JSON
)
@example({"tags": [None]}, None)
@example({"form_of": [{"word": 1}]}, None)
def test_wiktextract_fields_of_any_type(place, fields, forms):
    record = {"word": "crane", "pos": "noun", "forms": forms, "senses": [{"glosses": ["A bird."]} | fields]}
    check_source("wiktionary", place("a.jsonl", json.dumps(record)))


@quick
@given(st.lists(JSON.map(json.dumps) | st.text('{}"a: ', min_size=1).filter(str.strip), max_size=5))
def test_each_json_line_is_a_row_or_an_error(place, lines):
    errors = []
    with suppress(InputError):
        rows = list(read_table(place("a.jsonl", "\n".join(lines)), {"text": ()}, on_error=errors.append))
        assert len(rows) + len(errors) == len(lines)


@quick
@given(
    st.lists(
        st.sampled_from(["", "Accept", "no", "undo", "broader", "a:1", "a/b/c/d", "?"]),
        min_size=12,
        max_size=12,
    )
)
def test_a_review_row_is_a_decision_a_refusal_or_untouched(place, cells):
    path, refused = place("a.csv"), []
    write_table(path, COLUMNS, [cells])
    wishes = read_wishes(path, lambda line, refusal: refused.append(line))
    assert bool(cells[0]) <= len(wishes) + len(refused) <= 1
    assert all(all(wish.names) and wish.decision in (*RELATIONS, REJECTED, UNDECIDED) for wish in wishes)


@quick
@given(st.lists(st.tuples(*[st.text("ab ,;é", min_size=1).map("x{}x".format)] * 4), min_size=1, max_size=5))
def test_pairs_are_read_back(place, rows):
    assert read_pairs(place("a.tsv", "".join("\t".join(row) + "\n" for row in rows))) == rows


@quick
@given(soup("i1", "\t", "00001740-s", "00001740-n", "\n", '"'))
def test_interlingual_maps(place, text):
    with suppress(InputError):
        pairs = read_map(place("a.tab", text)).items()
        assert all(re.fullmatch(r"\d{8}-[nvar] i\d+", " ".join(pair)) for pair in pairs)


@quick
@given(soup("a dog", '; "', '"', "(", ")", ": ", ", "))
def test_wordnet_glosses(gloss):
    definition, examples = split_gloss(gloss)
    assert definition in gloss and all(example and '"' not in example for example in examples)


@quick
@given(soup("key 20180501000000 http://a/b text/html 200 X 9", "\n", "\r\n", " "))
def test_the_archives_index(reply):
    assert all(len(timestamp) == 14 and url for timestamp, url, _ in split_index(reply)[0])


@quick
@given(
    st.lists(
        st.sampled_from(["*", "*", "1", "0", "7", "1-5", "*/2", "*/0", "sun", "5-1", "1,", "61"]),
        min_size=5,
        max_size=5,
    )
)
def test_cron_expressions(fields):
    now = datetime(2024, 1, 1, tzinfo=UTC)
    with suppress(InputError):
        assert cron_trigger(" ".join(fields), UTC).get_next_fire_time(None, now) >= now

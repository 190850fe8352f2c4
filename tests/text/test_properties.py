from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.records import Sentence
from kg.text import blocks, vocabulary
from kg.text.analyzer import Analyzer
from kg.text.keys import MASK, key, shift
from kg.text.tokens import without_markup

BITS = "fire engine|gave| up|He|IT|dog|n't|'s|’|-|--|.|...|Mr.|<b>|<|&amp;|http://|@|_|\u0301|\ud800|ß|İ|3|/"
SPACES = [chr(code) for code in range(0x3100) if chr(code).isspace()]
TEXTS = st.lists(
    st.sampled_from([*BITS.split("|"), " ", " "]) | st.sampled_from(SPACES) | st.characters()
).map("".join)
quick = settings(max_examples=150)


@quick
@given(TEXTS)
def test_units_cover_all_but_space_and_markup_in_order(english, text):
    units = english.analyze([text])
    assert (units.start < units.end).all() and (units.end[:-1] <= units.start[1:]).all()
    covered = [text[start:end] for start, end in zip(units.start, units.end, strict=True)]
    assert all(piece == piece.strip() for piece in covered)
    assert "".join("".join(covered).split()) == "".join(without_markup(text).split())


@quick
@given(st.lists(TEXTS, max_size=4))
def test_a_text_is_read_the_same_in_any_batch(english, texts):
    together = english.analyze(texts)
    for text, first, end in zip(texts, together.bounds[:-1], together.bounds[1:], strict=True):
        alone = english.analyze([text])
        shifted = together._replace(sentence=together.sentence - together.sentence[first:end][:1].sum())
        assert all(np.array_equal(a, b[first:end]) for a, b in zip(alone[1:], shifted[1:], strict=True))


def test_threads_and_a_forgetful_cache_change_nothing(english, wordnet, monkeypatch):
    texts = [f"The dogs{n} gave up {n} fire engines. They bark." for n in range(5000)]
    expected = english.analyze(texts)
    assert expected.sentence[-1] == 2 * len(texts) - 1
    monkeypatch.setattr(vocabulary, "CAPACITY", 50)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(Analyzer([wordnet]).analyze, [texts[n : n + 50] for n in range(0, 5000, 50)]))
    assert np.array_equal(np.concatenate([units.lemma for units in found]), expected.lemma)


@pytest.mark.parametrize(
    "piece", ["a", ".", "<", "<a ", "<!--", "<script>", "a@", "a.", "a-", "a/", "x:", "'"]
)
def test_long_runs_are_read_to_the_end(english, piece):
    text = piece * 100_000 + " dogs"
    assert english.analyze([text]).end[-1] == len(text)


def test_a_phrases_key_follows_from_its_tokens():
    assert (
        key("writer's block")
        == ((key("writer") * shift("'s") + key("'s")) * shift("block") + key("block")) & MASK
    )
    assert key("fire-engine") == key("fire engine") != key("engine fire")


@quick
@given(st.lists(st.tuples(TEXTS, st.integers(0, 400)), max_size=5), st.integers(20, 9000))
def test_blocks_tile_the_text_however_it_is_chunked(runs, size):
    text = "".join(run * times for run, times in runs)
    found = list(blocks.split_text(text[at : at + size] for at in range(0, len(text), size)))
    assert found == list(blocks.split_text([text]))
    assert "".join(block for _, block in found) == text
    assert all(text.startswith(block, offset) and len(block) <= blocks.LONGEST for offset, block in found)


def test_blocks_end_at_paragraphs_or_else_at_sentences():
    sentence = "Mr. Baker walked his dog to St. Louis today. "
    assert all(block.endswith("today. ") for _, block in blocks.split_text([sentence * 500]))
    assert all(block.endswith("\n\n") for _, block in blocks.split_text([(sentence * 9 + "\n\n") * 50]))


def test_given_sentences_are_grouped_whole():
    sentences = [Sentence("", (0,) * 100, ("a",) * 100, (), ())] * 14
    assert [len(block) for block in blocks.split_sentences(sentences)] == [6, 6, 2]

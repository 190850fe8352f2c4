import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.neural.glosses import SenseText
from kg.neural.pieces import WINDOW, Vocabulary, windows
from kg.neural.tables import Table, save_table

PIECES = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    "cafe",
    "##s",
    "don",
    "'",
    "t",
    "bark",
    "[",
    "]",
    "sep",
]


@pytest.fixture(params=["\n", "\r\n"])
def vocabulary(tmp_path, request):
    (tmp_path / "vocab.txt").write_bytes(request.param.join([*PIECES, ""]).encode())
    return Vocabulary(tmp_path / "vocab.txt")


def spelt(vocabulary, text):
    return [(PIECES[n], text[start:end]) for n, start, end in zip(*vocabulary.split(text), strict=True)]


def test_each_piece_points_at_its_word(vocabulary):
    assert spelt(vocabulary, "𝒳 Cafe\u0301s don’t") == [
        ("[UNK]", "𝒳"),
        ("cafe", "Cafe\u0301s"),
        ("##s", "Cafe\u0301s"),
        ("don", "don"),
        ("'", "’"),
        ("t", "t"),
    ]


def test_a_marker_in_the_text_stays_text(vocabulary):
    assert [piece for piece, _ in spelt(vocabulary, "[SEP]")] == ["[", "sep", "]"]


@pytest.mark.parametrize("odd", ["\udc80", "s" * 100_000], ids=["surrogate", "long"])
def test_what_cannot_be_spelt_is_one_unknown_piece(vocabulary, odd):
    assert spelt(vocabulary, f"{odd} bark") == [("[UNK]", odd), ("bark", "bark")]


def test_a_span_covers_the_words_that_it_touches(vocabulary):
    first, last = vocabulary.split("cafes don't").covering([0, 6, 8, 5], [5, 8, 11, 6])
    assert list(zip(first, last, strict=True)) == [(0, 2), (2, 3), (2, 5), (2, 2)]


@given(st.lists(st.integers(1, 300), min_size=1, max_size=30))
def test_windows_tile_the_text_and_cut_between_sentences(lengths):
    edges = np.cumsum([0, *lengths])
    found = windows(int(edges[-1]), edges[:-1])
    assert [start for start, _ in found] == [0] + [end for _, end in found[:-1]]
    assert found[-1][1] == edges[-1]
    assert all(0 < end - start <= WINDOW for start, end in found)
    if max(lengths) < WINDOW // 2:
        assert {start for start, _ in found} <= set(edges)


def test_a_table_loses_about_one_percent_and_keeps_outliers(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(50, 64)).astype(np.float32)
    matrix[3, 7], matrix[4] = 40, 0
    save_table(tmp_path / "table.npy", matrix, outliers=1)
    stored = Table(tmp_path / "table.npy")[np.arange(50)]
    assert stored[3, 7] == 40
    assert ((stored - matrix) ** 2).mean() < 0.011


def test_keys_ignore_the_order_of_words_and_punctuation_but_not_an_edit():
    sense = SenseText("n", ("dog", "Canis"), "a pet; it barks")
    assert SenseText("n", ("canis", "dog"), "A pet, it barks.").keys == sense.keys
    assert not set(sense._replace(definition="a pet; it purrs").keys) & set(sense.keys)
    assert not set(sense._replace(pos="v").keys) & set(sense.keys)

"""The weights and the prior suit what is known of a dictionary."""

import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from kg.graph.export import Gloss, StoredSense
from kg.records import Source, Word
from kg.snapshot.dictionary import Dictionary
from kg.text.analyzer import Analyzer
from kg.wsd.compilers.prior import USUAL_TRUST, order_trust
from kg.wsd.material import LARGE_CORPUS, analyse
from kg.wsd.methods import KINDS
from kg.wsd.model import weights_for
from kg.wsd.order import is_arbitrary


def material(counts, ordered=True):
    senses = (
        StoredSense(f"toy:{rank}", str(rank), "bank", "n", (Word("bank", rank, count),))
        for rank, count in enumerate(counts, 1)
    )
    dictionary = Dictionary.gather(Source("toy", "Toy", "table", ordered=ordered), senses)
    return analyse(dictionary, Analyzer([dictionary.lexicon]))


def test_the_kind_follows_counts_order_and_size():
    assert material([0, 0]).kind() == "small order"
    assert material([0, 0], ordered=False).kind(leans=True) == "glosses"
    assert material([9, 1]).kind() == "small sample"
    assert replace(material([0, 0]), stated_counts=np.array([LARGE_CORPUS, 1])).kind() == "counts"


def test_every_kind_has_weights_for_every_weighed_method():
    assert all(weights_for(method, kind) for method in ("ppr", "combined", "neural") for kind in KINDS)


def test_a_sample_says_how_far_the_order_is_trusted():
    assert order_trust(material([1000, 200, 50])) == 1
    assert order_trust(material([500, 500, 500])) == pytest.approx(0, abs=0.05)
    assert order_trust(material([0, 1, 0])) == pytest.approx(USUAL_TRUST, abs=0.05)
    assert order_trust(material([1000, 200, 50], ordered=False)) == 0


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_dictionarys_own_definitions_show_whether_its_order_is_arbitrary(shuffled):
    """Each word has a common sense and a rare one, and a definition uses the common senses of its subject."""
    chance, senses = random.Random(0), []
    words = ["".join(letters) + "o" for letters in product("bdfgklmnpr", "aeiou", "bdfgklmnpr", "ai")]
    subjects = [words[at::40] for at in range(40)]
    for at, word in enumerate(words):
        meanings = [subjects[at % 40], chance.choice(subjects)]
        for rank, subject in enumerate(chance.sample(meanings, 2) if shuffled else meanings, 1):
            definition = Gloss("definition", 0, " ".join(chance.sample(subject, 5)))
            senses.append(
                StoredSense(
                    f"toy:{word}{rank}", f"{word}{rank}", word, "n", (Word(word, rank),), (definition,)
                )
            )
    dictionary = Dictionary.gather(Source("toy", "Toy", "table", language="zxx"), senses)
    analyzer = Analyzer([dictionary.lexicon])
    assert is_arbitrary(dictionary, analyzer, analyse(dictionary, analyzer)) == shuffled

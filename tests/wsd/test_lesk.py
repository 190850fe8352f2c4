import random

import pocket
import pytest
from direct_lesk import DirectLesk

from kg.evaluation.answers import blocks_of, given_batch
from kg.evaluation.folds import cross_validate, label_dictionary
from kg.text.analyzer import Analyzer
from kg.wsd.compiling import compiled
from kg.wsd.inventory import Inventory
from kg.wsd.material import analyse
from kg.wsd.scorers.lesk import LeskVariant
from kg.wsd.tuning import Tuning


def random_lines(seed, count):
    rng = random.Random(seed)
    words = ["the", "a", "of", *(f"w{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")]
    return [
        " ".join(
            [
                *rng.choices(words, k=rng.randrange(7)),
                f"line=line{rng.randrange(4)}",
                *rng.choices(words, k=2),
            ]
        )
        for _ in range(count)
    ]


@pytest.mark.parametrize("variant", [LeskVariant(), LeskVariant(stop_words=True)])
def test_the_compiled_dictionary_scores_as_the_formula_does(variant):
    training, blocks = (
        pocket.documents(random_lines(1, 40)),
        list(blocks_of(pocket.documents(random_lines(2, 200)))),
    )
    dictionary = label_dictionary(training)
    analyzer = Analyzer([dictionary.lexicon])
    material = analyse(dictionary, analyzer, training)
    batch = given_batch(dictionary.table, analyzer, blocks)
    inventory = Inventory(
        dictionary.table, compiled(material, lesk={"variant": variant}), "lesk", None, Tuning()
    )
    scores = inventory.score(batch)
    direct = DirectLesk(material, variant).cosines(batch)
    assert scores.features[:, 0] == pytest.approx([cosine for row in direct for cosine in row], abs=1e-6)
    assert (scores.best - batch.choices.at[:-1]).tolist() == [row.index(max(row)) for row in direct]
    assert len(direct) == 200


def test_folds_learn_from_the_other_parts_only():
    telling = pocket.documents([f"{clue} line={clue}-line" for clue in ("phone", "queue") for _ in range(10)])
    *folds, mean = cross_validate(label_dictionary(telling), telling, 10, "lesk", Tuning())
    assert [row["targets"] for row in folds] == [2] * 10
    assert (mean["accuracy"], mean["most_frequent"]) == (100, 50)
    # Each sense is seen once, so only a leak could beat always choosing the first.
    lonely = pocket.documents([f"clue{letter} line=line-{letter}" for letter in "abcdefghij"])
    for method in "lesk", "combined":
        assert (
            list(cross_validate(label_dictionary(lonely), lonely, 10, method, Tuning()))[-1]["accuracy"] <= 10
        )

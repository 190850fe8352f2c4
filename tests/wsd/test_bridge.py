import numpy as np
import pytest

from kg.snapshot.arrays import pointers
from kg.wsd.batch import Choices
from kg.wsd.bridge import bridged_odds


def odds(hub_chances, *links):
    """One word, with a sense for each of `links`, which maps senses of the hub to scores."""

    def choices(count):
        return Choices(np.array([0]), np.array([0, count]), np.arange(count), np.arange(count))

    arrays = {
        "bridge_at": pointers(np.array([len(each) for each in links])),
        "bridge_sense": np.array([sense for each in links for sense in each], int),
        "bridge_score": np.array([score for each in links for score in each.values()]),
    }
    return bridged_odds(choices(len(links)), arrays, choices(len(hub_chances)), np.array(hub_chances))


def test_a_sense_with_no_link_stands_between_the_favoured_and_the_ruled_out():
    favoured, ruled_out, unlinked = odds([0.99, 0.01], {0: 0.8}, {1: 0.8}, {})
    assert favoured > unlinked == 0 > ruled_out


def test_a_sure_link_counts_for_more_than_a_doubtful_one():
    sure, doubtful, surely_not, doubtfully_not = odds([0.99, 0.01], {0: 0.9}, {0: 0.4}, {1: 0.9}, {1: 0.4})
    assert sure > doubtful > doubtfully_not > surely_not


def test_a_dictionary_that_cuts_finer_is_not_penalised():
    coarse = odds([0.9, 0.1], {0: 0.7}, {1: 0.7})
    fine = odds([0.9, 0.1], {0: 0.7}, {0: 0.7}, {1: 0.7}, *[{}] * 20)
    assert fine[:3] == pytest.approx(coarse[[0, 0, 1]])


def test_a_link_to_a_sense_of_another_word_says_nothing():
    assert odds([0.9, 0.1], {7: 0.9}, {}).tolist() == [0, 0]

"""Carry what is known about the hub's senses over to another dictionary's, along alignment edges."""

import numpy as np

from kg.snapshot.arrays import Array, Arrays, find, owners, ranges
from kg.wsd.batch import Choices

TRUST = 0.7
"""Below 1, because the hub and the dictionary's own scorers have read the same context."""
UNMATCHED = 0.15
"""The probability set aside for senses that the hub lacks."""


def bridged_odds(choices: Choices, links: Arrays, hub: Choices, hub_chances: Array) -> Array:
    """Log odds for each candidate: the probability of its counterparts, shared among those who claim them."""
    target = owners(choices.at)
    counts = links["bridge_at"][choices.sense + 1] - links["bridge_at"][choices.sense]
    bridges = ranges(links["bridge_at"][choices.sense], counts)
    candidate = np.repeat(np.arange(len(target)), counts)
    hub_keys = hub.row[owners(hub.at)].astype(np.int64) << 32 | hub.sense
    order = np.argsort(hub_keys)
    keys = choices.row[target[candidate]].astype(np.int64) << 32 | links["bridge_sense"][bridges]
    at = find(hub_keys[order], keys)
    counterpart, candidate, score = (
        order[at[at >= 0]],
        candidate[at >= 0],
        links["bridge_score"][bridges[at >= 0]],
    )
    claimed = np.maximum(np.bincount(counterpart, score), 1)[counterpart]
    carried = np.bincount(candidate, score * hub_chances[counterpart] / claimed, len(target))
    unclaimed = np.maximum(1 - np.bincount(target, carried), UNMATCHED) / np.diff(choices.at)
    matched = np.minimum(np.bincount(candidate, score, len(target)), 0.9)
    return (TRUST * np.log(carried + (1 - matched) * unclaimed[target])).astype(np.float32)

"""Carry what is known about the hub's senses over to another dictionary's, along alignment edges."""

import numpy as np

from kg.snapshot.arrays import Array, Arrays, find, owners, ranges
from kg.wsd.batch import Choices

TRUST = 0.7
"""Below 1, because the hub and the dictionary's own scorers have read the same context."""
UNLINKED = 0.3
"""A sense with no counterpart is as likely as one whose counterpart has this part of an even share."""
SUREST = 0.9
"""No link is trusted further, so that the hub alone never rules a sense out."""


def bridged_odds(choices: Choices, links: Arrays, hub: Choices, hub_chances: Array) -> Array:
    """Log odds for each candidate: how far the hub favours its counterparts. With none, they are 0.

    Senses that share a counterpart each get all its favour, since dictionaries differ in how finely they cut.
    """
    target = owners(choices.at)
    counts = links["bridge_at"][choices.sense + 1] - links["bridge_at"][choices.sense]
    bridges = ranges(links["bridge_at"][choices.sense], counts)
    candidate = np.repeat(np.arange(len(target)), counts)
    hub_target = owners(hub.at)
    hub_keys = hub.row[hub_target].astype(np.int64) << 32 | hub.sense
    order = np.argsort(hub_keys)
    keys = choices.row[target[candidate]].astype(np.int64) << 32 | links["bridge_sense"][bridges]
    at = find(hub_keys[order], keys)
    counterpart, candidate, score = (
        order[at[at >= 0]],
        candidate[at >= 0],
        links["bridge_score"][bridges[at >= 0]],
    )
    favour = hub_chances[counterpart] * np.diff(hub.at)[hub_target[counterpart]] / UNLINKED
    linked = np.bincount(candidate, score, len(target))
    carried = np.bincount(candidate, score * favour, len(target)) / np.maximum(linked, 1)
    return (TRUST * np.log(carried + 1 - np.minimum(linked, SUREST))).astype(np.float32)

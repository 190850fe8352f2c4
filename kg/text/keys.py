"""The numbers under which a lexicon files its words.

A key is a polynomial over the hashes of a spelling's parts, with hyphens and spaces left out. So
`fire-engine` and `fire engine` share one, and a phrase's key follows from its tokens' keys:
`key(a + " " + b) == key(a) * shift(b) + key(b)`, modulo 2**64. A plain word's key is its `term`.
"""

import re

from xxhash import xxh3_64_intdigest

BASE = 0x9E3779B97F4A7C15
MASK = 2**64 - 1

_PARTS = re.compile(r"\w+|[^\w\s-]")


def digest(folded: str) -> int:
    """`terms.term` for a spelling that is already folded."""
    return xxh3_64_intdigest(folded.encode("utf-8", "surrogatepass"))


def partial_keys(folded: str) -> list[int]:
    """The key of the first part, of the first two, and so on to the whole."""
    keys, total = [], 0
    for part in _PARTS.findall(folded):
        total = (total * BASE + digest(part)) & MASK
        keys.append(total)
    return keys or [0]


def key(folded: str) -> int:
    return digest(folded) if folded.isalnum() else partial_keys(folded)[-1]


def shift(folded: str) -> int:
    return BASE if folded.isalnum() else pow(BASE, len(_PARTS.findall(folded)), MASK + 1)

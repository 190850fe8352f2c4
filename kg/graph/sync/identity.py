"""Which stored sense is which, when a source gives no ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import Any

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process
from xxhash import xxh3_64_hexdigest

SAME_WORDING = 70  # of 100; two unrelated English definitions score about 40
MAX_COMPARISONS = 250_000
_COMPARED_CHARACTERS = 1_000
_NOT_IN_IDS = re.compile(r"[^\w.-]+")

Senses = Sequence[Mapping[str, Any]]


def digest(text: str) -> str:
    return xxh3_64_hexdigest(text.encode())[:10]


def mint(stem: str, content: str, taken: Container[str], repeats: Counter[str]) -> str:
    """An id that follows from the content, so it never comes to mean something else, in any store.

    `repeats` remembers the ids found taken, so that many senses with one definition stay cheap.
    """
    key = stem + content
    while (minted := stem + digest(content + "'" * repeats[key])) in taken:
        repeats[key] += 1
    return minted


def slug(title: str) -> str:
    return _NOT_IN_IDS.sub("_", title)[:60]


def match(senses: Senses, stored: Senses) -> dict[int, int]:
    """For each position in `senses` that continues a stored sense, the position in `stored`."""
    pairs: dict[int, int] = {}
    for fields in ("definition", "pos"), ("definition",):
        waiting = defaultdict(list)
        for old in sorted(set(range(len(stored))) - set(pairs.values())):
            waiting[tuple(stored[old][name] for name in fields)].append(old)
        for new, sense in enumerate(senses):
            if new not in pairs and (same := waiting.get(tuple(sense[name] for name in fields))):
                pairs[new] = same.pop(0)

    taken = set(pairs.values())
    news = [(new, _plain(sense)) for new, sense in enumerate(senses) if new not in pairs]
    olds = [(old, _plain(sense)) for old, sense in enumerate(stored) if old not in taken]
    if len(news) * len(olds) > MAX_COMPARISONS:
        return pairs
    scored = (
        (-_likeness(text, old_text), new, old)
        for new, text in news
        for old, old_text in olds
        if senses[new]["pos"] == stored[old]["pos"] or "x" in (senses[new]["pos"], stored[old]["pos"])
    )
    for score, new, old in sorted(scored):
        if -score >= SAME_WORDING and new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def _plain(sense: Mapping[str, Any]) -> str:
    return default_process((sense["definition"] or "")[:_COMPARED_CHARACTERS])


def _likeness(one: str, other: str) -> float:
    """The second measure forgives an added clause, at a discount, since it forgives much else too."""
    return max(fuzz.ratio(one, other), 0.8 * fuzz.token_set_ratio(one, other))

"""Rivals and reasons, worked out only when a caller asks for them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from kg.snapshot.arrays import Array
from kg.spans import Block, Candidate, Clue, Explanation
from kg.text.units import Case, Tag, Units
from kg.wsd.batch import make_batch
from kg.wsd.engine import Known, Scored
from kg.wsd.paths import strongest_path

MOST_CLUES = 8
WORDS_TRIED = 60
FRAME = 7
FAINT = 0.02


class BlockEvidence:
    """Spans hold this and no arrays, so they stay small. Scoring the block again gives the same answers."""

    def __init__(
        self, rescore: Callable[[Block, Known | None], list[Scored]], block: Block, known: Known | None
    ) -> None:
        self._rescore, self._block, self._known = rescore, block, known

    def __reduce__(self) -> tuple:
        return BlockEvidence, (self._rescore, self._block, self._known)

    @cached_property
    def _scored(self) -> list[Scored]:
        return self._rescore(self._block, self._known)

    def _offers(self, unit: int) -> list[tuple[Scored, int]]:
        """The inventory that answers for a unit and the later ones that have it, each with its target."""
        offers = []
        for scored in self._scored[self._scored[0].batch.units.lexicon[unit] :]:
            rows = scored.batch.choices.row
            target = int(rows.searchsorted(unit))
            if target < len(rows) and rows[target] == unit:
                offers.append((scored, target))
        return offers

    def candidates(self, unit: int) -> list[Candidate]:
        result = []
        for number, (scored, target) in enumerate(self._offers(unit)):
            for candidate in _ranked(scored, target):
                chance = 0.0 if number else round(float(scored.scores.chances[candidate]), 4)
                result.append(
                    Candidate(scored.inventory.table.sense(int(scored.batch.choices.pair[candidate])), chance)
                )
        return result

    def explain(self, unit: int) -> Explanation:
        scored, target = self._offers(unit)[0]
        inventory, batch, scores, offsets = scored
        duel = _ranked(scored, target)[:2]
        if len(duel) == 1 or batch.known[unit] >= 0:
            return Explanation({}, (), ())
        discourse = None if scores.discourse is None else scores.discourse[duel]
        odds = inventory.weighed(batch, target, scores.features[duel], discourse)
        if offsets is not None:
            odds["alignments"] = offsets[duel]
        shares = {name: round(float(pair[0] - pair[1]), 3) for name, pair in odds.items()}
        heard = _heard(scored, target, duel - batch.choices.at[target])
        block, units = self._block, batch.units
        clues = []
        for row, weight, method in heard:
            start, end = int(units.start[row]), int(units.end[row])
            clues.append(
                Clue(block.text[start:end], block.offset + start, block.offset + end, weight, method)
            )
        words = [int(batch.word[row]) for row, _, _ in heard if batch.word[row] >= 0]
        paths = (strongest_path(inventory, word, int(batch.choices.sense[duel[0]])) for word in words)
        return Explanation(shares, tuple(clues), next(filter(None, paths), ()))


def _ranked(scored: Scored, target: int) -> Array:
    first, last = scored.batch.choices.at[target : target + 2]
    ranked = first + np.argsort(-scored.scores.chances[first:last], kind="stable")
    best = scored.scores.best[target]
    return np.append(best, ranked[ranked != best])


def _heard(scored: Scored, target: int, duel: Array) -> list[tuple[int, float, str]]:
    """The rows whose word, alone with the target, most favours the chosen sense over its rival."""
    inventory, batch = scored.inventory, scored.batch
    units, row = batch.units, int(batch.choices.row[target])
    distance = np.abs(np.arange(len(units.tag)) - row)
    tried = (units.lemma != units.lemma[row]) & (units.tag < Tag.PUNCT)
    nearest = np.flatnonzero(tried & ((units.tag <= Tag.UNKNOWN) | (distance <= 2)))
    nearest = nearest[np.argsort(distance[nearest], kind="stable")]
    nearest = nearest[np.sort(np.unique(units.lemma[nearest], return_index=True)[1])][:WORDS_TRIED]
    frames, copied = _frames(units, row, nearest)
    wanted = np.arange(len(copied)) % (2 * FRAME + 1) == FRAME
    known = np.where(copied >= 0, batch.known[copied], np.int32(-1))
    alone = make_batch(inventory.table, (), frames, wanted, known, batch.doubts_lemmas)
    features = inventory.word_features(alone).reshape(len(nearest) + 1, -1, len(inventory.features))
    leads = features[:, duel[0]] - features[:, duel[1]]
    odds = inventory.weighed(batch, target, leads[:-1] - leads[-1])
    by_method = np.column_stack(list(odds.values()))
    weights = by_method.sum(axis=1)
    return [
        (int(nearest[i]), round(float(weights[i]), 3), list(odds)[by_method[i].argmax()])
        for i in np.argsort(-weights, kind="stable")[:MOST_CLUES]
        if weights[i] > FAINT
    ]


def _frames(units: Units, row: int, others: Array) -> tuple[Units, Array]:
    """A tiny text for each other row, and a last one for none: blanks, but for that row and the target."""
    width, count = 2 * FRAME + 1, len(others) + 1
    apart = np.clip(units.sentence[others] - units.sentence[row], -2, 2)
    places = FRAME + np.where(apart == 0, np.clip(others - row, -FRAME, FRAME), np.sign(apart) * FRAME)
    copied, sentence = np.full((count, width), -1), np.zeros((count, width), np.int32)
    copied[:, FRAME], copied[np.arange(count - 1), places] = row, others
    sentence[np.arange(count - 1), places] = apart
    sentence += 5 * np.arange(count, dtype=np.int32)[:, None] + 2
    rows = copied.ravel()
    frames = units.take(rows, np.arange(count + 1) * width)
    blank = rows < 0
    frames.form[blank] = frames.lemma[blank] = 0
    frames.tag[blank], frames.case[blank], frames.lexicon[blank] = Tag.ADV, Case.LOWER, -1
    return frames._replace(sentence=sentence.ravel()), rows

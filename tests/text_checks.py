"""Expectations about analysed text, written into the text itself."""

import re

from kg.records import POS_LETTERS
from kg.text.terms import term

_EXPECTATION = re.compile(r"\{([^|{}]+)\|([^{}]*)\}")


def check(analyzer, annotated):
    """`{dogs|dog n}` is one unit with that lemma and part of speech, from the first lexicon or the one
    whose number follows. `{at|}` overlaps nothing that takes a sense."""
    text = _EXPECTATION.sub(r"\1", annotated)
    units = analyzer.analyze([text])
    for found in _EXPECTATION.finditer(annotated):
        start = len(_EXPECTATION.sub(r"\1", annotated[: found.start()]))
        end = start + len(found[1])
        rows = (units.start < end) & (units.end > start) & (units.lexicon >= 0)
        got = zip(*(column[rows].tolist() for column in _columns(units)), strict=True)
        expected = []
        if found[2]:
            lemma, label = found[2].rsplit(" ", 1)
            expected = [(start, end, term(lemma), POS_LETTERS.index(label[0]), int(label[1:] or 0))]
        assert list(got) == expected, found[0]


def _columns(units):
    return units.start, units.end, units.lemma, units.tag, units.lexicon


def pieces(analyzer, text):
    units = analyzer.analyze([text])
    return [text[start:end] for start, end in zip(units.start, units.end, strict=True)]

"""What an English token could be, going by its spelling and the lexicons."""

import re
import unicodedata
from collections.abc import Sequence
from math import log2
from operator import attrgetter
from typing import NamedTuple

from kg.text import grammar, tokens
from kg.text import words as w
from kg.text.grammar import PLAIN, Kinds
from kg.text.keys import MASK, digest, key, shift
from kg.text.lexicon import ANY_POS, CAPITAL, INFLECTION, LOWER, UPPER, Lexicon
from kg.text.terms import fold

# Roughly how much of a headword's use falls to each open kind.
_SHARE = (0.7, 0.3, 0.0, 0.35, 0.1, 0.4, 0.15, 1.0, 0.05, 1.0, 0.05)
_UNINFLECTED = (w.NOUN,) * 3 + (w.VERB,) * 4 + (w.ADJ,) * 2 + (w.ADV,) * 2
_FITTING = (LOWER, LOWER | CAPITAL, LOWER | CAPITAL | UPPER)
_LONGEST_ACRONYM = 5
_ONES, _ONESELF = key("one's"), key("oneself")
_CHANGED_STEM = re.compile(r"(?:ie[sd]|(?:x|ch|sh|ss)es|([bgmnpt])\1(?:ed|ing))$")
"""With no dictionary to ask, these endings suggest the last of `regular_stems` rather than the first."""
_WEIGHT = attrgetter("weight")


class Stem(NamedTuple):
    """A headword that a token may be a form of. `term` is 0 where only the key is known."""

    key: int
    term: int
    kinds: Kinds


class Reading(NamedTuple):
    """One lexicon's headword for a token. It `fits` if the token has the capitals that the headword needs."""

    kind: int
    key: int
    lemma: int
    weight: float
    flags: int
    typed: bool
    irregular: bool
    fits: bool


class English:
    """The lexicon with the best corpus counts guides tags and lemmas; the first that has the lemma wins."""

    def __init__(self, lexicons: Sequence[Lexicon], background: Lexicon | None) -> None:
        self._offered = len(lexicons)
        self._lexicons = [*lexicons, *([background] if background else [])]
        general = [at for at, lexicon in enumerate(self._lexicons) if not lexicon.is_glossary]
        self._guides = sorted(general, key=lambda at: -self._lexicons[at].total_count)
        self._glossaries = [at for at in range(len(self._lexicons)) if at not in general]

    def split(self, chunk: str) -> list[str]:
        return tokens.split(chunk, self._knows, clitics=True)

    def _knows(self, token: str) -> bool:
        folded = fold(token)
        if folded.endswith("."):
            return folded in grammar.FLAGS
        return any(self._readings(folded, w.shape(token)))

    def read(self, token: str, folded: str) -> w.Word:
        shape = w.shape(token)
        if not token.isalpha():
            if (word := self._read_non_word(token, folded, shape)) is not None:
                return word
        elif len(token) > tokens.LONGEST_WORD:
            return w.Word(1 << w.UNKNOWN, w.NAME, {}, w.OPAQUE)
        role = grammar.ROLES.get(folded)
        found = self._readings(folded, shape)
        if len(folded) == 1:
            found = [each if at in self._glossaries and role is None else [] for at, each in enumerate(found)]
        if role is not None:
            return self._function_word(folded, shape, role, found)
        if not any(found) and folded[:1].isdigit():
            return w.Word(1 << w.NUMBER, w.NUMBER, {})
        return self._content_word(token, folded, shape, found)

    def _read_non_word(self, token: str, folded: str, shape: int) -> w.Word | None:
        """Marks, numbers and addresses take a sense only from a glossary that lists them."""
        word = w.non_word(token)
        if word is None and (tokens.is_address(token) or len(token) > tokens.LONGEST_WORD or token[0] == "<"):
            word = w.Word(1 << w.UNKNOWN, w.NAME, {}, w.OPAQUE)
        if word is None:
            return None
        if self._glossaries and len(token) > 1 and (word.role <= w.PUNCT):
            found = self._readings(folded, w.ALL_CAPS)
            if (name := self._name(found, digest(folded), _FITTING[-1], self._glossaries)) is not None:
                return w.Word(1 << w.NAME, w.NAME, {w.NAME: name}, w.SPELT)
        return word._replace(role=w.CONJUNCTION) if token == "&" else word

    def _stems(self, folded: str) -> list[Stem]:
        """The spelling itself, then what it may be inflected from."""
        term = digest(folded)
        own = term if folded.isalnum() else key(folded)
        stems = [Stem(own, term, PLAIN)]
        stems += [Stem(key(stem), digest(stem), kinds) for stem, kinds in grammar.regular_stems(folded)]
        for at in self._guides[:1] + self._glossaries:
            stems += self._irregular(at, own, folded)
        if not folded.isalnum():
            stems += self._compound_stems(folded)
        return stems

    def _irregular(self, at: int, own: int, folded: str) -> list[Stem]:
        return [
            Stem(base, 0, grammar.irregular_kinds(folded, pos))
            for base, pos, flags, _, _ in self._lexicons[at].rows(own)
            if flags & INFLECTION
        ]

    def _compound_stems(self, folded: str) -> list[Stem]:
        """`sisters-in-law` and `took place` inflect their first word, `field mice` its last."""
        parts = re.split(r"[- ]", folded)
        if len(parts) == 1 or not parts[0].isalnum() or not parts[-1].isalnum():
            return []
        rest, lead = folded[len(parts[0]) :], folded[: -len(parts[-1])]
        stems = [
            Stem((stem.key * shift(rest) + key(rest)) & MASK, 0, stem.kinds)
            for stem in self._stems(parts[0])[1:]
            if rest[0] == " " or stem.kinds[0] is not None
        ]
        return stems + [
            Stem((key(lead) * shift(parts[-1]) + stem.key) & MASK, 0, stem.kinds)
            for stem in self._stems(parts[-1])[1:]
            if not stem.term
        ]

    def _readings(self, folded: str, shape: int) -> list[list[Reading]]:
        """Each lexicon's readings; if none has any, those of the nearest other spelling."""
        stems = self._stems(folded)
        found = [self._match(lexicon, stems, shape, len(folded)) for lexicon in self._lexicons]
        if any(found):
            if not any(reading.fits for each in found for reading in each):
                return found if self._guides else [[r for r in each if r.flags & CAPITAL] for each in found]
            return [[reading for reading in each if reading.fits] for each in found]
        for at in self._guides[1:]:
            if irregular := self._irregular(at, stems[0].key, folded):
                return [self._match(lexicon, irregular, shape, len(folded)) for lexicon in self._lexicons]
        other = _respell(folded)
        return found if other == folded else self._readings(other, shape)

    @staticmethod
    def _match(lexicon: Lexicon, stems: list[Stem], shape: int, length: int) -> list[Reading]:
        fitting = _FITTING[shape]
        if not lexicon.capitals_matter:
            fitting |= CAPITAL | UPPER * (length > _LONGEST_ACRONYM)
        found, is_verb = [], False
        for stem_key, term, kinds in stems:
            rows = lexicon.rows(stem_key)
            if not rows or (is_verb and term and kinds[0] is None and kinds[1] is not None):
                continue  # `seed` and `bed` are verbs themselves, not the pasts of `see` and `be`.
            if term != stem_key:
                # `x-ray` is also the noun `x ray`, but `follow-up` is not the verb `follow up`.
                exact = {row[1] for row in rows if row[0] == term}
                rows = [
                    row
                    for row in rows
                    if row[0] == term or not exact or (row[1] not in exact and row[1] != 1)
                ]
            for lemma, pos, flags, count, senses in rows:
                if flags & INFLECTION:
                    continue
                typed = pos != ANY_POS
                is_verb |= pos == 1 and kinds is PLAIN
                is_name = not typed and flags & (LOWER | UPPER) == 0 and lexicon.capitals_matter
                for kind in kinds[pos : pos + 1] if typed else kinds[::2] if is_name else kinds:
                    if kind is not None:
                        weight = (count + 0.3 * senses**0.5) * (_SHARE[kind] if term else 0.35)
                        fits = flags & fitting != 0
                        found.append(Reading(kind, stem_key, lemma, weight, flags, typed, not term, fits))
        return found

    def _best(self, found: list[list[Reading]]) -> dict[int, Reading]:
        """The likeliest reading of each kind, from the best guide that knows the token."""
        for at in self._guides:
            if typed := [reading for reading in found[at] if reading.typed]:
                if len(typed) == 1:
                    return {typed[0].kind: typed[0]}
                typed.sort(key=_WEIGHT)
                return _with_rival_plural({reading.kind: reading for reading in typed}, typed)
        return {}

    def _sense(
        self, kind: int, best: dict[int, Reading], found: list[list[Reading]]
    ) -> tuple[int, int] | None:
        """The lemma for a token of this kind, and the first lexicon that has it."""
        guide = best.get(kind)
        for at in range(self._offered):
            options = [
                r
                for r in found[at]
                if (r.kind == guide.kind and r.key == guide.key if guide else r.kind == kind)
            ]
            if (
                not options
                and at in self._glossaries
                and not (guide and guide.irregular and kind != w.PLURAL)
            ):
                # A glossary's `logging` counts as spelt, and its `arm` covers a dictionary's `arms`.
                other = w.PLURAL if kind == w.NOUN and w.PLURAL in best else _UNINFLECTED[kind]
                options = [r for r in found[at] if r.kind == other or not (best or r.typed)]
            if options:
                return max(options, key=_WEIGHT).lemma, at
        return guide and (guide.lemma, -1)

    def _name(
        self, found: list[list[Reading]], term: int, capitals: int, among: Sequence[int]
    ) -> tuple[int, int] | None:
        """The first noun that is spelt with such capitals; the token itself comes before its singular."""
        for at in among:
            nouns = [r for r in found[at] if r.kind <= w.PLURAL and r.flags & capitals and at < self._offered]
            if nouns:
                return min(nouns, key=lambda r: (r.lemma != term, r.kind)).lemma, at
        return None

    def _function_word(self, folded: str, shape: int, role: int, found: list[list[Reading]]) -> w.Word:
        term, flags = digest(folded), grammar.FLAGS.get(folded, 0)
        found = [[reading for reading in each if reading.fits] for each in found]
        allowed = grammar.OPEN_USES.get(folded, 0)
        senses: dict[int, tuple[int, int]] = {}
        verb_key = 0
        if base := "be" if role == w.CLITIC else grammar.AUXILIARY_LEMMAS.get(folded):
            verb_key = digest(base)
            senses[w.FUNCTION] = (term if role == w.CLITIC else verb_key, -1)
            verb = [Stem(verb_key, verb_key, (None, kind, None, None)) for kind in range(w.VERB, w.ADJ)]
            for lexicon, each in zip(self._lexicons, found, strict=True):
                each[:] = [r for r in each if r.kind == w.NOUN]
                each += [r for stem in verb for r in self._match(lexicon, [stem], w.SMALL, 0) if r.fits]
        ordinary = [[reading for reading in each if reading.flags & LOWER] for each in found]
        for kind in range(w.FUNCTION):
            if allowed >> kind & 1 and kind != w.NAME:
                is_verb = verb_key and kind != w.NOUN
                senses[kind] = self._sense(kind, {}, ordinary) or (verb_key if is_verb else term, -1)
        own = [[reading for reading in each if reading.lemma == term] for each in found]
        everyone = range(self._offered)
        name = None
        if shape == w.ALL_CAPS and (name := self._name(own, term, UPPER, self._glossaries)):
            flags |= w.SPELT
        elif shape == w.ALL_CAPS and folded in ("it", "us", "who", "ai", "ca"):
            name = self._name(own, term, UPPER, everyone)
            flags |= w.ACRONYM
        elif shape != w.SMALL and folded in ("may", "will"):
            name = self._name(own, term, CAPITAL, everyone)
            allowed |= 1 << w.NAME
        if name:
            senses[w.NAME] = name
        if shape == w.SMALL:
            allowed &= ~(1 << w.NAME)
        allowed |= (role in (w.MODAL, w.BE, w.HAVE, w.DO, w.CLITIC)) << w.AUXILIARY
        allowed |= (role not in (w.MODAL, w.BE, w.HAVE, w.DO)) << w.FUNCTION
        noun_key = _ONES if role == w.POSSESSIVE else _ONESELF if folded.endswith(("self", "selves")) else 0
        return w.Word(allowed, role, senses, flags, 0, noun_key, 0 if verb_key == term else verb_key)

    def _content_word(self, token: str, folded: str, shape: int, found: list[list[Reading]]) -> w.Word:
        best = self._best(found)
        flags = grammar.FLAGS.get(folded, 0)
        if folded.endswith("."):
            flags |= w.ABBREVIATION
        usual = sum(1 << kind for kind in best) or self._guess(folded)
        allowed = usual
        for each in found if len(found) > 1 or not best else ():
            allowed |= sum({1 << reading.kind for reading in each if reading.typed})
        senses = {}
        for kind in range(w.FUNCTION):
            if allowed >> kind & 1 and (sense := self._sense(kind, best, found)):
                senses[kind] = sense
        unusual = allowed & ~usual
        term = digest(folded)
        if shape == w.ALL_CAPS or not token.replace("-", "").replace(" ", "").isalpha():
            capitals = UPPER if token.isalpha() else _FITTING[-1]
            if name := self._name(found, term, capitals, self._glossaries):
                senses[w.NAME] = name
                flags |= w.SPELT
        if shape != w.SMALL and not flags & w.SPELT:
            if name := self._name(found, term, CAPITAL | UPPER, range(self._offered)):
                senses[w.NAME] = name
            named = any(r.flags & (CAPITAL | UPPER) for each in found for r in each if r.kind <= w.PLURAL)
            flags |= w.COMMON * (any(found) and not named)
            allowed |= (shape == w.CAPITALISED or not flags & w.COMMON) << w.NAME
            if w.NOUN in best and w.PLURAL in best and best[w.PLURAL].flags & ~best[w.NOUN].flags & LOWER:
                flags |= w.PLURAL_OR_NAME
                allowed &= ~(1 << w.NOUN)
                del best[w.NOUN]
        if w.ADJ_ER in best and any(
            key(stem) == best[w.ADJ_ER].key for stem, _ in grammar.regular_stems(folded)
        ):
            flags |= w.COMPARATIVE
        ranked = sorted([(reading.weight, kind) for kind, reading in best.items()], reverse=True)
        role = ranked[0][1] if ranked else w.NAME if shape != w.SMALL and self._guides else w.UNKNOWN
        return w.Word(
            allowed,
            role,
            senses,
            flags,
            unusual,
            self._stem_key(folded, best, (w.PLURAL,)),
            self._stem_key(folded, best, (w.VERB_ED, w.VERB_ING, w.VERB_S)),
            _evidence(ranked) if ranked else [1 + bool(self._guides)],
        )

    def _guess(self, folded: str) -> int:
        """The kinds that a word outside the dictionaries could have."""
        kinds = {*PLAIN, *(kind for _, of_stem in grammar.regular_stems(folded) for kind in of_stem[:3])}
        if not self._guides:
            kinds.add(w.VERB_ED)
        return sum(1 << kind for kind in kinds if kind is not None)

    def _stem_key(self, folded: str, best: dict[int, Reading], kinds: tuple[int, ...]) -> int:
        """The key under which an inflected token would stand in a phrase's headword, or 0."""
        for kind in kinds:
            if kind in best:
                return best[kind].key
        if best and w.PLURAL not in kinds:
            return 0
        options = (
            [s.key for s in self._stems(folded) if set(s.kinds) & set(kinds)] if folded[-1:] in "sdg" else []
        )
        begins = (k for k in options for lexicon in self._lexicons if lexicon.has(k))
        return next(begins, options[-1 if _CHANGED_STEM.search(folded) else 0] if options else 0)


def _with_rival_plural(best: dict[int, Reading], readings: list[Reading]) -> dict[int, Reading]:
    """`axes` and `bases` are plurals of two nouns. The regular one takes the singular's empty place."""
    if w.PLURAL in best and w.NOUN not in best:
        plurals = [reading for reading in readings if reading.kind == w.PLURAL]
        regular = [reading for reading in plurals if not reading.irregular]
        irregular = [r for r in plurals if r.irregular and all(r.key != other.key for other in regular)]
        if regular and irregular and regular[-1].weight * 5 > irregular[-1].weight:
            best[w.NOUN], best[w.PLURAL] = regular[-1], irregular[-1]
    return best


def _evidence(ranked: list[tuple[float, int]]) -> list[int]:
    """For each kind, its share of the token's expected count, and how large that count is, both coarsely."""
    total = sum([weight for weight, _ in ranked]) + 1e-9
    size = min(int(log2(1 + total) / 1.5), 4)
    return [
        (kind + 1) << 8 | min(int(-1.5 * log2(weight / total + 1e-9)), 12) << 3 | size
        for weight, kind in ranked[:4]
    ]


def _respell(folded: str) -> str:
    """`café` as `cafe`, `re-elect` as `reelect`, `Oct.` as `Oct`."""
    if not folded.isascii():
        letters = unicodedata.normalize("NFKD", folded)
        return "".join(letter for letter in letters if not unicodedata.combining(letter))
    if folded.endswith(".") and folded.count(".") == 1:
        return folded[:-1]
    return folded.replace("-", "") if folded.count("-") == 1 and folded[:1].isalpha() else folded

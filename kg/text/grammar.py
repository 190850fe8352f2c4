"""English that no dictionary lists: function words, abbreviations and regular inflection."""

import re

from kg.text import words as w

Kinds = tuple[int | None, int | None, int | None, int | None]
"""The kind that a form has if its headword is a noun, a verb, an adjective or an adverb."""

PLAIN: Kinds = (w.NOUN, w.VERB, w.ADJ, w.ADV)
PLURAL: Kinds = (w.PLURAL, None, None, None)
S_FORM: Kinds = (w.PLURAL, w.VERB_S, None, None)
ED_FORM: Kinds = (None, w.VERB_ED, None, None)
ING_FORM: Kinds = (None, w.VERB_ING, None, None)
GRADED: Kinds = (None, None, w.ADJ_ER, w.ADV_ER)


def _by_word(table: dict[int, str]) -> dict[str, int]:
    return {word: value for value, listed in table.items() for word in listed.split()}


ROLES = _by_word(
    {
        w.DETERMINER: "a an the this these those each every either neither another some any no all both",
        w.POSSESSIVE: "my your his her its our their thy",
        w.SUBJECT: "i he she we they thou",
        w.PRONOUN: """you it me him us them thee ye em mine yours hers ours theirs one none others there
            myself yourself himself herself itself oneself ourselves yourselves themselves someone somebody
            something anyone anybody anything everyone everybody everything nobody""",
        w.PREPOSITION: """of in on at by for with from into onto upon about above across after against along
            alongside amid amidst among amongst around as before behind below beneath beside besides between
            beyond despite down during except inside like near off out outside over past per plus since than
            through throughout till toward towards under underneath unlike until up versus vs vs. via within
            without""",
        w.CONJUNCTION: """and or but nor & if because although though while whilst whereas whether unless
            lest so""",
        w.MODAL: "can could will would shall should may might must ought cannot ca wo sha 'll 'd",
        w.BE: "be am is are was were been being 'm 're ai",
        w.HAVE: "have has had having 've",
        w.DO: "do does did",
        w.TO: "to",
        w.NEGATION: "not n't",
        w.QUESTION: """that who whom whose which what when where why how whoever whatever whichever whenever
            wherever whereby wherein""",
        w.CLITIC: "'s",
        w.OTHER: """oh ah hey yes yeah um uh huh etc etc. e.g. i.e. e.g i.e al. cf. viz.
            anti co de inter multi non pre re un""",
    }
)

OPEN_USES = _by_word(
    {
        1 << w.NOUN: "might must while",
        1 << w.NOUN | 1 << w.VERB: "can will mine till",
        1 << w.NAME: "may",
        1 << w.VERB: "be have do am are 'm 're 've",
        1 << w.VERB_S: "is has does 's",
        1 << w.VERB_ED: "was were been had did",
        1 << w.VERB_ING: "having",
        1 << w.VERB_ING | 1 << w.NOUN: "being",
        1 << w.ADJ: "one",
        1 << w.ADV: """about across along around before behind below besides beyond so there though through
            throughout underneath""",
        1 << w.ADV | 1 << w.ADJ: "above off out over up near",
        1 << w.ADV | 1 << w.ADJ | 1 << w.NOUN: "down inside outside past",
        1 << w.VERB | 1 << w.ADJ: "like",
    }
)
"""The content words that a function word can also be. The rest of them never take a sense."""

AUXILIARY_LEMMAS = {
    word: {w.BE: "be", w.HAVE: "have", w.DO: "do"}[role]
    for word, role in ROLES.items()
    if role in (w.BE, w.HAVE, w.DO)
}

_TITLES = (
    "mr. mrs. ms. dr. prof. st. mt. sen. rep. gov. gen. col. lt. sgt. capt. rev. messrs. vs. cf. e.g. i.e."
)
FLAGS = _by_word(
    {
        w.ABBREVIATION | w.TITLE: _TITLES,
        w.ABBREVIATION: """jr. sr. inc. corp. co. ltd. bros. dept. ave. blvd. etc. al. viz. approx. vol. pp.
            jan. feb. apr. aug. sept. oct. nov. dec. ft. lb. lbs. oz. calif. ph.d.""",
        w.PARTICLE: "up down off out away back apart aside together forward",
        w.PARTICLE | w.MOSTLY_PREPOSITION: "on in over around along through",
        w.DATE: """monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays
            thursdays fridays saturdays sundays january february march april may june july august september
            october november december christmas easter noon midnight""",
        w.STANDS_ALONE: "her this these those all both some",
        w.TIME: """last next every yesterday today tomorrow tonight when morning afternoon evening week
            minute moment twice""",
    }
)

_DOUBLES_ITS_LAST = re.compile(r"(?:[^aeiouy]*|s?qu)[aeiou][bdgklmnprtv]")


def irregular_kinds(form: str, pos: int) -> Kinds:
    """What an irregular form of a headword with this part of speech must be, going by its ending."""
    verb = w.VERB_ING if form.endswith("ing") else w.VERB_S if form.endswith("s") else w.VERB_ED
    options = (w.PLURAL, verb, w.ADJ_ER, w.ADV_ER)
    if pos >= len(options):
        return (w.PLURAL, verb, None, None)
    return tuple(kind if at == pos else None for at, kind in enumerate(options))  # type: ignore[return-value]


def regular_stems(form: str) -> list[tuple[str, Kinds]]:
    """The headwords that would be spelt so when inflected. `stared` is not from `star`, which doubles."""
    if len(form) < 3:
        return []
    if form[-1] == "s":
        return [(stem, S_FORM) for stem in _before_s(form)]
    for ending, kinds in (("ed", ED_FORM), ("ing", ING_FORM), ("er", GRADED), ("est", GRADED)):
        if form.endswith(ending):
            return [(stem, kinds) for stem in _before_vowel(form[: -len(ending)], ending) if len(stem) > 1]
    return [(form[:-3] + "man", PLURAL)] if form.endswith("men") else []


def _before_s(form: str) -> list[str]:
    stems = [] if form[-2] in "s'" else [form[:-1]]
    if form.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
        stems.append(form[:-2])
    elif form.endswith("ies"):
        stems.append(form[:-3] + "y")
    return stems


def _before_vowel(stem: str, ending: str) -> list[str]:
    if len(stem) < 2:
        return []
    stems = [] if _DOUBLES_ITS_LAST.fullmatch(stem) else [stem]
    if ending != "ing" or stem[-1] not in "eyo":
        stems.append(stem + "e")
    if stem[-1] == stem[-2] and stem[-1] not in "aeiou":
        stems.append(stem[:-1])
    elif stem[-1] == "i" and ending != "ing":
        stems.append(stem[:-1] + "y")
    elif stem[-1] == "y" and ending == "ing":
        stems.append(stem[:-1] + "ie")
    return stems

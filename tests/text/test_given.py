from kg.records import Mark, Sentence
from kg.sources.spacing import join_tokens
from kg.text.analyzer import Analyzer
from kg.text.lexicon import Headword, Lexicon
from kg.text.terms import term
from kg.text.units import Tag


def sentence(*rows, marks=()):
    forms, lemmas, tags = zip(*((row + "//").split("/")[:3] for row in rows), strict=True)
    return Sentence(*join_tokens(forms), lemmas, tags, tuple(map(Mark, marks)))


def read(analyzer, given):
    units = analyzer.given([[given]])
    return list(zip(units.lemma.tolist(), units.tag.tolist(), units.lexicon.tolist(), strict=True))


def test_given_lemmas_and_tags_are_kept_even_if_unlikely(english):
    assert read(english, sentence("We/we/PRON", "saw/saw/NOUN", "well known/well known/ADJ")) == [
        (term("we"), Tag.FUNCTION, -1),
        (term("saw"), Tag.NOUN, 0),
        (term("well-known"), Tag.ADJ, 0),
    ]


def test_missing_lemmas_and_tags_are_filled_in(english):
    assert read(
        english, sentence("Wolves", "took part", "in", "leaves//VERB", "fire engines/fire engine")
    ) == [
        (term("wolf"), Tag.NOUN, 0),
        (term("take part"), Tag.VERB, 0),
        (term("in"), Tag.FUNCTION, -1),
        (term("leave"), Tag.VERB, 0),
        (term("fire engine"), Tag.NOUN, 0),
    ]


def test_a_marked_token_takes_whatever_the_lexicon_has(english):
    rows = ("all/all/DET", "giraffe/giraffe/VERB", "florb/florb/NOUN")
    assert [row[2] for row in read(english, sentence(*rows))] == [-1, -1, -1]
    assert [row[1:] for row in read(english, sentence(*rows, marks=(0, 1, 2)))] == [
        (Tag.ADJ, 0),
        (Tag.NOUN, 0),
        (Tag.NOUN, -1),
    ]


def test_auxiliaries_that_an_evaluation_set_calls_verbs_are_function_words(english):
    rows = read(english, sentence("It/it/PRON", "was/be/VERB", "stolen/steal/VERB", marks=[2]))
    assert rows[1] == (term("be"), Tag.FUNCTION, -1)


def test_offsets_count_through_each_block(english):
    first, second = sentence("Dogs", "bark", "."), sentence("Cats", "", "purr")
    units = english.given([[first, second], [], [second]])
    assert units.bounds.tolist() == [0, 6, 6, 9]
    assert units.start.tolist() == [0, 5, 9, 11, 16, 17, 0, 5, 6]
    assert units.sentence.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert english.given([]).bounds.tolist() == [0]


def test_another_language_keeps_its_tags():
    slovene = Analyzer([Lexicon.build([Headword("država", "n")], "sl")])
    assert read(slovene, sentence("v/v/ADP", "državi//NOUN", "državi")) == [
        (term("v"), Tag.FUNCTION, -1),
        (term("država"), Tag.NOUN, 0),
        (term("država"), Tag.UNKNOWN, 0),
    ]

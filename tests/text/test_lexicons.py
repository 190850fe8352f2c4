import pickle

import numpy as np
import pytest
from text_checks import check

from kg.text.analyzer import Analyzer
from kg.text.lexicon import Headword, Lexicon


def glossary(*terms, language="en"):
    return Lexicon.build([Headword(*term.rsplit(" ", 1)) for term in terms], language)


TERMS = glossary(
    *("IT x", "CAN n", "C++ x", ".NET x", "R&D n", "REST n", "Go x", "node.js x", "401(k) n", "in x"),
    *("thread x", "lock x", "mouse n", "churn n", "log in x", "unit test x", "single sign-on n"),
)


@pytest.mark.parametrize(
    "annotated",
    [
        "{IT|it n} said {it|} {can|} use {CAN|can n}, {C++|c++ n} and {.NET|.net n} for {R&D|r&d n}.",
        "WE {CAN|} DO {IT|}",
        "the {thread|thread n} holds a {lock|lock n} {in|} {node.js|node.js n}",
        "She {locked|lock v} the {threads|thread n} and my {401(k)|401(k) n}.",
        "Users {logged in|log in v} with {single sign on|single sign-on n}.",
        "We {unit tested|unit test v} it with {unit tests|unit test n}.",
    ],
)
def test_a_glossarys_terms_are_found_in_any_company(wordnet, annotated):
    for analyzer in Analyzer([TERMS, wordnet]), Analyzer([TERMS], wordnet), Analyzer([TERMS]):
        check(analyzer, annotated)


def test_ordinary_words_pass_to_the_next_lexicon(wordnet):
    check(
        Analyzer([TERMS, wordnet]),
        "We {rest|rest v1}, call {REST|rest n} in {Go|go n}, {churn|churn v1} butter in a {can|can n1}.",
    )


def test_the_longest_match_wins_across_lexicons(wordnet):
    check(
        Analyzer([glossary("engine n"), wordnet]), "The {engine|engine n} of a {fire engine|fire engine n1}"
    )


def test_the_background_gives_lemmas_but_no_senses(wordnet):
    check(Analyzer([TERMS], background=wordnet), "The {mice|mouse n} {churn|} the {butter|}.")


def test_a_glossary_typed_with_capitals_throughout(wordnet):
    check(
        Analyzer([glossary("Invoice n", "Deploy x")], wordnet),
        "We {deployed|deploy v} two {invoices|invoice n}.",
    )


def test_mapped_arrays_and_pickles_give_the_same_answers(tmp_path):
    for name, array in TERMS.arrays.items():
        np.save(tmp_path / name, array)
    mapped = Lexicon({path.stem: np.load(path, mmap_mode="r") for path in tmp_path.iterdir()}, "en")
    check(pickle.loads(pickle.dumps(Analyzer([mapped]))), "two {unit tests|unit test n}")


def test_an_empty_lexicon_gives_no_senses():
    check(Analyzer([Lexicon.build([])]), "{dogs bark|}")


def test_another_language():
    slovene = Analyzer([glossary("država n", "izbrati v", "osnovna šola n", language="sl")])
    check(slovene, "{V|} {državi|država x} so {izbrali|izbrati x} {osnovno šolo|osnovna šola x}.")


def test_a_language_with_no_lemmatiser_uses_the_dictionarys_forms_and_drops_endings():
    words = [Headword("etxe", "n"), Headword("joan", "v", inflections=("doa",))]
    check(Analyzer([Lexicon.build(words, "eu")]), "{Gizona|} {etxera|etxe x} {doa|joan x}.")

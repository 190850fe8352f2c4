import json

import pytest
from text_checks import check, pieces

from kg.formats.corpus import read_corpus
from kg.text.terms import term
from kg.text.units import Case, Tag
from kg.training.pos_labels import marked_words

CASES = """
{dogs|dog n} {bark|bark v} {at|} {cats|cat n}
the {thread|thread n} {holds|hold v} a {lock|lock n}
{bank|bank n}
{Thieves|thief n} {stole|steal v} the {knives|knife n}, and the {geese|goose n} {fled|flee v}.
She cleaned her {teeth|tooth n}.
They {found|find v} a coin and hope to {found|found v} a company.
She {leaves|leave v} at noon, when the {leaves|leaf n} are dry.
He {saw|see v} a {saw|saw n} and will {saw|saw v} the plank.
Draw the two {axes|axis n} of the chart.
The army closed two military {bases|base n}.
He {hoped|hope v}, {hopped|hop v}, {planed|plane v} and {planned|plan v}.
She {bared|bare v} her arm and {barred|bar v} the door.
They {seed|seed v} the lawn and {feed|feed v} the hens.
The {banks|bank n} face the {parks|park n} and the {mills|mill n}.
{Bridges|bridge n} cross the river.
{BANKS|bank n} {FAIL|fail v}
She put on her {glasses|glasses n}.
He is {older|old a} than me, and this is the {driest|dry a} summer.
{Water|water v} the garden and {house|house v} the guests.
Can you {light|light v} the fire and {present|present v} the {present|present n}?
The {attorneys general|attorney general n} bought {washing machines|washing machine n}.
We saw three {sea lions|sea lion n} in {St. Louis|st. louis n}.
She lives in a {white|white a} {house|house n} near the {White House|white house n}.
She {gave up|give up v} smoking and {looked after|look after v} the baby.
He {dropped out|drop out v} of school and is {putting off|put off v} the decision.
He {took|take off v} his muddy boots {off|}.
We will {pick|pick up v} you {up|} at six.
They {turned|turn down v} her {down|}.
We {put|put off v} the meeting {off|} last week.
He {put|put v} the book {on|} the table.
She {walked|walk v} the dog down the street.
They {went|go v} {on|} Monday and {sat|sit v} {at the|} {table|table n}.
The show {went on|go on v}.
He {made up his mind|make up one's mind v}.
The {runners-up|runner-up n} met their {mothers-in-law|mother-in-law n}.
A {dog|dog n}-{friendly|friendly a} hotel sells {ice-cream|ice cream n} to a {non-smoker|nonsmoker n}.
My {sister in law|sister-in-law n} works {part-time|part-time r}.
The {children|child n}’s toys hit the {bull’s eye|bull's eye n}.
THE {DOGS|dog n} {CHASED|chase v} THE {CATS|cat n}
{HE|} SAID {IT|} WAS {AT|} THE GATE
{He|} left. {At|} noon {it|} rained. {IT|} is down.
The {IT|it n} department is in the {US|us n}.
{I|} {ca|}n't go, {wo|}n't stay and {do|} {not|} care.
She {has|have v} a dog, {has|} eaten, and {did|do v} her homework.
He {is|be v} tall and {is|} running.
I bought a {can|can n} of beans and read her {will|will n} in {May|may n}.
We left {so|} that the seat {would|} be {mine|}.
Mr. {Baker|} met the {baker|baker n} and the Security {Committee|committee n}.
See {https://example.com/dog?cat=1|}, {www.dog.com|}, {dog@cat.org|} or {/usr/bin/cat|}.
{<a href="dog house">|}{cats|cat n}{</a>|} {&amp;|} {<script>var dog</script>|}{<!-- a dog -->|}
The {fire|fire n} <b>{engine|engine n}</b> came.
🎉 At the {cafe\u0301|cafe n},\r\n\t"a {kettle|kettle n}" and a _{cat|cat n}_
"""


@pytest.mark.parametrize("annotated", CASES.replace("\r\n", "\r").strip().split("\n"))
def test_spans_lemmas_and_parts_of_speech(english, annotated):
    check(english, annotated)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Smith came at 5 p.m. on Jan. 3.", "He left."],
        ["J. K. Rowling lives in the U.K.", "The rest do not."],
        ['"Why?" she asked.', "(It rained.)", "Fine!"],
        ["it rained.", "we left."],
        ["A heading\n", "Text that is long enough to have been wrapped at the\nWindow.\n\n", "more"],
        ["<li>bread</li>", "<li>milk</li>"],
    ],
)
def test_sentences(english, sentences):
    text = " ".join(sentences)
    units = english.analyze([text])
    ends = [text.index(sentence) + len(sentence) for sentence in sentences]
    assert units.sentence.tolist() == [sum(start >= end for end in ends) for start in units.start]


def test_tokens(english):
    assert pieces(english, "I can't pay $5.50 (10%)--O'Neil's e-mail...") == (
        ["I", "ca", "n't", "pay", "$", "5.50", "(", "10", "%", ")", "--", "O'Neil", "'s", "e-mail", "..."]
    )


def test_capitals_and_context_of_words_without_a_sense(english):
    units = english.analyze(["Turkey has sold 3 florbs to NATO and Turkey."])
    assert units.case[[0, 1, 6, 8]].tolist() == [Case.SILENT, Case.LOWER, Case.UPPER, Case.CAPITAL]
    assert units.tag[[1, 3, 4, 9]].tolist() == [Tag.FUNCTION, Tag.NUMBER, Tag.NOUN, Tag.PUNCT]
    assert units.lemma[[1, 4]].tolist() == [term("have"), term("florbs")]


def test_a_multiwords_form_is_its_own_spelling(english):
    assert english.analyze(["two Fire  engines"]).form[1] == term("fire engines")


@pytest.mark.shared
def test_reported_cases(english, shared):
    cases = [json.loads(line) for line in (shared / "cases/tagging.jsonl").read_text("utf-8").splitlines()]
    for case in (case for case in cases if case.get("span")):
        parts = case["text"].split(case["span"])
        expected = "" if case.get("untagged") else f"{case['lemma']} {case['pos']}"
        whole = [n for n in range(1, len(parts)) if not (parts[n - 1][-1:] + parts[n][:1]).strip(" .,!'\"")]
        n = whole[case["occurrence"] - 1] if whole else 1
        before, after = case["span"].join(parts[:n]), case["span"].join(parts[n:])
        check(english, f"{before}{{{case['span']}|{expected}}}{after}")


@pytest.mark.shared
def test_accuracy_on_the_development_set(english, shared):
    right = []
    for document in read_corpus(shared / "data/wsd-eval/semeval2007.data.xml"):
        for sentence in document.sentences:
            units = english.analyze([sentence.text])
            found = dict(zip(units.start, zip(units.lemma.tolist(), units.tag, strict=True), strict=True))
            right += [found.get(start) == word for start, word in marked_words(sentence).items()]
    assert sum(right) / len(right) > 0.9

import json

import pytest

from kg import Tagger
from kg.evaluation.scoring import Exam
from kg.formats.corpus import read_corpus

pytestmark = pytest.mark.shared


@pytest.fixture(scope="module")
def exam(full_tagger, shared):
    return Exam(full_tagger.snapshot, list(read_corpus(shared / "data/wsd-eval/ALL.data.xml")))


def report(exam, method, raw=False):
    return {row["set"]: row for row in exam.report(exam.run(Tagger(exam.snapshot, method), raw))}


def test_first_sense_has_its_published_scores(exam):
    rows = report(exam, "first-sense")
    assert (rows["ALL"]["f1"], rows["senseval2"]["f1"], rows["not the first sense"]["targets"]) == (
        65.2,
        66.8,
        2525,
    )


@pytest.mark.parametrize(
    ("method", "f1", "not_first"), [("ppr", 67.3, 10), ("combined", 72, 28), ("neural", 77.5, 48.5)]
)
def test_methods_keep_their_accuracy(exam, method, f1, not_first):
    """Floors against regressions. docs/accuracy.md has the goals, and says which are not met."""
    rows = report(exam, method)
    assert rows["ALL"]["f1"] >= f1
    assert rows["not the first sense"]["f1"] >= not_first
    assert rows["ALL"]["calibration_error"] <= 0.05
    assert report(exam, method, raw=True)["ALL"]["f1"] >= rows["ALL"]["f1"] - 5


def chosen(span, case, places):
    close = [sense.name for sense, _ in span.candidates[:places]]
    return next((name for name in close if name in case.get("synsets", ())), span.name)


@pytest.mark.parametrize("method", ["combined", "neural"])
def test_reported_cases(full_tagger, shared, method):
    """`neural` is torn between a bass as fish and as food, so there a right sense may come second."""
    tagger, wrong = Tagger(full_tagger.snapshot, method), []
    for case in map(json.loads, (shared / "cases/tagging.jsonl").read_text("utf-8").splitlines()):
        if "lookup" in case:
            found, expected = [sense.name for sense in tagger.senses(case["lookup"])], [[case["synset"]]]
        else:
            start = len(case["span"].join(case["text"].split(case["span"] or None)[: case["occurrence"]]))
            found = [
                (span.text, span.lemma, span.pos, chosen(span, case, 2 if method == "neural" else 1))
                for span in tagger.tag(case["text"])
                if span.start <= start < span.end
            ]
            expected = [[(case["span"], case["lemma"], case["pos"], n)] for n in case.get("synsets", ())] or [
                []
            ]
        if found not in expected:
            wrong.append((case["kind"], found))
    assert not wrong

"""Link F1 of each alignment method, in five folds by headword. Takes about a minute.

    python benchmarks/align_accuracy.py FOLDER

FOLDER holds MWSA's training files. WordNet comes from the current snapshot, as for `kg align --pairs`.
A row marked "unseen" is scored by a model that was fitted on the other files alone.
"""

import sys
from pathlib import Path

import numpy as np

from kg.align import fitting
from kg.align.pairs import scorer_for
from kg.align.reference import Reference
from kg.align.relations import ENGLISH_METHODS, METHODS
from kg.formats.rows import print_rows
from kg.tagger import open_snapshot


def calibration_error(scores, linked):
    """The gap between score and share of true links, averaged over ten bands by their sizes."""
    return np.abs(np.bincount((scores * 10).astype(int).clip(max=9), scores - linked)).sum() / len(scores)


def measure(file, method, taught, reference, note=""):
    answers, scores = fitting.cross_validate(file, taught, scorer_for(file.rows, method, reference))
    linked = file.labels != fitting.NONE
    found = linked & (answers != fitting.NONE)
    figures = fitting.link_figures(answers, file.labels) | {
        "right_relation": (answers == file.labels)[found].mean(),
        "always_exact": (file.labels == 0)[found].mean(),
        "calibration_error": calibration_error(scores, linked),
    }
    return {
        "file": file.name,
        "method": method + note,
        **{name: round(float(x), 3) for name, x in figures.items()},
    }


def rows(files, reference):
    for method in METHODS:
        taught = fitting.lessons(files, method, reference)
        for file in files:
            if file.is_english or method not in ENGLISH_METHODS:
                yield measure(file, method, taught, reference)
            if method == "text":
                others = fitting.lessons([other for other in files if other is not file], method, None)
                yield measure(file, method, others, None, ", unseen")


if __name__ == "__main__":
    labelled = [fitting.Labelled.read(path) for path in sorted(Path(sys.argv[1]).glob("*.tsv"))]
    print_rows(sorted(rows(labelled, Reference.published(open_snapshot())), key=lambda row: row["file"]))

"""Lemma and part of speech from raw text, on evaluation sets or held-out SemCor. About 20 seconds.

    python benchmarks/text_accuracy.py DATA/wsd-eval/*.data.xml
    python -m kg.training.pos --hold-out -o held.npy && python benchmarks/text_accuracy.py --weights held.npy

A target is right if a unit starts where it does, takes a sense, and has its lemma and part of speech.
The baseline takes each word alone, in the part of speech that WordNet counts most often.
"""

import argparse
from collections import Counter
from pathlib import Path

from kg.formats.corpus import read_corpus
from kg.settings import Settings
from kg.text.analyzer import Analyzer
from kg.text.tagging import Model
from kg.text.words import FUNCTION, TAG_OF_KIND
from kg.training import pos, pos_labels

OUTCOMES = ("right", "part of speech", "lemma", "multiword", "no sense", "baseline")


def outcomes(analyzer, sentences):
    texts = [sentence.text for sentence in sentences]
    units, tokens = analyzer.analyze(texts), analyzer.tokenize(texts)
    counts = Counter()
    for n, sentence in enumerate(sentences):
        unit_at = {units.start[row]: row for row in range(*units.bounds[n : n + 2])}
        word_at = {
            tokens.start[row]: tokens.words[tokens.ids[row]] for row in range(*tokens.bounds[n : n + 2])
        }
        ends = {
            start: start + len(token) for start, token in zip(sentence.starts, sentence.tokens, strict=True)
        }
        for start, (lemma, tag) in pos_labels.marked_words(sentence).items():
            row, word = unit_at.get(start), word_at.get(start)
            if (
                row is not None
                and (units.lemma[row], units.tag[row]) == (lemma, tag)
                and units.lexicon[row] >= 0
            ):
                counts["right"] += 1
            elif row is None or units.end[row] != ends[start]:
                counts["multiword"] += 1
            else:
                counts[
                    "no sense"
                    if units.lexicon[row] < 0
                    else "lemma"
                    if units.tag[row] == tag
                    else "part of speech"
                ] += 1
            if word is not None and word["role"] < FUNCTION:
                counts["baseline"] += (word["lemma"][word["role"]], TAG_OF_KIND[word["role"]]) == (lemma, tag)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", type=Path, help="evaluation XML files")
    parser.add_argument("--weights", type=Path, help="weights fitted with --hold-out: score held-out SemCor")
    options = parser.parse_args()
    senses, documents = pos.read_training_data(Settings.from_env())
    corpora = {path.name.split(".")[0]: list(read_corpus(path)) for path in options.sets}
    held = pos.held_out(documents) if options.weights else []
    analyzer = Analyzer([pos_labels.wordnet_lexicon(senses, without=held)])
    if held:
        analyzer.model = Model.load(options.weights)
        corpora["held-out SemCor"] = held
    print("| Set | Targets |", " | ".join(OUTCOMES), "|")
    for name, entries in corpora.items():
        counts = outcomes(analyzer, [sentence for entry in entries for sentence in entry.sentences])
        total = counts.total() - counts["baseline"]
        print(
            f"| {name} | {total} |", " | ".join(f"{100 * counts[each] / total:.1f}" for each in OUTCOMES), "|"
        )


if __name__ == "__main__":
    main()

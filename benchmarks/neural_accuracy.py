"""F1 of the encoder without the other scorers, with gold lemmas and parts of speech. About 30 s on ALL.

python benchmarks/neural_accuracy.py ALL.data.xml [MODEL-FOLDER]
"""

import sys
from collections import defaultdict

import numpy as np
from more_itertools import chunked
from neural_speed import block, sense_text

from kg import sources
from kg.formats.corpus import read_corpus
from kg.neural.encoder import Encoder
from kg.neural.training.recipe import Recipe
from kg.records import pos_letter
from kg.settings import Settings
from kg.text.terms import fold


def main(data, model=None):
    encoder, listed = Encoder(model), defaultdict(list)
    for entry in sources.read("wordnet", None, Settings.from_env()).entries:
        for sense in entry.senses:
            for word in sense.words:
                listed[fold(word.form), sense.pos].append((word, sense_text(sense)))
    targets = []
    for document in read_corpus(data):
        for sentences in chunked(document.sentences, 15):
            marks = [(sentence, mark) for sentence in sentences for mark in sentence.marks]
            for (sentence, mark), vector in zip(marks, encoder.targets(*block(sentences)), strict=True):
                options = listed[fold(sentence.lemmas[mark.token]), pos_letter(sentence.tags[mark.token])]
                targets.append((vector, sorted(options, key=lambda option: option[0].rank), mark.keys))
    glosses = list({gloss for _, options, _ in targets for _, gloss in options})
    first = np.array([options[0][0].key in keys for _, options, keys in targets])
    print(f"{'':32}    F1  not first\n{'first sense':32}{100 * first.mean():6.1f}")
    for name, stored in ("glosses alone", False), ("stored vectors", True):
        senses = dict(zip(glosses, encoder.senses(glosses, stored), strict=True))
        for suffix, weight in ("", 0), (" and counts", Recipe().prior_weight):
            right = []
            for vector, options, keys in targets:
                scores = [
                    senses[gloss] @ vector + weight * np.log(word.count + 0.5) for word, gloss in options
                ]
                right.append(options[np.argmax(scores)][0].key in keys)
            print(f"{name + suffix:32}{100 * np.mean(right):6.1f}{100 * np.mean(right, where=~first):11.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

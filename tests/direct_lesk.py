"""Aliwy and Abbas's formula as written, with nothing compiled: the reference for the `lesk` scorer."""

import math
from collections import Counter, defaultdict


class DirectLesk:
    def __init__(self, material, variant):
        self.variant, usage = variant, material.usage
        terms, counts = variant.terms(usage)
        self.blocks = defaultdict(Counter)
        for sense, sentence in {
            *zip(material.marks.sense.tolist(), material.marks.sentence.tolist(), strict=True)
        }:
            rows = slice(*usage.bounds[sentence : sentence + 2])
            self.blocks[sense].update(terms[rows][counts[rows]].tolist())

    def cosines(self, batch):
        """For each target, the cosine of each of its senses."""
        terms, counts = self.variant.terms(batch.units)
        sentences, (rows, at, _, senses) = batch.units.sentence, batch.choices
        results = []
        for target, row in enumerate(rows):
            sentence = slice(*sentences.searchsorted([sentences[row], sentences[row] + 1]))
            blocks = [self.blocks[sense] for sense in senses[at[target] : at[target + 1]].tolist()]
            isf = {
                term: math.log(len(blocks) / n) for term, n in Counter(t for b in blocks for t in b).items()
            }
            context = weighted(Counter(terms[sentence][counts[sentence]].tolist()), isf)
            results.append([round(cosine(context, weighted(block, isf)), 9) for block in blocks])
        return results


def weighted(tf, isf):
    return {term: count * isf.get(term, 0) for term, count in tf.items()}


def cosine(left, right):
    lengths = math.hypot(*left.values()) * math.hypot(*right.values())
    return sum(value * right.get(term, 0) for term, value in left.items()) / lengths if lengths else 0.0

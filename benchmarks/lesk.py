"""Aliwy and Abbas's experiments: ten folds for each variant, and the compiled form against the direct one.

python benchmarks/lesk.py      about three minutes
"""

import sys
import time
from pathlib import Path

from kg import Settings
from kg.evaluation.answers import blocks_of, given_batch
from kg.evaluation.folds import cross_validate, dictionary_for
from kg.formats.rows import print_rows
from kg.sources.corpora import read_tagged
from kg.text.analyzer import Analyzer
from kg.wsd.compiling import compiled
from kg.wsd.material import analyse
from kg.wsd.scorers.lesk import LeskScorer, LeskVariant
from kg.wsd.tuning import Tuning

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from direct_lesk import DirectLesk

VARIANTS = {"without stop words": LeskVariant()} | {
    name.replace("_", " "): LeskVariant(**{name: True}) for name in LeskVariant._fields
}


def speed_ratio(dictionary, documents):
    """Both forms score the same held-out sentences, after training."""
    analyzer = Analyzer([dictionary.lexicon])
    held_out = max(len(documents) // 350, 1)
    material = analyse(dictionary, analyzer, documents[held_out:])
    batch = given_batch(dictionary.table, analyzer, list(blocks_of(documents[:held_out])))
    fast, direct = (
        LeskScorer(compiled(material)("lesk"), dictionary.table),
        DirectLesk(material, LeskVariant()),
    )
    fast.score(batch)
    times = []
    for score in fast.score, direct.cosines:
        began = time.process_time()
        score(batch)
        times.append(time.process_time() - began)
    return round(times[1] / times[0])


def main():
    settings, rows = Settings.from_env(), []
    for corpus in "semcor", "senseval":
        documents = list(read_tagged(corpus, None, settings))
        dictionary = dictionary_for(documents, settings, None)
        for name, variant in VARIANTS.items():
            *_, mean = cross_validate(dictionary, documents, 10, "lesk", Tuning(), lesk={"variant": variant})
            rows.append({"corpus": corpus, "variant": name, **mean})
        print(f"{corpus}: compiled is {speed_ratio(dictionary, documents):,} times as fast as direct")
    print_rows(rows)


if __name__ == "__main__":
    main()

"""CPU time of the text analyzer, beside NLTK's word tokeniser alone. About 40 seconds.

python benchmarks/text_speed.py
"""

import gc
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from more_itertools import chunked
from nltk.tokenize import NLTKWordTokenizer

from kg.settings import Settings
from kg.text.analyzer import Analyzer
from kg.text.blocks import split_text
from kg.text.lexicon import Headword, Lexicon
from kg.training import pos

START_UP = """
import sys, time, pathlib, numpy, kg.jit
from kg.jit import kernel
import kg.text.sentences
kg.text.sentences._gap(32)  # Numba sets itself up on the first call of any kernel.
began = time.process_time()
from kg.text.analyzer import Analyzer
from kg.text.lexicon import Lexicon
arrays = {path.stem: numpy.load(path, mmap_mode="r") for path in pathlib.Path(sys.argv[1]).iterdir()}
Analyzer([Lexicon(arrays, "en")]).analyze(["The dogs bark at cats."])
print(time.process_time() - began)
"""


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def per_word(name, work, texts):
    words = sum(len(text.split()) for text in texts)
    print(f"{name}: {1e6 * seconds(work) / words:.2f} us a word ({words:,} words)")


def main():
    senses, documents = pos.read_training_data(Settings.from_env())
    headwords = [Headword(w.form, s.pos, w.count, 1, w.inflections) for s in senses for w in s.words]
    sentences = [sentence for document in documents for sentence in document.sentences]
    texts = [sentence.text for sentence in sentences]
    glosses = [text for sense in senses for text in (sense.definition, *sense.examples)]
    whole = " ".join(texts)
    gc.freeze()
    print(f"Lexicon.build: {seconds(lambda: Lexicon.build(headwords)):.2f} s ({len(headwords):,} headwords)")
    lexicon = Lexicon.build(headwords)
    Analyzer([lexicon]).analyze(texts[:1])

    per_word("split_text", lambda: list(split_text([whole])), [whole])
    batches = list(chunked((text for _, text in split_text([whole])), 20))
    analyzer = Analyzer([lexicon])
    for state in ("every word new", "every word seen"):
        per_word(f"SemCor, 20 blocks a call, {state}", lambda: list(map(analyzer.analyze, batches)), [whole])
    per_word("WordNet's glosses, one call", lambda: Analyzer([lexicon]).analyze(glosses), glosses)
    per_word("SemCor's given tokens", lambda: Analyzer([lexicon]).given([sentences]), texts)
    per_word("NLTK's tokeniser", lambda: list(map(NLTKWordTokenizer().tokenize, texts[:4000])), texts[:4000])
    some = texts[:2000]
    for state, reader in (("seen", analyzer), ("mostly new", Analyzer([lexicon]))):
        each = seconds(lambda reader=reader: [reader.analyze([text]) for text in some]) / len(some)
        print(f"one sentence, words {state}: {1e6 * each:.0f} us")

    with tempfile.TemporaryDirectory() as folder:
        for name, array in lexicon.arrays.items():
            np.save(Path(folder, name), array)
        runs = [float(subprocess.check_output([sys.executable, "-c", START_UP, folder])) for _ in range(3)]
    print(f"import, load and first sentence: {1e3 * min(runs):.0f} ms")


if __name__ == "__main__":
    main()

"""CPU time of the encoder on one core, beside the six-layer MiniLM that it ships for glosses. About 30 s.

python benchmarks/neural_speed.py [MODEL-FOLDER]
"""

import sys
import time
from itertools import accumulate, islice

from more_itertools import chunked

from kg import sources
from kg.neural import folder
from kg.neural.encoder import Encoder, SenseText
from kg.neural.pieces import Vocabulary, windows
from kg.neural.session import Session
from kg.neural.tables import Table
from kg.settings import Settings


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def sense_text(sense):
    return SenseText(sense.pos, tuple(word.form for word in sense.words), sense.definition)


def block(sentences):
    offsets = list(accumulate((len(sentence.text) + 1 for sentence in sentences), initial=0))[:-1]
    marked = [(at, one, mark.token) for at, one in zip(offsets, sentences, strict=True) for mark in one.marks]
    starts = [at + one.starts[token] for at, one, token in marked]
    ends = [at + one.starts[token] + len(one.tokens[token]) for at, one, token in marked]
    return " ".join(sentence.text for sentence in sentences), starts, ends, offsets


def main(model=None):
    settings = Settings.from_env()
    documents = islice(sources.read("semcor", None, settings).entries, 0, 352, 40)
    blocks = [block(part) for document in documents for part in chunked(document.sentences, 15)]
    words = sum(len(text.split()) for text, *_ in blocks)
    senses = [sense for entry in sources.read("wordnet", None, settings).entries for sense in entry.senses]
    glosses = [sense_text(sense) for sense in senses]

    first = seconds(lambda: Encoder(model).targets("Dogs bark.", [0], [4], [0]))
    print(f"load and read one sentence  {first * 1000:8.0f} ms")
    encoder = Encoder(model)
    spent = seconds(lambda: [encoder.targets(*one) for one in blocks])
    print(f"words in context            {words / spent:8.0f}/s")

    vocabulary = Vocabulary(encoder.folder / folder.VOCABULARY)
    plain = Session(encoder.folder / folder.GLOSSES, vocabulary, Table(encoder.folder / folder.PIECES))

    def baseline():
        for text, _, _, offsets in blocks:
            pieces = vocabulary.split(text)
            for start, end in windows(len(pieces.ids), pieces.starts.searchsorted(offsets)):
                plain.run(pieces.ids[start:end], "sentence")

    print(f"  baseline: six plain layers{words / seconds(baseline):8.0f}/s")
    new = glosses[::100]
    print(
        f"new glosses                 {len(new) / seconds(lambda: encoder.senses(new, stored=False)):8.0f} /s"
    )
    known = [gloss for gloss, one in zip(glosses, senses, strict=True) if any(w.rank > 1 for w in one.words)]
    print(f"stored glosses              {len(known) / seconds(lambda: encoder.senses(known)):8.0f}/s")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""One ONNX graph, run on one sequence at a time.

Activations are quantised with a scale taken from the whole input, so a batch would let one text
change another's answer. ONNX Runtime gets no threads of its own, since they would not survive a fork.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from kg.neural.pieces import Vocabulary
from kg.neural.tables import Table
from kg.progress import track

# ONNX Runtime reports its use to its makers, unless told not to before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows ignores the variable

_LONGEST_GLOSS = 62
_CHUNK = 256


class Session:
    def __init__(self, path: Path, vocabulary: Vocabulary, pieces: Table) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it would keep a plan for every length
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._vocabulary, self._pieces = vocabulary, pieces
        self._widths = {output.name: output.shape[-1] for output in self._session.get_outputs()}

    def run(self, ids: np.ndarray, output: str) -> np.ndarray:
        return self._session.run([output], {"pieces": self._pieces[self._vocabulary.framed(ids)][None]})[0]

    def pooled(self, texts: Sequence[str], output: str, threads: int, rows: Sequence[int] = ()) -> np.ndarray:
        """For each text, the first row of `output`, or its own of `rows`. A long text is cut short."""
        vectors = np.empty((len(texts), self._widths[output]), np.float32)

        def encode(start: int) -> None:
            for n, text in enumerate(texts[start : start + _CHUNK], start):
                ids = self._vocabulary.split(text[: 16 * _LONGEST_GLOSS]).ids[:_LONGEST_GLOSS]
                vectors[n] = self.run(ids, output)[rows[n] if rows else 0]

        starts = range(0, len(texts), _CHUNK)
        if len(starts) <= 1:
            encode(0)
            return vectors
        pool = ThreadPoolExecutor(threads)
        try:
            list(track(pool.map(encode, starts), "Encoding glosses", len(starts)))
        finally:
            pool.shutdown(cancel_futures=True)  # Ctrl-C need not wait for the rest
        return vectors

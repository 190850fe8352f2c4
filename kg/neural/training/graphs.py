"""ONNX graphs for one sequence at a time, written with ONNX Runtime's fused 8-bit operators.

The input is `pieces` [1, length, width], the pieces' own vectors, so that both graphs share one table.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

EPSILON = 1e-12
# Processors without VNNI add pairs of products in 16 bits, which full 8-bit weights would overflow.
_WEIGHT_TOP = 63
_FUSED = "com.microsoft"


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def op(self, kind: str, *inputs: str | np.ndarray, outputs: int = 1, **attributes: Any) -> Any:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        results = [f"v{len(self._nodes)}.{n}" for n in range(outputs)]
        self._nodes.append(helper.make_node(kind, names, results, **attributes))
        return results[0] if outputs == 1 else results

    def _constant(self, value: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(value, f"c{len(self._constants)}"))
        return self._constants[-1].name

    def linear(self, x: str, name: str) -> str:
        weight, bias = self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias", "")
        scales = np.abs(weight).max(axis=1).clip(min=1e-12) / _WEIGHT_TOP
        values = np.rint(weight.T / scales).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, values, scales, "", bias, domain=_FUSED)

    def _add_norm(self, x: str, skip: str, name: str) -> str:
        # The fused SkipLayerNormalization is not vectorised, and would take a third of the time.
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self.op("LayerNormalization", self.op("Add", x, skip), weight, bias, epsilon=EPSILON)

    def transformer(self, layers: int, head_size: int) -> list[str]:
        """The states after the embedding and after each layer."""
        length = self.op("Shape", "pieces", start=1, end=2)
        positions = self.op("Slice", self._weights["positions"][None], np.array([0]), length, np.array([1]))
        states = [self._add_norm("pieces", positions, "norm")]
        for n in range(layers):
            x, name = states[-1], f"layers.{n}"
            projected = self.op("Split", self.linear(x, f"{name}.project"), outputs=3, axis=2, num_outputs=3)
            heads = self._weights[f"{name}.merge.weight"].shape[1] // head_size
            attended = self.op("MultiHeadAttention", *projected, num_heads=heads, domain=_FUSED)
            x = self._add_norm(self.linear(attended, f"{name}.merge"), x, f"{name}.merge_norm")
            wide = self.op("Gelu", self.linear(x, f"{name}.widen"), domain=_FUSED)
            states.append(self._add_norm(self.linear(wide, f"{name}.narrow"), x, f"{name}.narrow_norm"))
        return states

    def serialise(self, **results: str) -> bytes:
        self._nodes += [helper.make_node("Identity", [value], [name]) for name, value in results.items()]
        shape: list[int | str] = [1, "length", self._weights["positions"].shape[1]]
        inputs = [helper.make_tensor_value_info("pieces", TensorProto.FLOAT, shape)]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in results]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()


def gloss_graph(weights: Mapping[str, np.ndarray], layers: int, head_size: int) -> bytes:
    """Gives `sentence` [1, width], of unit length.

    With the weights of a `network.SenseNetwork` as well, it gives `senses`: a row for each part of speech.
    """
    graph = _Graph(weights)
    mean = graph.op("ReduceMean", graph.transformer(layers, head_size)[-1], np.array([1]), keepdims=0)
    sentence = graph.op("LpNormalization", mean)
    if "centre" not in weights:
        return graph.serialise(sentence=sentence)
    gloss = graph.op("Mul", graph.op("Sub", sentence, weights["centre"]), weights["gain"])
    hidden = graph.op("Relu", graph.op("Add", graph.linear(gloss, "gloss_in"), weights["pos"]))
    senses = graph.op("Add", graph.linear(gloss, "direct"), graph.linear(hidden, "gloss_out"))
    return graph.serialise(sentence=sentence, senses=graph.op("Mul", senses, weights["scale"]))


def context_graph(weights: Mapping[str, np.ndarray], taps: Sequence[int], head_size: int) -> bytes:
    """Gives `targets` [1, length, dimensions]."""
    graph = _Graph(weights)
    states = graph.transformer(max(taps), head_size)
    return graph.serialise(
        targets=graph.linear(graph.op("Concat", *(states[n] for n in taps), axis=2), "head")
    )

"""Thinning the transformer while it learns, so that it keeps its depth at half the cost.

A unit's worth is its Fisher information: the mean squared gradient of the loss with respect to a
factor on its output (Molchanov et al., 2019). Whatever is worth least for its running time goes first.
"""

import torch
from torch import Tensor, nn

from kg.neural.training.network import Layer, Transformer

# In ONNX Runtime each dimension of an attention head takes as long as this many feed-forward neurons.
_HEAD_COST = 3.6
_NEURONS_AT_ONCE = 32
_MEMORY = 0.99


class Pruner:
    def __init__(self, network: Transformer, optimiser: torch.optim.Optimizer) -> None:
        self._layers: list[Layer] = list(network.layers)  # type: ignore[arg-type]
        self._optimiser, self._size = optimiser, network.head_size
        self.heads = [torch.zeros(layer.merge.in_features // self._size) for layer in self._layers]
        self.neurons = [torch.zeros(layer.narrow.in_features) for layer in self._layers]
        self._full_cost = self._cost()

    def _cost(self) -> float:
        return sum(map(len, self.heads)) * self._size * _HEAD_COST + sum(map(len, self.neurons))

    @property
    def kept(self) -> float:
        """The share of the layers' running time that is left."""
        return self._cost() / self._full_cost

    def observe(self) -> None:
        """Take in the gradients of one step."""
        for layer, heads, neurons in zip(self._layers, self.heads, self.neurons, strict=True):
            heads.lerp_(_slopes(layer.merge).view(-1, self._size).sum(1) ** 2, 1 - _MEMORY)
            neurons.lerp_(_slopes(layer.narrow) ** 2, 1 - _MEMORY)

    def thin(self, share: float) -> None:
        """Remove units until `share` of the cost is left. Each layer keeps some of both kinds."""
        while self.kept > share:
            choices = [
                (float(worth.min()) / (self._size * _HEAD_COST), n, self._drop_head)
                for n, worth in enumerate(self.heads)
                if len(worth) > 1
            ] + [
                (float(worth.sort().values[:_NEURONS_AT_ONCE].mean()), n, self._drop_neurons)
                for n, worth in enumerate(self.neurons)
                if len(worth) > _NEURONS_AT_ONCE
            ]
            if not choices:
                return
            _, n, drop = min(choices, key=lambda choice: choice[:2])
            drop(n)

    def _drop_head(self, n: int) -> None:
        staying = torch.arange(len(self.heads[n])) != self.heads[n].argmin()
        self.heads[n] = self.heads[n][staying]
        columns = staying.repeat_interleave(self._size)
        self._cut(self._layers[n].project, columns.repeat(3), self._layers[n].merge, columns)

    def _drop_neurons(self, n: int) -> None:
        staying = self.neurons[n].argsort(stable=True).argsort() >= _NEURONS_AT_ONCE
        self.neurons[n] = self.neurons[n][staying]
        self._cut(self._layers[n].widen, staying, self._layers[n].narrow, staying)

    def _cut(self, first: nn.Linear, rows: Tensor, second: nn.Linear, columns: Tensor) -> None:
        for parameter, index in (first.weight, rows), (first.bias, rows), (second.weight, (..., columns)):
            parameter.grad, parameter.data = None, parameter.data[index].contiguous()
            state = self._optimiser.state[parameter]
            for moment in "exp_avg", "exp_avg_sq":
                state[moment] = state[moment][index].contiguous()


def _slopes(linear: nn.Linear) -> Tensor:
    """The gradient with respect to a factor on each input, which follows from that of the weights."""
    return (linear.weight.data * linear.weight.grad).sum(0).cpu()  # type: ignore[operator]

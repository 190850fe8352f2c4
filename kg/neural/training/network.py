"""The two trained parts: a transformer for words in context, and a network for senses."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from kg.neural.training.graphs import EPSILON
from kg.neural.training.inventory import Inventory
from kg.neural.training.pretrained import Pretrained
from kg.records import POS_LETTERS

Dropout = Callable[[Tensor], Tensor]
_HIDDEN = 512


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, head_size: int) -> None:
        super().__init__()
        self.head_size = head_size
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.merge_norm, self.narrow_norm = nn.LayerNorm(width, EPSILON), nn.LayerNorm(width, EPSILON)

    def forward(self, x: Tensor, groups: list[tuple[int, int]], drop: Dropout) -> Tensor:
        attended = []
        parts = self.project(x).float().split([sequences * length for sequences, length in groups])
        # In bfloat16 a kernel is compiled and kept for every length, which is slower and takes gigabytes.
        with torch.autocast(x.device.type, enabled=False):
            for part, (sequences, length) in zip(parts, groups, strict=True):
                inputs = part.view(sequences, length, 3, -1, self.head_size).permute(2, 0, 3, 1, 4)
                mixed = functional.scaled_dot_product_attention(*inputs)
                attended.append(mixed.transpose(1, 2).reshape(sequences * length, -1))
        x = self.merge_norm(x + drop(self.merge(torch.cat(attended))))
        return self.narrow_norm(x + drop(self.narrow(functional.gelu(self.widen(x)))))


class Transformer(nn.Module):
    """BERT over sequences laid end to end. A linear `head` reads the layers named in `taps`."""

    def __init__(self, base: Pretrained, axes: Tensor) -> None:
        super().__init__()
        inner, width = base.weights["layers.0.widen.weight"].shape
        self.head_size = base.head_size
        self.taps = sorted({math.ceil(base.layers * share) for share in (0.5, 0.75, 1)})
        self.positions = nn.Parameter(torch.empty(base.weights["positions"].shape))
        self.norm = nn.LayerNorm(width, EPSILON)
        self.layers = nn.ModuleList(Layer(width, inner, base.head_size) for _ in range(base.layers))
        self.load_state_dict({name: torch.tensor(value) for name, value in base.weights.items()})
        self.head = nn.Linear(width * len(self.taps), len(axes))
        self.head.weight.data = axes.repeat(1, len(self.taps)) / len(self.taps)

    def forward(
        self, pieces: Tensor, positions: Tensor, groups: list[tuple[int, int]], pooling: Tensor, drop: Dropout
    ) -> Tensor:
        states = [drop(self.norm(pieces + functional.embedding(positions, self.positions)))]
        for layer in self.layers:
            states.append(layer(states[-1], groups, drop))
        return self.head(drop(pooling @ torch.cat([states[n] for n in self.taps], dim=1)))


class SenseNetwork(nn.Module):
    """A sense's vector from its gloss alone, which serves any dictionary, and what the graph adds to it."""

    def __init__(self, axes: Tensor) -> None:
        super().__init__()
        dimensions, width = axes.shape
        self.direct = nn.Linear(width, dimensions, bias=False)
        self.direct.weight.data = axes.clone()
        self.gloss_in, self.gloss_out = nn.Linear(width, _HIDDEN), nn.Linear(_HIDDEN, dimensions, bias=False)
        self.pos = nn.Parameter(torch.zeros(len(POS_LETTERS), _HIDDEN))
        self.graph_in, self.graph_out = (
            nn.Linear(4 * width, _HIDDEN),
            nn.Linear(_HIDDEN, dimensions, bias=False),
        )
        self.scale = dimensions**-0.5

    def forward(self, gloss: Tensor, pos: Tensor, relatives: Tensor, drop: Dropout) -> tuple[Tensor, Tensor]:
        gloss = drop(gloss)
        hidden = self.gloss_in(gloss) + functional.embedding(pos, self.pos)
        alone = self.direct(gloss) + self.gloss_out(drop(hidden.relu()))
        added = self.graph_out(drop((hidden + self.graph_in(drop(relatives))).relu()))
        return alone * self.scale, added * self.scale


class SenseInputs:
    """What the sense network reads, fixed before training. `axes` are the glosses' principal directions."""

    def __init__(self, inventory: Inventory, unit_vectors: np.ndarray, dimensions: int) -> None:
        self.centre, self.gain = unit_vectors.mean(axis=0), unit_vectors.shape[1] ** 0.5
        glosses = (unit_vectors - self.centre) * self.gain
        self.axes = torch.tensor(np.linalg.eigh(glosses.T @ glosses)[1].T[::-1][:dimensions].copy())
        self.glosses, self.relatives = torch.tensor(glosses), torch.tensor(inventory.neighbourhoods(glosses))
        self.pos = torch.tensor([POS_LETTERS.index(sense.pos) for sense in inventory.senses])

    def __getitem__(self, senses: np.ndarray) -> tuple[Tensor, Tensor, Tensor]:
        rows = torch.from_numpy(senses)
        return self.glosses.index_select(0, rows), self.pos[rows], self.relatives.index_select(0, rows)


class Offsets:
    """Learned vectors that related senses share. Few are touched in a step, so Adagrad goes row by row."""

    def __init__(self, inventory: Inventory, dimensions: int) -> None:
        self._sharing = inventory.sharing()
        self.vectors = np.zeros((self._sharing.shape[1], dimensions), np.float32)
        self.squares = np.ones(len(self.vectors), np.float32)

    def __getitem__(self, senses: np.ndarray) -> np.ndarray:
        return self._sharing[senses] @ self.vectors

    def update(self, senses: np.ndarray, gradient: np.ndarray, rate: float) -> None:
        shares = self._sharing[senses]
        rows = np.unique(shares.indices)
        gradient = shares[:, rows].T.tocsr() @ gradient
        self.squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        gradient *= (rate / np.sqrt(self.squares[rows]))[:, None]
        self.vectors[rows] -= gradient

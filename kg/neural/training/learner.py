"""The loss, and one step of learning."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kg.neural.tables import Table
from kg.neural.training.batches import Batch
from kg.neural.training.inventory import Inventory
from kg.neural.training.network import Dropout, Offsets, SenseInputs, SenseNetwork, Transformer
from kg.neural.training.pretrained import Pretrained
from kg.neural.training.pruning import Pruner
from kg.neural.training.recipe import Recipe

_NOISE = 1 << 23


class _Gradient(NamedTuple):
    loss: float
    of_parameters: tuple[Tensor, ...]
    of_offsets: np.ndarray


class Learner:
    def __init__(
        self, recipe: Recipe, base: Pretrained, pieces: Table, inventory: Inventory, glosses: np.ndarray
    ) -> None:
        torch.manual_seed(recipe.seed)
        self._recipe, self._pieces = recipe, pieces
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._half = _has_bfloat16(self._device)
        self._dtype = torch.bfloat16 if self._half else torch.float32
        self.inputs = SenseInputs(inventory, glosses, recipe.dimensions)
        self.context = Transformer(base, self.inputs.axes).to(self._device)
        self.senses = SenseNetwork(self.inputs.axes).to(self._device)
        self.offsets = Offsets(inventory, len(self.inputs.axes))
        # Drawing dropout masks would take a fifth of the time, so they are slices of one long draw.
        kept = 1 - recipe.dropout
        self._noise = ((torch.rand(_NOISE) < kept) / kept).to(self._device, self._dtype)

        blocks = [[self.context.positions, *self.context.norm.parameters()]]
        blocks += [list(layer.parameters()) for layer in self.context.layers]
        groups = [
            {"params": block, "peak": recipe.rate * recipe.layer_decay**depth}
            for depth, block in enumerate(reversed(blocks))
        ]
        heads = [*self.context.head.parameters(), *self.senses.parameters()]
        groups.append({"params": heads, "peak": recipe.head_rate, "weight_decay": 0.1})
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
        self.pruner = Pruner(self.context, self._optimiser)
        self._parameters = [one for group in self._optimiser.param_groups for one in group["params"]]

    def step(self, batches: Sequence[Batch], seed: Sequence[int], pace: float, pool: Executor) -> float:
        """Learn from the batches, one to a thread, at `pace` times the peak rates. Returns the mean loss."""
        rngs = np.random.default_rng(seed).spawn(len(batches))
        gradients = list(pool.map(self._gradient, batches, rngs))
        for parameter, first, *others in zip(
            self._parameters, *(g.of_parameters for g in gradients), strict=True
        ):
            parameter.grad = first
            for other in others:
                first += other
        if self.pruner.kept > self._recipe.keep:
            self.pruner.observe()
        norm = torch.nn.utils.get_total_norm([parameter.grad for parameter in self._parameters])
        # The fused optimiser divides by this as it goes, which clips the norm without another pass.
        self._optimiser.grad_scale = norm.clamp(min=1e-6)  # type: ignore[attr-defined]
        for group in self._optimiser.param_groups:
            group["lr"] = group["peak"] * pace
        senses = np.concatenate([batch.senses for batch in batches])
        of_offsets = np.concatenate([gradient.of_offsets for gradient in gradients])
        updating = pool.submit(self.offsets.update, senses, of_offsets, self._recipe.offset_rate * pace**0.5)
        self._optimiser.step()
        updating.result()
        return sum(gradient.loss for gradient in gradients) / sum(len(batch.right) for batch in batches)

    def _gradient(self, batch: Batch, rng: np.random.Generator) -> _Gradient:
        def drop(x: Tensor) -> Tensor:
            noise = self._noise.repeat(x.numel() // _NOISE + 1) if x.numel() >= _NOISE else self._noise
            start = rng.integers(len(noise) - x.numel())
            return x * noise[start : start + x.numel()].view(x.shape)

        recipe = self._recipe
        offsets = self._tensor(self.offsets[batch.senses]).requires_grad_()
        targets = self._targets(batch, drop)
        alone, added = self._senses(batch.senses, drop)
        whole = alone + added + offsets
        # A user's new sense competes with trained ones, so the two kinds of vector must be comparable.
        blend = torch.where(self._tensor(rng.random((len(whole), 1)) < 0.8), alone, whole.detach())
        options, right = self._tensor(batch.options), self._tensor(batch.right)
        prior = self._tensor(batch.prior) * recipe.prior_weight

        def among_candidates(scores: Tensor) -> Tensor:
            logs = (scores.gather(1, options) + prior).log_softmax(1)
            return -logs.masked_fill(~right, -torch.inf).logsumexp(1).sum()

        scores = targets @ whole.T
        loss = among_candidates(scores)
        first_right = options.gather(1, right.byte().argmax(1, keepdim=True))[:, 0]
        among_all = functional.cross_entropy(scores, first_right, reduction="sum")
        total = (
            loss + recipe.gloss_weight * among_candidates(targets @ blend.T) + recipe.batch_weight * among_all
        )
        *of_parameters, of_offsets = torch.autograd.grad(total, [*self._parameters, offsets])
        return _Gradient(loss.item(), tuple(of_parameters), of_offsets.cpu().numpy())

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def _targets(self, batch: Batch, drop: Dropout) -> Tensor:
        pieces, positions, pooling = map(
            self._tensor, (self._pieces[batch.ids], batch.positions, batch.pooling)
        )
        with torch.autocast(self._device.type, torch.bfloat16, self._half):
            pooling = functional.pad(pooling, (0, 0, 0, -len(pooling) % 32))
            return self.context(pieces, positions, batch.groups, pooling, drop)[: len(batch.right)].float()

    def _senses(self, senses: np.ndarray, drop: Dropout) -> tuple[Tensor, Tensor]:
        gloss, pos, relatives = (
            x.to(self._device) for x in self.inputs[np.pad(senses, (0, -len(senses) % 64))]
        )
        with torch.autocast(self._device.type, torch.bfloat16, self._half):
            alone, added = self.senses(gloss.to(self._dtype), pos, relatives.to(self._dtype), drop)
        return alone[: len(senses)].float(), added[: len(senses)].float()

    @torch.no_grad()
    def target_vectors(self, batch: Batch) -> np.ndarray:
        return self._targets(batch, torch.nn.Identity()).cpu().numpy()

    @torch.no_grad()
    def sense_vectors(self, senses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From the gloss alone, and whole."""
        alone, added = (part.cpu().numpy() for part in self._senses(senses, torch.nn.Identity()))
        return alone, alone + added + self.offsets[senses]

    def state(self) -> dict[str, Any]:
        return {
            "context": self.context.state_dict(),
            "senses": self.senses.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "worth": (self.pruner.heads, self.pruner.neurons),
            "offsets": torch.from_numpy(self.offsets.vectors),
            "squares": torch.from_numpy(self.offsets.squares),
        }

    def restore(self, state: dict[str, Any]) -> None:
        for name, parameter in self.context.named_parameters():  # pruning has changed their shapes
            parameter.data = state["context"][name].to(self._device)
        self.pruner.heads, self.pruner.neurons = state["worth"]
        self.senses.load_state_dict(state["senses"])
        self._optimiser.load_state_dict(state["optimiser"])
        self.offsets.vectors, self.offsets.squares = state["offsets"].numpy(), state["squares"].numpy()


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    return torch.cpu._is_avx512_bf16_supported()

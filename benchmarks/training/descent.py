"""Gradient descent for a set time: Adam, in the eigenbasis of each matrix's past gradients."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from wavecred.bayes.network.passes import Shape

_RATE, _DECAY = 1.6e-3, 0.02
_MOMENTUM, _MEMORY = 0.95, 0.99
_FIRST_SIZES = {"offset": 0, "out": 0.03, "back": 0.3, "gates": 0.3}
_REFRESH = 25  # steps between eigendecompositions
_AVERAGED = 0.2  # the share of the steps so far, since weights some way apart differ much by chance
_REPORT = 60  # seconds between reports and checkpoints


def initial_weights(
    shape: Shape, rng: np.random.Generator, checkpoint: Path | None = None
) -> dict[str, Tensor]:
    """Load weights, or draw some that keep the states' size, with outputs near zero."""
    if checkpoint:
        return {k: torch.tensor(v, requires_grad=True) for k, v in np.load(checkpoint).items()}
    weights = {}
    for name, (rows, columns) in shape.weights().items():
        size = _FIRST_SIZES.get(name.rpartition("_")[2], 0.7)
        values = rng.standard_normal((rows, columns)) * size / np.sqrt(rows)
        if name.endswith("gates_offset"):
            values[:, columns // 2 :] = 1  # so that each product starts near its first factor
        weights[name] = torch.tensor(values, dtype=torch.float32, requires_grad=True)
    return weights


@dataclass(frozen=True)
class Clock:
    """The processor time that a stage's workers may use in all, and what each has `spent`."""

    seconds: float
    spent: Tensor
    worker: int
    start: float = field(default_factory=time.process_time)

    def left(self) -> float:
        """Return the share of the time that is left."""
        self.spent[self.worker] = time.process_time() - self.start
        return max(1 - float(self.spent.sum()) / self.seconds, 0)


class _Matrices:
    """The optimiser's state for all the matrices of one shape."""

    def __init__(self, weights: list[Tensor]) -> None:
        self.weights = weights
        self.mean = torch.zeros(len(weights), *weights[0].shape)
        self.square = torch.zeros_like(self.mean)
        self.products = [torch.zeros(len(weights), size, size) for size in weights[0].shape]
        self.bases = [torch.eye(size).repeat(len(weights), 1, 1) for size in weights[0].shape]

    def step(self, count: int, rate: float, shrink: float) -> None:
        gradient = shrink * torch.stack(
            [torch.zeros_like(w) if w.grad is None else w.grad for w in self.weights]
        )
        left, right = self.bases
        self.mean.lerp_(gradient, 1 - _MOMENTUM)
        self.square.lerp_((left.mT @ gradient @ right) ** 2, 1 - _MEMORY)
        size = (self.square / (1 - _MEMORY**count)).sqrt_() + 1e-9
        update = left @ (left.mT @ self.mean @ right / size).clamp_(-2, 2) @ right.mT
        for weight, change in zip(self.weights, update, strict=True):
            weight.mul_(1 - rate * _DECAY).sub_(change, alpha=rate)
        self.products[0].lerp_(gradient @ gradient.mT, 1 - _MEMORY)
        self.products[1].lerp_(gradient.mT @ gradient, 1 - _MEMORY)
        if count % _REFRESH == 5:
            new = [_eigenvectors(product) for product in self.products]
            self.square = (new[0].mT @ left) ** 2 @ self.square @ (right.mT @ new[1]) ** 2
            self.bases = new


def _eigenvectors(products: Tensor) -> Tensor:
    return torch.linalg.eigh(products.double() + 1e-20 * torch.eye(products.shape[1]))[1].float()


def descend(
    weights: dict[str, Tensor],
    loss: Callable[[Any], tuple[Tensor, dict[str, float]]],
    batches: Iterator[tuple[Any, float]],
    clock: Clock,
    out: Path | None,
) -> None:
    """Train until the clock runs out, and save a running mean of the weights to `out`, if given.

    Several processes may do this at once on weights in shared memory. None waits for another.
    """
    shapes = {weight.shape for weight in weights.values()}
    groups = [_Matrices([w for w in weights.values() if w.shape == shape]) for shape in shapes]
    averaged = {name: weight.detach().clone() for name, weight in weights.items()}
    reported, records, usual_norm = time.process_time(), [], 10.0
    for count, (batch, importance) in enumerate(batches, 1):
        value, record = loss(batch)
        for weight in weights.values():
            weight.grad = None
        value.backward()
        gradients = [weight.grad for weight in weights.values() if weight.grad is not None]
        norm, left = importance * float(torch.nn.utils.get_total_norm(gradients)), clock.left()
        if np.isfinite(norm):
            rate = _RATE * min(count / 200, 1) * (0.01 + left)
            with torch.no_grad():
                for group in groups:
                    group.step(count, rate, importance * min(2 * usual_norm / norm, 1))
            if out and count % 10 == 0:
                share = 10 / (10 + _AVERAGED * (count - 10))
                for name, weight in weights.items():
                    averaged[name].lerp_(weight.detach(), share)
            usual_norm += 0.02 * (min(norm, 3 * usual_norm) - usual_norm)
            records.append(record)
        if out and (not left or time.process_time() > reported + _REPORT):
            means = [f"{key} {np.mean([r[key] for r in records]):.3f}" for key in record]
            print(f"done {1 - left:.3f}, step {count}:", ", ".join(means), flush=True)
            draft = out.with_suffix(".draft.npz")
            np.savez(draft, **{name: weight.numpy() for name, weight in averaged.items()})
            draft.replace(out)
            reported, records = time.process_time(), []
        if not left:
            return

"""The networks' array operations in PyTorch, which keeps their gradients."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from wavecred.bayes.network.backend import CEILING, Backend
from wavecred.wavelets.arrays import Array, Indices


class _LinearMap(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, function: Any, transpose: Any, *arguments: Tensor) -> Tensor:
        context.transpose = transpose
        return torch.from_numpy(function([argument.detach().numpy() for argument in arguments]))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *map(torch.from_numpy, context.transpose(gradient.numpy()))


class Torch(Backend):
    xp = torch

    def constant(self, values: Array) -> Tensor:
        return torch.from_numpy(np.require(values, np.float32, ["C", "W"]))

    def rectified(self, values: Tensor) -> Tensor:
        return torch.nn.functional.hardtanh(values, 0, CEILING)

    def product_of_halves(self, values: Tensor) -> Tensor:
        return torch.mul(*values.chunk(2, dim=2))

    def node_mean(self, values: Tensor) -> Tensor:
        return values.mean(1, keepdim=True)

    def joined(self, blocks: Iterator[Tensor], size: int, spare: Tensor | None) -> Tensor:
        return torch.cat(list(blocks), 1)

    def nodes_at(self, values: Tensor, places: Indices) -> Tensor:
        return values.index_select(1, torch.from_numpy(places.clip(0, values.shape[1] - 1)))

    def windows(self, values: Tensor, width: int) -> Tensor:
        return values.unfold(1, width, 1).movedim(-1, 2).flatten(2)

    def linear_map(
        self,
        forward: Callable[[list[Array]], Array],
        transpose: Callable[[Array], list[Array]],
        arguments: list[Tensor],
    ) -> Tensor:
        return _LinearMap.apply(forward, transpose, *arguments)


TORCH = Torch()

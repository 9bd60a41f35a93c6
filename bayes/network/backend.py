"""The few array operations that the networks need, so that one forward pass also trains."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, reduce
from importlib.resources import files
from itertools import chain, pairwise
from typing import Any

import numpy as np

from wavecred.wavelets.arrays import Array, Indices

type Tensor = Any  # a numpy array, or a training library's
type Weights = Mapping[str, Tensor]
CEILING = 8  # bounded states cannot grow from level to level, however deep the tree
_FLOOR, _CEILING = np.float32(0), np.float32(CEILING)


class Backend:
    """Runs on numpy. The training script overrides each method to keep gradients."""

    xp: Any = np  # for the functions that numpy and PyTorch name alike

    def constant(self, values: Array) -> Tensor:
        return np.asarray(values, dtype=np.float32)

    def affine(self, values: Tensor, matrix: Tensor, offset: Tensor) -> Tensor:
        product = values @ matrix
        product += offset
        return product

    def rectified(self, values: Tensor) -> Tensor:
        """Clip to the range of a state, in place if that is allowed."""
        return values.clip(_FLOOR, _CEILING, out=values)

    def product_of_halves(self, values: Tensor) -> Tensor:
        """Multiply the channels' two halves. One flat product is quicker, though half is waste."""
        half, flat, products = values.shape[2] // 2, values.ravel(), np.empty(values.size, "f")
        np.multiply(flat[:-half], flat[half:], out=products[:-half])
        return products.reshape(values.shape)[..., :half]

    def node_mean(self, values: Tensor) -> Tensor:
        """Average (batch, nodes, channels) over the nodes, and keep that axis."""
        return np.full((1, values.shape[1]), 1 / values.shape[1], np.float32) @ values

    def joined(self, blocks: Iterator[Tensor], size: int, spare: Tensor) -> Tensor:
        """Concatenate blocks of nodes, without holding them all; over `spare`, unless it is None.

        A block is stored only once the next is made, since that may read `spare` beside it.
        """
        first, start = next(blocks), 0
        whole = np.empty((len(first), size, first.shape[2]), "f") if spare is None else spare
        for block, _ in pairwise(chain([first], blocks, [first])):
            whole[:, start : (start := start + block.shape[1])] = block
        return whole

    def largest(self, values: Tensor, parts: int) -> Tensor:
        """Cut the channels into equal parts, and return the largest of them at each place."""
        width = values.shape[2] // parts
        return reduce(
            self.xp.maximum, (values[..., i * width :][..., :width] for i in range(parts))
        )

    def nodes_at(self, values: Tensor, places: Indices) -> Tensor:
        """Pick nodes; a place past an end stands for that end."""
        return values.take(places, axis=1, mode="clip")

    def windows(self, values: Tensor, width: int) -> Tensor:
        """Turn (batch, n, ...) into (batch, n - width + 1, width * ...): each run, flattened."""
        values = np.ascontiguousarray(values)
        shape = len(values), values.shape[1] - width + 1, values[0, 0].size * width
        strides = values[0].nbytes, values[0, 0].nbytes, values.itemsize
        return np.ndarray(shape, values.dtype, values, 0, strides).copy()

    def linear_map(
        self,
        forward: Callable[[list[Array]], Array],
        transpose: Callable[[Array], list[Array]],
        arguments: list[Tensor],
    ) -> Tensor:
        """Apply a linear function of numpy arrays, whose transpose gives its gradient."""
        return forward(arguments)


NUMPY = Backend()


@cache
def fitted(name: str) -> dict[str, Array]:
    """Return the fitted numbers that ship with the package."""
    with files(__package__).joinpath(f"{name}.npz").open("rb") as file, np.load(file) as arrays:
        return dict(arrays)

"""The wavelet tree as the networks see it: tiers of nodes, each with eight coefficients a wavelet.

Tier 0 joins the two finest levels, and has a node for every four points. Each further tier is one
level. Node i lies i scales from the start of the data, and the nodes beyond the end, which belong
to the mirror images, follow those over the data. Arrays are (batch, nodes, channels).
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

import numpy as np

from wavecred.bayes.network.backend import Backend, Tensor
from wavecred.wavelets.arrays import Array, Indices
from wavecred.wavelets.frame import SHIFTS, frame

POINTS_PER_NODE = 4
_LEAD = 2  # the first node's points before the data
# Quadratic and cubic B-splines, from a node and its neighbours to its points and to its children.
_OFFSETS = (np.arange(POINTS_PER_NODE) - 1.5) / POINTS_PER_NODE
_SPLINES = {
    POINTS_PER_NODE: [(0.5 - _OFFSETS) ** 2 / 2, 0.75 - _OFFSETS**2, (0.5 + _OFFSETS) ** 2 / 2],
    2: [[0.125, 0], [0.75, 0.5], [0.125, 0.5]],
}


class Tiers:
    """The tree over curves of `points` samples; get one from `tiers`."""

    def __init__(self, points: int) -> None:
        self.points, self.frame = points, frame(points)
        self.sizes, self.edges, self._images = [], [], []
        size = -(-(points + _LEAD) // POINTS_PER_NODE)
        for scale in self.frame.scales[1:-1]:
            columns, end = self.frame.period // scale, points / scale
            size = min(size, columns)
            distances = np.stack([np.arange(size), end - np.arange(size)], axis=1)
            beyond = np.arange(size, columns)
            image = np.where(beyond - end < columns - beyond, 2 * end - beyond, columns - beyond)
            self.sizes.append(size)
            self.edges.append((2 / (1 + (distances + 1) ** 2 / 2)).astype(np.float32))
            self._images.append(image.round().astype(int).clip(0, size - 1))
            size = size // 2 + 1
        self._reach = [self.frame.reach(level) for level in range(self.frame.depth + 1)]

    def empty(self, batch: int, wavelets: int) -> list[Array]:
        """Return room for the coefficients of several wavelets, mirror images included."""
        columns = [self.frame.period // scale for scale in self.frame.scales[1:-1]]
        return [np.empty((batch, count, wavelets * SHIFTS), np.float32) for count in columns]

    def pack(self, levels: Iterable[Array], into: list[Array], place: int = 0) -> list[Array]:
        """Copy one wavelet's details to its `place` among the channels."""
        for level, details in zip(range(self.frame.depth), levels, strict=False):
            by_column = details.swapaxes(1, 2)
            tier = into[max(level - 1, 0)][..., _channels(level, place)]
            by_column = by_column.reshape(tier.shape)
            tier[:, 1:], tier[:, 0] = by_column[:, :-1], by_column[:, -1]
        return into

    def unpack(self, packed: list[Array], place: int) -> Iterator[Array]:
        """Undo `pack` for `Frame.synthesise`, with zero for the scaling coefficients.

        The levels are doubles, on which PyWavelets is faster.
        """
        for level in reversed(range(self.frame.depth)):
            tier = packed[max(level - 1, 0)][..., _channels(level, place)]
            by_column = tier.reshape(len(tier), -1, min(2 << level, SHIFTS)).swapaxes(1, 2)
            first = by_column.shape[2] // tier.shape[1]
            details = np.empty(by_column.shape)
            details[..., :-first] = by_column[..., first:]
            details[..., -first:] = by_column[..., :first]
            if level == self.frame.depth - 1:
                yield np.zeros(details.shape)
            yield details

    def by_node(self, values: list[Array]) -> Array:
        """Group arrays (batch, points) into channels of tier 0."""
        grouped = np.empty((len(values[0]), POINTS_PER_NODE * self.sizes[0], len(values)), "f")
        for channel, given in enumerate(values):
            grouped[:, _LEAD : _LEAD + self.points, channel] = given
        grouped[:, :_LEAD] = grouped[:, _LEAD : _LEAD + 1]
        grouped[:, _LEAD + self.points :] = grouped[:, _LEAD + self.points - 1, None]
        return grouped.reshape(len(grouped), self.sizes[0], -1)

    def by_point(self, values: Tensor) -> Tensor:
        """Spread the channels of tier 0 over each node's points: (batch, points, channels / 4)."""
        spread = values.reshape(len(values), POINTS_PER_NODE * self.sizes[0], -1)
        return spread[:, _LEAD : _LEAD + self.points]

    def smoothly_by_point(self, values: Tensor, on: Backend) -> Tensor:
        """Interpolate the channels of tier 0 to the points."""
        return self.by_point(neighbours(values, on) @ _spline(POINTS_PER_NODE, values, on))

    def smoothly_down(self, parents: Tensor, tier: int, on: Backend) -> Tensor:
        """Interpolate channels to `tier` from the one above."""
        children = neighbours(parents, on) @ _spline(2, parents, on)
        return children.reshape(len(parents), -1, parents.shape[2])[:, : self.sizes[tier]]

    def mean_up(self, children: Tensor, tier: int, on: Backend) -> Tensor:
        """Average channels into `tier` from the one below."""
        both, channels = siblings(children, slice(0, self.sizes[tier]), on), children.shape[2]
        return (both[..., :channels] + both[..., channels:]) / 2

    def with_images(self, values: Tensor, tier: int, on: Backend) -> Tensor:
        """Extend a tier's nodes over the mirror images."""
        return on.xp.concatenate([values, values[:, self._images[tier]]], axis=1)

    def covariances(self, variances: list[Tensor], kernels: list[Tensor], on: Backend) -> Tensor:
        """Spread each level's variances (batch, columns) over the points; see `Frame.kernels`."""
        total = 0
        for level, reach, kernel in zip(variances, self._reach, kernels, strict=True):
            runs = on.windows(level[:, reach], len(kernel))
            total += (runs @ kernel).reshape(len(runs), -1)[:, : self.points]
        return total


def neighbours(values: Tensor, on: Backend) -> Tensor:
    """Give each node the channels of its left neighbour, its own and its right neighbour's."""
    batch, nodes, _ = values.shape
    return on.nodes_at(values, _neighbours(nodes)).reshape(batch, nodes, -1)


def siblings(children: Tensor, rows: slice, on: Backend) -> Tensor:
    """Give some nodes the channels of their two children."""
    first, count = 2 * rows.start - 1, rows.stop - rows.start
    own = children[:, max(first, 0) : first + 2 * count]
    if own.shape[1] < 2 * count:
        own = on.nodes_at(children, np.arange(first, first + 2 * count))
    return own.reshape(len(own), count, -1)


@lru_cache(maxsize=8)
def tiers(points: int) -> Tiers:
    """Return the tree for a length, from a small cache."""
    return Tiers(points)


@lru_cache(maxsize=32)
def _neighbours(nodes: int) -> Indices:
    return (np.arange(nodes)[:, None] + [-1, 0, 1]).ravel()


def _channels(level: int, place: int) -> slice:
    start = place * SHIFTS + (SHIFTS // 2 if level == 1 else 0)
    return slice(start, start + (SHIFTS // 2 if level < 2 else SHIFTS))


def _spline(parts: int, values: Tensor, on: Backend) -> Tensor:
    return on.constant(_spline_matrix(parts, values.shape[2]))


@cache
def _spline_matrix(parts: int, channels: int) -> Array:
    return np.kron(np.asarray(_SPLINES[parts], float), np.eye(channels)).astype(np.float32)

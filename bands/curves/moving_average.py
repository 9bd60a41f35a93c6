"""A confidence band for a curve's moving average, which assumes nothing about the curve."""

from dataclasses import dataclass

import numpy as np

from wavecred.bands.critical.scan import correlations_of, scan_threshold
from wavecred.bands.curves.local_means import LocalMeans, RangeSums
from wavecred.wavelets.arrays import Array, Indices

_LONGEST_CELL = 1.1  # usual steps, which takes in the longest month


@dataclass(frozen=True, eq=False)
class Windows:
    """The stretches `start` to `stop` of a row of cells, where sample i has that from i to i + 1.

    A sample counts by the share of its cell that is inside. `used` lists the centres whose window
    holds any; the others have no stretch.
    """

    start: Array
    stop: Array
    used: Indices
    weights: Array

    @staticmethod
    def around(centres: Array, samples: Array, width: float, weights: Array) -> Windows:
        """Return windows of the full width: one that would pass an end is moved inwards.

        So a cycle that is as long as the window averages to nothing in all of them.
        """
        steps = np.diff(samples)
        halves = np.pad(np.minimum(steps, _LONGEST_CELL * np.median(steps)), 1, "edge") / 2
        edges = np.column_stack([samples - halves[:-1], samples + halves[1:]]).ravel()
        edges = np.maximum.accumulate(edges)
        width = max(width, 1e-4 * float(steps.min()))
        low = (centres - width / 2).clip(max=edges[-1] - width).clip(min=edges[0])
        cells = (np.arange(edges.size) + 1) // 2
        # Rounding must not give a window a sliver of the next cell.
        start, stop = np.interp([low, low + width], edges, cells).round(9)
        used = np.flatnonzero(stop > start)
        return Windows(start[used], stop[used], used, weights)

    def average(self, values: Array) -> Array:
        """Return the weighted mean of the samples' `values` in each window."""
        centre, ends = values.min(), (self.start, self.stop)
        total = _shared_sums(self.weights, ends)
        return np.asarray(centre + _shared_sums(self.weights * (values - centre), ends) / total)


def moving_average_band(
    means: LocalMeans, sd: Array, windows: Windows, dof: float, level: float
) -> tuple[Array, float]:
    """Return the sd of each window's average, and the critical value for all at once.

    `sd` is that of each sample. The variances are exact where those of `means` are.
    """
    unit, start, stop = np.median(sd), windows.start, windows.stop
    squares = (windows.weights * sd / unit) ** 2
    each, earlier, later = (start, stop), (start[:-1], stop[:-1]), (start[1:], stop[1:])
    variance = _shared_sums(squares, each, each)
    if means.is_white:
        own, shared = variance, _shared_sums(squares, earlier, later)
    else:
        own, shared = _stationary(means, each, each), _stationary(means, earlier, later)
        variance = variance * own / _shared_sums(np.ones(sd.size), each, each)
    correlations = correlations_of(shared, own)
    moved = np.maximum(np.diff(start), np.diff(stop))
    steps = np.flatnonzero(moved) if moved.any() else np.zeros(1, dtype=int)
    stride = moved[steps].mean() if moved.any() else 1
    # A window's edge takes two steps to pass a cell that it starts in the middle of.
    along = np.array([start[steps], stop[steps]]) % 1
    memory = means.memory - 1 + 1 / np.mean(along**2 + (1 - along) ** 2)
    q = scan_threshold(correlations, max(memory / stride, 1), dof, level)
    return unit * np.sqrt(variance) / _shared_sums(windows.weights, each), q


def _shared_sums(values: Array, *windows: tuple[Array, Array]) -> Array:
    """Sum the values, each times the product of its cell's shares in the windows."""
    first = np.max([start for start, _ in windows], axis=0).astype(int)
    end = np.min([stop for _, stop in windows], axis=0)
    last = (np.ceil(end).astype(int) - 1).clip(first)
    total = RangeSums(values)(np.minimum(first + 1, last), last)
    for cell, counted in ((first, True), (last, last > first)):
        shares = [(np.minimum(b, cell + 1) - np.maximum(a, cell)).clip(0) for a, b in windows]
        total += counted * values[cell] * np.prod(shares, axis=0)
    return total


def _stationary(means: LocalMeans, one: tuple[Array, Array], other: tuple[Array, Array]) -> Array:
    """Return the covariance of two windows' sums of unit noise; each is a run less two slivers."""

    def runs(start: Array, stop: Array) -> list[tuple[Indices, Indices, Array]]:
        first, last = start.astype(int), np.ceil(stop).astype(int)
        ones = np.ones(start.size)
        return [
            (first, last, ones),
            (first, first + 1, first - start),
            (last - 1, last, stop - last),
        ]

    return np.asarray(
        sum(
            weight * other_weight * means.stationary_covariance(a, b, c, d)
            for a, b, weight in runs(*one)
            for c, d, other_weight in runs(*other)
        )
    )

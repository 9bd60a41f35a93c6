"""A confidence band for a curve's moving average, which assumes nothing about the curve."""

from dataclasses import dataclass

import numpy as np

from wavecred.bands.critical.scan import scan_threshold
from wavecred.bands.curves.local_means import LocalMeans, RangeSums
from wavecred.wavelets.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class Windows:
    """The runs ``start:stop`` of samples that lie within half a width of each centre.

    `used` lists the centres that have any; the others have no run.
    """

    start: Indices
    stop: Indices
    used: Indices
    weights: Array

    @staticmethod
    def around(centres: Array, samples: Array, width: float, weights: Array) -> "Windows":
        # The slack keeps rounding from deciding about a sample that lies on the edge.
        slack = 1e-6 * np.diff(samples).min() + 4 * np.spacing(np.abs(samples).max())
        start = np.searchsorted(samples, centres - (width / 2 + slack), "left")
        stop = np.searchsorted(samples, centres + (width / 2 + slack), "right")
        used = np.flatnonzero(stop > start)
        return Windows(start[used], stop[used], used, weights)

    def average(self, values: Array) -> Array:
        """Return the weighted mean of the samples' `values` in each window."""
        total = RangeSums(self.weights)(self.start, self.stop)
        return RangeSums(self.weights * values)(self.start, self.stop) / total


def moving_average_band(
    means: LocalMeans, windows: Windows, dof: float, level: float
) -> tuple[Array, Array, float]:
    """Return each window's mean, its standard deviation, and the critical value for all at once."""
    start, stop = windows.start, windows.stop
    moved = np.maximum(np.diff(start), np.diff(stop))
    stride = moved[moved > 0].mean() if moved.any() else 1
    correlations = means.neighbour_correlations(start, stop)
    q = scan_threshold(correlations, max(means.memory / stride, 1), dof, level)
    return *means.moments(start, stop, stop - start), q

"""Each inner point's distance from the chord between its neighbours, which shows its noise."""

import numpy as np

from wavecred.wavelets.arrays import Array


class Chords:
    """The chords of points at sorted `x`. One amid three ties is met halfway."""

    def __init__(self, x: Array) -> None:
        span = x[2:] - x[:-2]
        self._right = np.divide(x[1:-1] - x[:-2], span, out=np.full(span.size, 0.5), where=span > 0)

    def distances(self, y: Array) -> Array:
        """Return how far each inner point lies above its chord."""
        before, own, after = y[:-2], y[1:-1], y[2:]
        return own - before - self._right * (after - before)

    def variances(self, variance: Array) -> Array:
        """Return the variance of those distances, given that of independent points."""
        right = self._right
        return variance[1:-1] + (1 - right) ** 2 * variance[:-2] + right**2 * variance[2:]

"""The least-squares slope over a moving window, which assumes nothing about the curve."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wavecred.bands.critical.scan import correlations_of
from wavecred.bands.curves.local_means import RangeSums
from wavecred.bands.features.rates import Slopes
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class SlopeWindows:
    """The runs ``start:stop`` of samples within half a width of each centre.

    `used` lists the centres whose run holds two samples or more. `x` counts from the middle sample.
    """

    x: Array
    weights: Array
    start: Indices
    stop: Indices
    used: Indices

    @staticmethod
    def around(centres: Array, x: Array, width: float, weights: Array) -> SlopeWindows:
        # The slack keeps rounding from deciding about a sample that lies on the edge.
        reach = width / 2 + 1e-6 * np.diff(x).min() + 4 * np.spacing(np.abs(x).max())
        start, stop = x.searchsorted(centres - reach), x.searchsorted(centres + reach, "right")
        used = np.flatnonzero(stop - start > 1)
        # Samples so close that the running sums cannot tell them apart give no slope.
        used = used[x[stop[used] - 1] - x[start[used]] > 1e-6 * np.ptp(x)]
        return SlopeWindows(x - x[x.size // 2], weights, start[used], stop[used], used)

    @cached_property
    def _centres(self) -> Array:
        return self._sum(self.weights * self.x) / self._sum(self.weights)

    @cached_property
    def _spreads(self) -> Array:
        return self._moment(self.weights * self.x)

    def slopes(self, values: Array) -> Array:
        """Return the slope of the samples' `values` in each window."""
        return self._moment(self.weights * (values - np.median(values))) / self._spreads

    def law(self, data: Observations, dof: float) -> Slopes:
        """Return the slopes of the data.

        Their variances are exact in white noise. Correlation multiplies them by the factor that
        it has for evenly spaced samples of equal sd.
        """
        squares = (self.weights * data.noise.sd) ** 2
        sums = [RangeSums(squares * self.x**power) for power in range(3)]

        def product(start: Indices, stop: Indices, a: Array, b: Array) -> Array:
            plain, first, second = (total(start, stop) for total in sums)
            return second - (a + b) * first + a * b * plain

        start, stop, centres = self.start, self.stop, self._centres
        variance = product(start, stop, centres, centres)
        shared = product(np.minimum(start[1:], stop[:-1]), stop[:-1], centres[1:], centres[:-1])
        correlations = correlations_of(shared, variance)
        correlation = data.noise.correlation
        if not data.noise.is_white:
            variance = variance * _ramp_factors(correlation, stop - start)
            change = _step_factor(correlation, int(np.median(stop - start)))
            correlations = 1 - (1 - correlations) * change
        sd, memory = np.sqrt(variance) / self._spreads, max(2 * float(correlation.sum()) - 1, 1)
        return Slopes(self.slopes(data.y), sd, np.clip(correlations, -1, 1), dof, memory)

    def _sum(self, values: Array) -> Array:
        return RangeSums(values)(self.start, self.stop)

    def _moment(self, values: Array) -> Array:
        return self._sum(values * self.x) - self._centres * self._sum(values)


def _ramp_factors(correlation: Array, lengths: Indices) -> Array:
    """Return the variance of a slope over runs of these lengths, over that in white noise."""
    # A centred ramp of n points has the autocorrelation 1 - (k (3n² - 1) - 2k³) / (n³ - n).
    k, n = np.arange(correlation.size, dtype=float), lengths.astype(float)
    last = np.minimum(lengths, correlation.size) - 1
    plain, first, third = (np.cumsum(correlation * k**power)[last] for power in (0, 1, 3))
    return np.maximum(2 * (plain - (first * (3 * n**2 - 1) - 2 * third) / (n**3 - n)) - 1, 1e-12)


def _step_factor(correlation: Array, length: int) -> float:
    """Return by how much correlation changes one minus the correlation of neighbouring slopes."""
    ramp = np.append(np.arange(length) - (length - 1) / 2, 0)
    taps = np.array([ramp, np.diff(ramp, prepend=0)])
    noise = Noise(np.ones(ramp.size), correlation)
    factors = np.diagonal(noise.of_sums(taps)[0]) / (taps**2).sum(axis=1)
    return float(factors[1] / factors[0])

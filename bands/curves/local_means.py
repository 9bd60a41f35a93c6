"""Weighted means of runs of observations, and their law under the noise model."""

import numpy as np

from wavecred.wavelets.arrays import Array, Indices

Places = Indices | slice


class RangeSums:
    """Sums of ``values[start:stop]``, each in constant time."""

    def __init__(self, values: Array) -> None:
        self._sums = np.concatenate([[0], np.cumsum(values)])
        # What rounding took, without which a quiet stretch after a loud one would sum to zero.
        self._lost = np.concatenate([[0], np.cumsum(values - np.diff(self._sums))])

    def __call__(self, start: Places, stop: Places) -> Array:
        sums: Array = np.subtract(self._sums[stop], self._sums[start])
        sums += np.subtract(self._lost[stop], self._lost[start])
        return sums


class LocalMeans:
    """Means of `y` over runs ``start:stop``, with noise of the given `sd` and `correlation`.

    Variances are exact if the noise is white, or if ``weights * sd`` is constant. Otherwise they
    take that product as constant within the run, at its root mean square.
    """

    def __init__(self, y: Array, weights: Array, sd: Array, correlation: Array) -> None:
        self.size = y.size
        self.is_white = correlation.size == 1
        self.memory = max(2 * float(correlation.sum()) - 1, 1)  # in points
        self._unit = float(np.median(sd))
        self._centre = float(np.median(y))
        self._weights = RangeSums(weights)
        self._values = RangeSums(weights * (y - self._centre))
        self._squares = RangeSums((weights * sd / self._unit) ** 2)
        lags = np.pad(correlation[: y.size], (0, max(y.size - correlation.size, 0)))
        self._run_variance = np.concatenate([[0], np.cumsum(2 * np.cumsum(lags) - 1)])

    def moments(self, start: Places, stop: Places, length: Indices | int) -> tuple[Array, Array]:
        """Return the mean of each run of `length` points, and its standard deviation."""
        total = self._weights(start, stop)
        variance = self._squares(start, stop) * (self._run_variance[length] / length)
        mean = self._centre + self._values(start, stop) / total
        return mean, self._unit * np.sqrt(variance) / total

    def stationary_covariance(
        self, a: Indices | int, b: Indices | int, c: Indices | int, d: Indices | int
    ) -> Array:
        """Return the covariance of the sums over ``a:b`` and ``c:d`` of noise with sd 1."""
        ad, cb, ac, bd = (self._run_variance[np.abs(lag)] for lag in (d - a, b - c, c - a, d - b))
        return np.asarray((ad + cb - ac - bd) / 2)

"""The law of a curve's slope at its samples, from the posterior."""

from dataclasses import dataclass

import numpy as np

from wavecred.bands.critical.scan import scan_threshold
from wavecred.bands.features.draws import neighbour_correlations, variances_from_draws
from wavecred.bayes.derived import lagged_covariance
from wavecred.bayes.posterior import Posterior
from wavecred.wavelets.arrays import Array

COUNT_EVERY_EXIT = 1e9  # as the steps' memory, which is safe however smooth the draws are
_DRAWS = 200  # for a posterior that cannot give its covariances


@dataclass(frozen=True, eq=False)
class Slopes:
    """Estimates along x with their sds, and the rest of what `scan_threshold` asks for."""

    mean: Array
    sd: Array
    correlations: Array
    dof: float
    memory: float = COUNT_EVERY_EXIT

    def critical_value(self, level: float) -> float:
        """Return how many sds hold all the slopes at once."""
        return scan_threshold(self.correlations, self.memory, self.dof, level)


def gradient(f: Array, x: Array) -> Array:
    """Return ``np.gradient`` along the last axis."""
    steps = np.diff(x)
    rises = np.diff(f) / steps
    later = steps[:-1] / (steps[:-1] + steps[1:])
    inner = rises[..., :-1] * (1 - later) + rises[..., 1:] * later
    return np.concatenate([rises[..., :1], inner, rises[..., -1:]], axis=-1)


def posterior_slopes(posterior: Posterior, x: Array) -> Slopes:
    """Return the law of ``gradient(f, x)``."""
    lags = [lagged_covariance(posterior, lag) for lag in range(4)]
    known, dof = [lag for lag in lags if lag is not None], posterior.dof
    variance: Array
    steps: Array
    if len(known) == len(lags):
        variance, shared = (_gradient_covariance(known, x, lag) for lag in (0, 1))
        variance = np.maximum(variance, np.finfo(float).eps * known[0] / np.gradient(x) ** 2)
        steps = variance[1:] + variance[:-1] - 2 * shared
    else:

        def measure(curves: Array) -> tuple[Array, Array]:
            return (slopes := gradient(curves, x)), np.diff(slopes)

        variance, steps = variances_from_draws(posterior, measure, _DRAWS, np.random.default_rng(0))
        dof = 1 / (1 / dof + 1 / _DRAWS)
    correlations = neighbour_correlations(variance, steps)
    return Slopes(gradient(posterior.mean, x), np.sqrt(variance), correlations, dof)


def carried(slopes: Array, reach: Array, x: Array, grid: Array) -> tuple[Array, Array]:
    """Return slopes and their limits' reach on another grid.

    Beside a gap the slope changes with the points that it is taken from, so on other points than
    `x` the limits also take in what it may do from one sample to the next.
    """
    if np.array_equal(x, grid):
        return slopes, reach
    left = np.clip(np.searchsorted(x, grid, "right") - 1, 0, x.size - 2)
    along = np.clip((grid - x[left]) / np.diff(x)[left], 0, 1)
    change = np.abs(np.diff(slopes))
    nearby = np.maximum(np.maximum(np.r_[0, change[:-1]], change), np.r_[change[1:], 0])
    slack = 2 * along * (1 - along) * nearby[left]
    return np.interp(grid, x, slopes), np.interp(grid, x, reach) + slack


def _gradient_covariance(lags: list[Array], x: Array, lag: int) -> Array:
    """Return Cov(slope[i], slope[i + lag]) from the curve's covariances at lags 0 to 3."""
    n = x.size
    # Each slope takes three neighbours, so three combs with every third point set give the weights.
    combs = gradient((np.arange(n) % 3 == np.arange(3)[:, None]).astype(float), x)
    weights = [combs[(np.arange(n) + offset) % 3, np.arange(n)] for offset in (-1, 0, 1)]
    padded = [np.pad(values, (1, 4)) for values in lags]
    total = np.zeros(n - lag)
    for j, first in enumerate(weights):
        for k, second in enumerate(weights):
            covariance = padded[abs(lag + k - j)][min(j, lag + k) :][: n - lag]
            total += first[: n - lag] * second[lag:] * covariance
    return total

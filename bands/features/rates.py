"""The law of a curve's slope at its samples, from the posterior."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import maximum_filter1d

from wavecred.bands.critical.scan import COUNT_EVERY_EXIT, neighbour_correlations, scan_threshold
from wavecred.bands.features.draws import variances_from_draws
from wavecred.bands.features.wiggles import wiggle_variance, without_stairs
from wavecred.bayes.derived import lagged_covariance
from wavecred.bayes.posterior import Posterior
from wavecred.bayes.sampling.windows import running_mean
from wavecred.wavelets.arrays import Array, Indices

_LEAST_STEP = 0.85  # of the median step nearby; the months of a year all pass
_FARTHEST = 4  # samples to a neighbour
_NEARBY = 15  # samples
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


@dataclass(frozen=True, eq=False)
class Gradient:
    """The slope at each sample of the parabola through it and two neighbours, as in np.gradient.

    A neighbour much nearer than is usual there gives way to the next, since the slope between
    two samples that all but coincide is all noise. Both arrays have the shape (3, n).
    """

    points: Indices
    weights: Array

    @staticmethod
    def on(x: Array) -> Gradient:
        own, steps = np.arange(x.size), np.diff(x)
        least: Array = np.zeros(x.size)
        if steps.min() < _LEAST_STEP * steps.max():
            padded = np.pad(steps, _FARTHEST, "reflect")
            least = _LEAST_STEP * np.median(sliding_window_view(padded, 2 * _FARTHEST), axis=1)
        left = np.clip(x.searchsorted(x - least, "right") - 1, own - _FARTHEST, own - 1)
        right = np.clip(x.searchsorted(x + least), own + 1, own + _FARTHEST)
        # With no neighbour on one side, the slope is the other side's chord.
        left, right = np.where(left < 0, own, left), np.where(right >= x.size, own, right)
        right = np.where(left == right, x.size - 1, right)
        before, after = x - x[left], x[right] - x
        later = np.where(after > 0, np.where(before > 0, before / (before + after), 1), 0)
        first = (later - 1) / np.where(before > 0, before, 1)
        last = later / np.where(after > 0, after, 1)
        return Gradient(np.array([left, own, right]), np.array([first, -first - last, last]))

    def __call__(self, f: Array) -> Array:
        """Return the slopes along the last axis."""
        (left, _, right), (first, _, last) = self.points, self.weights
        return first * (f.take(left, axis=-1) - f) + last * (f.take(right, axis=-1) - f)

    @property
    def span(self) -> int:
        """The greatest lag between the samples of two neighbouring slopes."""
        left, _, right = self.points
        return int(max((right[1:] - left[:-1]).max(), (right - left).max() + 1))

    def covariance(self, table: Array, lag: int) -> Array:
        """Return Cov(slope[i], slope[i + lag]), where ``table[k, i]`` is Cov(f[i], f[i + k])."""
        count = self.points.shape[1] - lag
        total = np.zeros(count)
        for i, first in zip(self.points[:, :count], self.weights[:, :count], strict=True):
            for j, second in zip(self.points[:, lag:], self.weights[:, lag:], strict=True):
                total += first * second * table[np.abs(j - i), np.minimum(i, j)]
        return total


def posterior_slopes(posterior: Posterior, x: Array) -> Slopes:
    """Return the law of the `Gradient` on the posterior's points."""
    gradient, dof = Gradient.on(x), posterior.dof
    lags = [lagged_covariance(posterior, lag) for lag in range(min(gradient.span + 1, x.size))]
    known = [np.pad(values, (0, lag)) for lag, values in enumerate(lags) if values is not None]
    variance: Array
    steps: Array
    if len(known) == len(lags):
        variance, shared = (gradient.covariance(np.array(known), lag) for lag in (0, 1))
        rounding = np.finfo(float).eps * known[0] * (gradient.weights**2).sum(axis=0)
        variance = np.maximum(variance, rounding)
        steps = variance[1:] + variance[:-1] - 2 * shared
    else:

        def measure(curves: Array) -> tuple[Array, Array]:
            return (slopes := gradient(curves)), np.diff(slopes)

        variance, steps = variances_from_draws(posterior, measure, _DRAWS, np.random.default_rng(0))
        dof = 1 / (1 / dof + 1 / _DRAWS)
    slopes = gradient(without_stairs(posterior, x, variance))
    own = _from_spacing(gradient, x, slopes, posterior.variance)
    own += wiggle_variance(x, slopes, posterior.variance)
    variance, steps = variance + own, steps + own[1:] + own[:-1]
    return Slopes(slopes, np.sqrt(variance), neighbour_correlations(variance, steps), dof)


def _from_spacing(gradient: Gradient, x: Array, slopes: Array, variance: Array) -> Array:
    """Return the variance that uneven steps add to slopes; it is 0 on even x.

    The estimate is smooth in the order of the points, so part of each step's rise may belong to
    its neighbours. That is no more than the slope itself, nor than the curve's `variance` allows.
    """
    usual = running_mean(np.gradient(x), _NEARBY, 2)
    unevenness = gradient(np.arange(float(x.size))) * usual - 1
    # That limit counts as two sds.
    doubt = np.minimum(running_mean(slopes**2, 3, 2), variance / usual**2) / 4
    return np.asarray(doubt * running_mean(unevenness**2, 3))


def carried(slopes: Array, reach: Array, x: Array, grid: Array) -> tuple[Array, Array]:
    """Return slopes and their limits' reach on another grid.

    Beside a gap the slope changes with the points that it is taken from, so on other points than
    `x` the limits also take in what it may do from one sample to the next.
    """
    if np.array_equal(x, grid):
        return slopes, reach
    left = np.clip(np.searchsorted(x, grid, "right") - 1, 0, x.size - 2)
    along = np.clip((grid - x[left]) / np.diff(x)[left], 0, 1)
    nearby = maximum_filter1d(np.abs(np.diff(slopes)), 3)
    slack = 2 * along * (1 - along) * nearby[left]
    return np.interp(grid, x, slopes), np.interp(grid, x, reach) + slack

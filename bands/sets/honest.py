"""Honest adaptive ℓ2 confidence balls, which bound the loss on an independent copy of Y."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import chndtr

from wavecred.bands.sets.signal_strength import tail_sums
from wavecred.wavelets.arrays import Array


def split(y: Array, n: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return two independent copies of Y, each with variance 2/n."""
    extra = rng.standard_normal(y.size) / np.sqrt(n)
    return y + extra, y - extra


def lepski_cutoff(y: Array, variance: float) -> int:
    """Return the least j whose estimate is within the noise of every longer one.

    That is, Σ_{j<k≤l} Y_k² ≤ (1.5 l + 4) * variance for all l > j.
    """
    beyond = tail_sums(y**2 / variance)
    allowed = beyond + 1.5 * np.arange(y.size + 1) + 4
    return max(int(np.argmax(beyond <= np.minimum.accumulate(allowed[::-1])[::-1])), 1)


def loss_bound(residual: Array, variance: float, level: float) -> float:
    """Return an exact upper confidence bound for ‖E residual‖², by inverting the non-central χ²."""
    statistic = float(residual @ residual / variance)

    def excess(noncentrality: float) -> float:
        return float(chndtr(statistic, residual.size, noncentrality) - (1 - level))

    if excess(0) <= 0:
        return 0.0
    return float(variance * brentq(excess, 0, (np.sqrt(statistic) + 10) ** 2))


def window_ball(
    copies: tuple[Array, Array], n: float, level: float, beta: float, bound: float
) -> tuple[Array, int, float]:
    """Return (centre, coordinates tested, radius), honest on the Sobolev ball S^beta(bound)."""
    balanced = np.exp((np.log(n) + 2 * np.log(bound)) / (2 * beta + 0.5))
    tested = int(np.clip(np.ceil(balanced), 1, copies[0].size))
    centre = copies[0][: lepski_cutoff(copies[0][:tested], 2 / n)]
    tail = bound**2 * (tested + 1.0) ** (-2 * beta)
    return centre, tested, _radius(copies[1][:tested], centre, n, level, tail)


def wide_window_ball(
    copies: tuple[Array, Array], n: float, level: float
) -> tuple[Array, int, float]:
    """Return (centre, coordinates tested, radius), honest in the limit on the wide-window class."""
    centre = copies[0][: lepski_cutoff(copies[0], 2 / n)]
    tested = min(max(centre.size, 8) ** 2, copies[0].size)
    # On that class, the tail is of smaller order than the loss that the test can resolve.
    tail = np.sqrt(tested) * 2 / n
    return centre, tested, _radius(copies[1][:tested], centre, n, level, tail)


def _radius(y: Array, centre: Array, n: float, level: float, tail: float) -> float:
    residual = y - np.pad(centre, (0, y.size - centre.size))
    return float(np.sqrt(loss_bound(residual, 2 / n, level) + tail))

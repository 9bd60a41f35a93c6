"""Uneven x, for a transform that sees only the order of the points.

In that order a slope looks rough: it climbs in long and short steps. So each value slides along
its local slope to a smoothly spaced position before the fit, and back after it.
"""

import numpy as np

from wavecred.bayes.noise import Noise
from wavecred.bayes.perturbed import Perturbed
from wavecred.bayes.posterior import FittedPosterior, Prior
from wavecred.bayes.windows import running_mean
from wavecred.wavelets.arrays import Array

_WINDOWS = (5, 15, 45, 135)
_LONG_GAP = 12  # usual steps


def uneven_share(x: Array) -> float:
    """Return the share of steps that differ from the usual one by more than months do."""
    steps = np.diff(x)
    return float(np.mean(np.abs(steps / np.median(steps[:: 1 + x.size // 10_000]) - 1) > 0.15))


def condition_on_uneven(
    prior: Prior, x: Array, y: Array, noise: Noise, wavelet: str | None
) -> FittedPosterior:
    """Return the prior's posterior, with the values slid if that makes them smoother."""
    offset, variance = slides(x, y)
    posterior = prior.condition(y - offset, noise, wavelet)
    variance = (variance + _beside_gaps(x)) * noise.sd**2
    return Perturbed(posterior, offset, variance) if variance.any() else posterior


def slides(x: Array, y: Array) -> tuple[Array, Array]:
    """Return what to take from `y`, and its variance under unit noise; zeros if nothing helps."""
    best: tuple[Array, Array] = np.zeros(x.size), np.zeros(x.size)
    if uneven_share(x) < 0.005:
        return best
    x, y = (x - x[x.size // 2]) * (x.size / np.ptp(x)), y - y.mean()
    least = _roughness(y) - 0.002
    for width in (width for width in _WINDOWS if 6 * width < x.size):
        offset, variance = _slide(x, y, width)
        if (roughness := _roughness(y - offset)) < least:
            best, least = (offset, variance), roughness
    return best


def _slide(x: Array, y: Array, width: int) -> tuple[Array, Array]:
    """Slide each point to its window's mean x, along the window's regression line."""
    x0, y0, xx, xy, yy = (running_mean(v, width, 2) for v in (x, y, x * x, x * y, y * y))
    spread = xx - x0**2 + 1e-13 * xx + 1e-12
    slope = (xy - x0 * y0) / spread
    explained = slope**2 * spread
    residual = np.maximum(yy - y0**2 - explained, 0)
    # A line across a jump or a peak is no slope to slide along.
    misfit = np.maximum(residual - (1 + 3 / np.sqrt(width)) * np.median(residual), 0)
    trust = running_mean(explained / (explained + 30 * misfit + 1e-300), width)
    distance = trust * (x - x0)
    return distance * slope, np.minimum(distance**2 / (2 * width * spread), 1)


def _roughness(y: Array) -> float:
    """Return the mean log size of the fine and middling detail; a few large ones count little."""
    sizes = []
    for width in (1, 3, 9, 27):
        if 8 * width < y.size:
            smooth = running_mean(y, width)
            for _ in range(3):
                smooth = smooth[width:] - smooth[:-width]
            sizes.append(np.log(np.sqrt(np.abs(smooth)).mean() + 1e-300))
    return 2 * float(np.mean(sizes))


def _beside_gaps(x: Array) -> Array:
    """Return the variance, under unit noise, for a small jump that a gap may hide.

    The order alone puts a gap's two sides next to each other, and the fit would blend them.
    """
    steps, reach = np.diff(x), 8
    padded = np.pad(x, reach, "reflect", reflect_type="odd")
    spans = (padded[reach:] - padded[:-reach]) / reach
    usual = np.minimum(spans[: steps.size], spans[reach + 1 :])
    gaps = np.flatnonzero(steps > _LONG_GAP * usual)
    variance, points = np.zeros(x.size), np.arange(x.size)
    if gaps.size:
        nearest = np.interp(points, gaps + 0.5, np.arange(gaps.size)).round().astype(int)
        distance = np.abs(points - gaps[nearest] - 0.5)
        length = (steps / usual)[gaps[nearest]]
        variance = 0.4 * (1 / (distance + 2) - 1 / (distance + length / 3))
    return variance

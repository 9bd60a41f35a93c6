"""Uneven x, for a transform that sees only the order of the points.

In that order a slope looks rough: it climbs in long and short steps. So each value slides along
its local slope to a smoothly spaced position before the fit, and back after it.
"""

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.posterior import FittedPosterior, Prior
from wavecred.bayes.windows import running_mean
from wavecred.wavelets.arrays import Array

_WINDOWS = (5, 15, 45, 135)
_UNEVEN = 0.005  # share of unusual steps from which sliding is worth its cost
_LONG_GAP = 11.93  # usual steps; no simple ratio, or the rounding of x would decide on a grid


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
    if uneven_share(x) >= _UNEVEN:
        fine, wider = (_unslid(x, posterior.mean + offset, offset, w) ** 2 for w in (3, 15))
        # Wider roughness matters only while it is too small for the tree to see.
        variance += fine + np.minimum(running_mean(wider, 15), 0.06 * noise.sd**2)
    return WithPointOffsets(posterior, offset, variance) if variance.any() else posterior


def slides(x: Array, y: Array) -> tuple[Array, Array]:
    """Return what to take from `y`, and its variance under unit noise; zeros if nothing helps."""
    best: tuple[Array, Array] = np.zeros(x.size), np.zeros(x.size)
    if uneven_share(x) < _UNEVEN:
        return best
    unit = np.abs(np.diff(y)).mean() or 1.0
    x, y = (x - x.mean()) * (x.size / np.ptp(x)), (y - y.mean()) / unit
    least = _roughness(y) - 0.002
    for width in (width for width in _WINDOWS if 6 * width < x.size):
        distance, slope, spread, misfit = _local_lines(x, y, width)
        if width == _WINDOWS[0]:
            abrupt = misfit
        # A line across a jump or a narrow peak is no slope to slide along. A gentle bend is.
        misfit = np.minimum(misfit, width / 2 * running_mean(abrupt, width, 2))
        distance *= running_mean(1 / (1 + (15 * misfit / (slope**2 * spread + 1e-9)) ** 2), width)
        variance = np.minimum(distance**2 / (2 * width * spread), 1)
        for offset in (distance * slope, _along_a_bend(distance, slope, width)):
            if (roughness := _roughness(y - offset)) < least:
                best, least = (offset * unit, variance), roughness
    return best


def _along_a_bend(distance: Array, slope: Array, width: int) -> Array:
    """Return the rise over `distance` to second order, which a very clean curve needs."""
    # A window's line flattens the slope's own peaks; adding back what smoothing takes undoes that.
    sharp = slope + 0.8 * (slope - running_mean(slope, width, 2))
    return distance * (sharp + np.gradient(slope) * distance / 2)


def _local_lines(x: Array, y: Array, width: int) -> tuple[Array, Array, Array, Array]:
    """Return each point's distance from its window's mean x, and three facts of that window.

    They are the slope of its regression line, the variance of its x, and the line's mean squared
    error beyond what is usual on this curve.
    """
    x0, y0, xx, xy, yy = (running_mean(v, width, 2) for v in (x, y, x * x, x * y, y * y))
    spread = xx - x0**2 + 1e-13 * xx + 1e-12
    slope = (xy - x0 * y0) / spread
    residual = np.maximum(yy - y0**2 - slope**2 * spread, 0)
    misfit = np.maximum(residual - (1 + 3 / np.sqrt(width)) * np.median(residual), 0)
    return x - x0, slope, spread, misfit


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


def _unslid(x: Array, mean: Array, offset: Array, width: int) -> Array:
    """Return the roughness within `width` points that the spacing causes and `offset` leaves.

    One window serves the whole curve, so where the slope turns quickly some is left.
    """
    x = x - x[x.size // 2]
    centre, level, smooth_offset = (running_mean(v, width, 2) for v in (x, mean, offset))
    run = np.maximum(np.gradient(centre), 1e-15 * np.ptp(x))
    rough = np.gradient(level) / run * (x - centre) - (offset - smooth_offset)
    rough[:2] = rough[-2:] = 0  # a mirrored window is off centre even on even x
    return rough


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

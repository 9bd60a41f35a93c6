"""Uneven x, for a transform that sees only the order of the points.

In that order a slope looks rough: it climbs in long and short steps. So each value slides along
its local slope to a smoothly spaced position before the fit, and back after it.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from wavecred.bayes.sampling.windows import running_mean
from wavecred.wavelets.arrays import Array

_WINDOWS = (5, 15, 45, 135)
_FEW = 36  # points
_DEGREES = {1: 6, 2: 8, 3: 11, 4: 15, 5: 19, 6: 25, 7: 32}  # and the points that leave some noise
_OWN = 0.5  # about the estimate's variance, in the noise's, to which a slide's error adds
_CHANCE = 5  # a slope of about three standard errors counts half
_GAIN_BY_CHANCE = 3  # in the sum of the details' log sizes
_UNEVEN = 0.005  # share of the points from which sliding is worth its cost


def uneven_share(x: Array) -> float:
    """Return the share of steps that differ from the usual one by more than months do."""
    steps = np.diff(x)
    return float(np.mean(np.abs(steps / np.median(steps[:: 1 + x.size // 10_000]) - 1) > 0.15))


class Slides(NamedTuple):
    """What to take from each value, and the error that unit noise leaves in that, by its slope."""

    offsets: Array
    errors: Array

    def doubt(self, sd: Array) -> Array:
        """Return an sd for each offset. Where the curve is flat, all of it may be noise."""
        sizes: Array = np.abs(self.offsets)
        return np.asarray(np.minimum(self.errors * sd, sizes))


def slides(x: Array, y: Array) -> Slides:
    """Return the slides that make `y` smoothest; zeros if none makes it smoother."""
    best = Slides(*np.zeros((2, y.size)))
    if not _spacing_shows(x, y):
        return best
    unit = np.abs(np.diff(y)).mean() or 1.0
    x, y = (x - x.mean()) * (x.size / np.ptp(x)), (y - y.mean()) / unit
    # Slopes are fitted to these very values, so even pure noise gains a little, by chance.
    least = _roughness(y) - 0.002 - _GAIN_BY_CHANCE / y.size
    for offsets, errors in chain(_along_local_lines(x, y), _along_one_curve(x, y)):
        # Both are logs of factors on the band's width. A bend across a long gap is ill known.
        cost = _roughness(y - offsets) + float(np.log(np.sqrt(1 + errors**2 / _OWN).mean()))
        if cost < least:
            best, least = Slides(offsets * unit, errors), cost
    return best


def _along_local_lines(x: Array, y: Array) -> Iterator[Slides]:
    for width in (width for width in _WINDOWS if 3 * width < x.size):
        distance, slope, spread, residual = _local_lines(x, y, width)
        usual = np.median(residual)
        misfit = np.maximum(residual - (1 + 3 / np.sqrt(width)) * usual, 0)
        if width == _WINDOWS[0]:
            abrupt = misfit
        # A line across a jump or a narrow peak is no slope to slide along. A gentle bend is.
        misfit = np.minimum(misfit, width / 2 * running_mean(abrupt, width, 2))
        # Nor is one that the noise alone could give.
        doubt = 15 * misfit + _CHANCE * usual / width
        distance *= running_mean(1 / (1 + (doubt / (slope**2 * spread + 1e-9)) ** 2), width)
        errors = np.abs(distance) / np.sqrt(width * spread)
        yield Slides(distance * slope, errors)
        yield Slides(_along_a_bend(distance, slope, width), errors)


def _along_one_curve(x: Array, y: Array) -> Iterator[Slides]:
    """Slide a few values along one polynomial, as a calibration follows, to even steps."""
    if x.size > _FEW:
        return
    even = np.linspace(x[0], x[-1], x.size)
    for degree in (degree for degree, fewest in _DEGREES.items() if x.size >= fewest):
        powers, moved = (np.vander(at / x.size, degree + 1) for at in (x, even))
        weights = (powers - moved) @ np.linalg.pinv(powers)
        yield Slides(weights @ y, np.linalg.norm(weights, axis=1))


def _spacing_shows(x: Array, y: Array) -> bool:
    """Say whether unequal steps, times the slope, often rival the curve's own roughness."""
    caused = np.abs(np.diff(x, 2) * (y[2:] - y[:-2]) / (x[2:] - x[:-2]))
    return bool(np.mean(caused > np.abs(np.diff(y, 2)).mean() / 4) > _UNEVEN)


def _along_a_bend(distance: Array, slope: Array, width: int) -> Array:
    """Return the rise over `distance` to second order, which a very clean curve needs."""
    # A window's line flattens the slope's own peaks; adding back what smoothing takes undoes that.
    sharp = slope + 0.8 * (slope - running_mean(slope, width, 2))
    return distance * (sharp + np.gradient(slope) * distance / 2)


def _local_lines(x: Array, y: Array, width: int) -> tuple[Array, Array, Array, Array]:
    """Return each point's distance from its window's mean x, and three facts of that window.

    They are the slope of its regression line, the variance of its x, and the line's mean squared
    error.
    """
    x0, y0, xx, xy, yy = (running_mean(v, width, 2) for v in (x, y, x * x, x * y, y * y))
    spread = xx - x0**2 + 1e-13 * xx + 1e-12
    slope = (xy - x0 * y0) / spread
    return x - x0, slope, spread, np.maximum(yy - y0**2 - slope**2 * spread, 0)


def _roughness(y: Array) -> float:
    """Return the mean log size of the fine and middling detail; a few large ones count little."""
    sizes = []
    for width in (1, 3, 9, 27):
        if 5 * width < y.size:
            smooth = running_mean(y, width)
            for _ in range(3):
                smooth = smooth[width:] - smooth[:-width]
            sizes.append(np.log(np.sqrt(np.abs(smooth)).mean() + 1e-300))
    return 2 * float(np.mean(sizes))

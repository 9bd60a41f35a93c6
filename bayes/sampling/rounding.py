"""The step that values were rounded to."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from wavecred.bayes.sampling.windows import running_mean
from wavecred.wavelets.arrays import Array

_PRECISION = 1e-14  # values this close, relative to the largest, differ only as floats round
_EXACT, _PRINTED = 0.01, 0.2  # in steps: how far from a whole number of them a gap may be
_FEW_STEPS = 3.5  # over more of them, the doubt about a printed step adds up
_MOST_GAPS, _SUBTRACTIONS = 256, 3
_FEWEST_DIGITS, _MOST_STEPS, _FEWEST_CHANGES = 7, 200, 4  # in a step; in a gap; among the gaps
_WINDOW = 9
_DITHERED, _STUCK = 0.1, 0.6  # shares of the values nearby that repeat the one before
_FEWEST_LEVELS = 3  # with repeats, for a scale to be no chance
_ALIKE = 0.8  # the smaller of two gaps between levels, over the larger


def rounding_step(y: Array) -> float:
    """Return the step between the values that `y` can take, as counts have one; 0 if none."""
    gaps = np.diff(np.sort(y if y.size < 20_000 else np.concatenate([y[::37], y[:2000]])))
    distinct = gaps[gaps > _PRECISION * np.abs(y).max()]
    if not distinct.size:
        return float(np.ptp(y))
    step = float(distinct.min())
    if _are_whole(distinct / step, _EXACT):
        return step
    # A converter's steps, scaled and printed with a few decimals, are only nearly equal.
    step = float(distinct[distinct < (1 + 2.5 * _PRINTED) * step].mean())
    near = distinct[distinct < _FEW_STEPS * step]
    crowded = 2 * near.size > distinct.size and 3 * distinct.size < 2 * gaps.size
    if crowded and _are_whole(near / step, _PRINTED):
        return step
    digit = _common_divisor(distinct, _PRECISION * float(np.abs(y).max()))
    return digit and digit * _digits_per_step(np.round(distinct / digit))


def _common_divisor(gaps: Array, error: float) -> float:
    """Return a step that no gap is as small as, as on a steep curve, by Euclid's subtraction."""
    some = gaps[:: 1 + gaps.size // _MOST_GAPS]
    for _ in range(_SUBTRACTIONS):
        some = np.diff(np.sort(some), prepend=0)
        some = some[some > error]
        if some.size and _are_whole(gaps / some.min(), _EXACT):
            return float(some.min())
    return 0.0


def _digits_per_step(gaps: Array) -> float:
    """Return the step of a converter, from `gaps` in printed digits that each span some; or 1."""
    sizes = np.unique(gaps)
    apart = np.diff(sizes, prepend=0)
    if (rough := apart[apart > 1].min(initial=np.inf)) < _FEWEST_DIGITS or np.isinf(rough):
        return 1.0
    sizes = sizes[sizes <= _MOST_STEPS * rough]
    tried = rough + np.arange(-1, 2, 1 / (8 * _MOST_STEPS))[:, None]
    misfits = np.abs(sizes - tried * np.round(sizes / tried)).max(axis=1, initial=0)
    step = float(tried[misfits.argmin(), 0])
    # Some step fits a few gaps by chance, but they would not go to and fro among the same sizes.
    steps = np.round(gaps / step)
    recurring = 3 * np.unique(steps).size < 2 * np.count_nonzero(np.diff(steps)) - _FEWEST_CHANGES
    return step if sizes.size and misfits.min() <= 1 and recurring else 1.0


def coarser_steps(y: Array, step: float) -> Array:
    """Return the local step where values stick at levels more than `step` apart, and 0 elsewhere.

    A few significant digits leave such levels, and so does the log of a converter's steps. The
    result fades to 0 as noise moves the values from level to level.
    """
    same = y[1:] == y[:-1]
    repeats = running_mean(np.append(same[0], same) * 1.0, _WINDOW, passes=2)
    if repeats.max() <= _DITHERED:
        return np.zeros(y.size)
    levels, which = np.unique(y, return_inverse=True)
    gaps = np.pad(np.diff(levels), 2)
    fine = (gaps > 0) & (gaps <= 1.5 * step)
    smaller = np.minimum(gaps[1:], gaps[:-1]) * ~(fine[1:] | fine[:-1])
    # One gap alone may be the curve's own jump; two like ones in a row are the scale's.
    smaller *= smaller > _ALIKE * np.maximum(gaps[1:], gaps[:-1])
    own = np.maximum.reduce([smaller[:-2], smaller[1:-1], smaller[2:]])
    copies = np.bincount(which[1:][same], minlength=levels.size)
    telling = copies * ~(fine[1:-2] | fine[2:-1])
    if np.count_nonzero(own * copies) < _FEWEST_LEVELS or telling @ (own == 0) > telling.sum() / 3:
        return np.zeros(y.size)
    stuck = ((repeats - _DITHERED) / (_STUCK - _DITHERED)).clip(0, 1)
    nearby = maximum_filter1d((own * (copies > 0))[which], _WINDOW)
    return np.asarray(running_mean(nearby, _WINDOW) * np.sqrt(stuck))


def _are_whole(numbers: Array, tolerance: float) -> bool:
    return bool((np.abs(numbers - numbers.round()) <= tolerance).all())

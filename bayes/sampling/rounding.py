"""The step that values were rounded to."""

import numpy as np

from wavecred.wavelets.arrays import Array

_PRECISION = 1e-14  # values this close, relative to the largest, differ only as floats round
_EXACT, _PRINTED = 0.01, 0.2  # in steps: how far from a whole number of them a gap may be
_FEW_STEPS = 3.5  # over more of them, the doubt about a printed step adds up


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
    return step if crowded and _are_whole(near / step, _PRINTED) else 0.0


def _are_whole(numbers: Array, tolerance: float) -> bool:
    return bool((np.abs(numbers - numbers.round()) <= tolerance).all())

"""The step that values were rounded to."""

import numpy as np

from wavecred.wavelets.arrays import Array

_PRECISION = 1e-14  # values this close, relative to the largest, differ only as floats round


def rounding_step(y: Array) -> float:
    """Return the step between the values that `y` can take, as counts have one; 0 if none."""
    gaps = np.diff(np.sort(y if y.size < 20_000 else np.concatenate([y[::37], y[:2000]])))
    span = float(np.ptp(y))
    gaps = gaps[gaps > _PRECISION * np.abs(y).max()]
    step = float(gaps.min()) if gaps.size else span
    multiples = gaps / step
    if step == 0 or (np.abs(multiples - multiples.round()) > 0.01).any():
        return 0.0
    return step

"""Errors that recording adds, and that no average takes away. Each is an sd for every sample."""

import numpy as np

from wavecred.wavelets.arrays import Array

# About a third of the largest error, since a band reaches three sds or more.
_SD_PER_RISE, _SD_PER_STEP, _SD_PER_HEIGHT = 0.35, 0.2, 0.45
_LEAST_SD = 0.28  # steps; rounding alone has an sd of 0.289
_PILED = 4  # times the count of the next level
_FINE = 3  # steps in an sd of the noise; coarser values pile up as counts do


def timing_doubt(estimate: Array, held_for: Array) -> Array:
    """Allow for a held value to belong to any of the rows that show it."""
    rises = np.pad(np.abs(np.diff(estimate)) * (1 - 1 / held_for), 1)
    return np.asarray(_SD_PER_RISE * np.maximum(rises[1:], rises[:-1]))


def coarse_doubt(y: Array, step: float, coarser: Array, sd: Array) -> Array:
    """Allow for values that stick at one level: of `coarser` steps, or of one that `sd` omits."""
    omitted = (sd < _LEAST_SD * step) & (np.ptp(y) > 2.5 * step)  # fewer levels show no scale
    return _SD_PER_STEP * np.maximum(coarser, step * omitted)


def clipping_doubt(y: Array, step: float, estimate: Array, sd: Array) -> Array:
    """Allow for noise that was cut off at a floor or a ceiling, which draws the mean off it.

    `y` are the rows, and `sd` is that of one row at each sample.
    """
    doubt = np.zeros(estimate.size)
    for values, fitted in ((y, estimate), (-y, -estimate)):
        piled = values == (floor := values.min())
        if (count := np.count_nonzero(piled)) < _PILED or piled.all():
            continue
        if count >= _PILED * np.count_nonzero(values == values[~piled].min()):
            height = (fitted - floor).clip(0)
            doubt += height * np.exp(-((height / sd) ** 2) / 2) * (sd > _FINE * step)
    return _SD_PER_HEIGHT * doubt

"""What a stiff trend cannot follow, and would pass on to the cycle: glitches and steps.

Rows are sorted by x, and `sd` need only be right up to a factor.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from wavecred.wavelets.arrays import Array

_PLAIN = 2.0  # times what nine rows in ten show
_MOST_STEPS = 6


def first_trust(y: Array, sd: Array, rounding: float) -> Array:
    """Return weights that discount the rows far from their neighbours, before they bend a fit."""
    apart = np.abs(y - median_filter(y, 5, mode="mirror")) / sd
    return 1 / np.maximum(apart / _usual(apart, rounding) / _PLAIN, 1) ** 2


def lone_steps(x: Array, y: Array, sd: Array, period: float, rounding: float) -> Array:
    """Return the steps that do not recur a period away, as curves (steps, n), largest first."""
    calm = median_filter(y, 3, mode="mirror")
    rises, unit = np.diff(calm), np.maximum(sd[1:], sd[:-1])
    sizes = np.abs(np.diff(y)) / unit
    nearby = maximum_filter1d(sizes, 3)
    recurring = np.interp([x[1:] - period, x[1:] + period], x[1:], nearby, 0, 0).max(axis=0)
    scores = np.abs(rises) / unit / np.maximum(recurring, _usual(sizes, rounding))
    found = np.flatnonzero(scores > _PLAIN)
    found = found[np.argsort(-scores[found])][:_MOST_STEPS, None]
    return rises[found] * (np.arange(x.size) > found)


def _usual(sizes: Array, rounding: float) -> float:
    return max(float(np.quantile(sizes, 0.9)), rounding)

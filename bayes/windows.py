"""Filters on a sequence that is mirrored at its ends."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wavecred.wavelets.arrays import Array

_LONGEST_DIRECT_WINDOW = 64


def running_mean(values: Array, width: int, passes: int = 1) -> Array:
    """Average over an odd `width` of points, `passes` times over."""
    for _ in range(passes):
        padded = _mirrored(values, width // 2, width // 2)
        if width <= _LONGEST_DIRECT_WINDOW:
            values = np.convolve(padded, np.full(width, 1 / width), "valid")
        else:
            sums = np.concatenate([[0], np.cumsum(padded)])
            # Differences of sums round; no average lies outside the values.
            values = np.clip((sums[width:] - sums[:-width]) / width, values.min(), values.max())
    return values


def running_max(values: NDArray[Any], width: int) -> NDArray[Any]:
    """Return the maximum over a short, odd `width` of points."""
    padded = _mirrored(values, width // 2, width // 2)
    return reduce(np.maximum, (padded[lag : lag + values.size] for lag in range(width)))


def around(values: Array, reach: int) -> Array:
    """Return a view of the points within `reach` of each point, one row for each."""
    return sliding_window_view(np.pad(values, reach, "reflect"), 2 * reach + 1)


def filtered(values: Array, taps: Array) -> Array:
    """Convolve with `taps`, centred, repeating the outermost outputs that need no padding."""
    inner = np.convolve(values, taps, "valid")
    lost = taps.size - 1
    return _mirrored(inner, lost // 2, lost - lost // 2)


def _mirrored(values: NDArray[Any], left: int, right: int) -> NDArray[Any]:
    if max(left, right) > values.size:
        return np.pad(values, (left, right), "symmetric")
    # np.pad would cost more than the filter itself on a short curve.
    return np.concatenate([values[:left][::-1], values, values[::-1][:right]])

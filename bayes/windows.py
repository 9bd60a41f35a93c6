"""Filters on a sequence that is mirrored at its ends."""

import numpy as np

from wavecred.wavelets.arrays import Array

_LONGEST_DIRECT_WINDOW = 200


def running_mean(values: Array, width: int, passes: int = 1) -> Array:
    """Average over an odd `width` of points, `passes` times over."""
    for _ in range(passes):
        padded = np.pad(values, width // 2, "symmetric")
        if width <= _LONGEST_DIRECT_WINDOW:
            values = np.convolve(padded, np.full(width, 1 / width), "valid")
        else:
            sums = np.concatenate([[0], np.cumsum(padded)])
            # Differences of sums round; no average lies outside the values.
            values = np.clip((sums[width:] - sums[:-width]) / width, values.min(), values.max())
    return values


def filtered(values: Array, taps: Array) -> Array:
    """Convolve with `taps`, centred, repeating the outermost outputs that need no padding."""
    inner = np.convolve(values, taps, "valid")
    lost = taps.size - 1
    return np.pad(inner, (lost // 2, lost - lost // 2), "symmetric")

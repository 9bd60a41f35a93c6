"""Running means of a sequence that is mirrored at its ends."""

import numpy as np

from wavecred.wavelets.arrays import Array

_LONGEST_DIRECT_WINDOW = 64


def running_mean(values: Array, width: int, passes: int = 1) -> Array:
    """Average over an odd `width` of points, `passes` times over."""
    for _ in range(passes):
        padded = _mirrored(values, width // 2)
        if width <= _LONGEST_DIRECT_WINDOW:
            values = np.convolve(padded, np.full(width, 1 / width), "valid")
        else:
            sums = np.concatenate([[0], np.cumsum(padded)])
            # Differences of sums round; no average lies outside the values.
            values = np.clip((sums[width:] - sums[:-width]) / width, values.min(), values.max())
    return values


def _mirrored(values: Array, reach: int) -> Array:
    if reach > values.size:
        return np.pad(values, reach, "symmetric")
    # np.pad would cost more than the filter itself on a short curve.
    return np.concatenate([values[:reach][::-1], values, values[::-1][:reach]])

"""The evidence for a jump at each place, whatever smooth curve it sits on.

A Haar coefficient is the best test for a jump on a flat line, but on a slope it is large
everywhere. Its neighbours on the same level say how large the slope alone would make it.
"""

from functools import cache

import numpy as np

from wavecred.bayes.network.backend import NUMPY
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.frame import SHIFTS

_BOXES = 4  # on each side, each half as wide as the Haar wavelet
_REACH = 2  # nodes on each side


def jump_scores(details: Array, tier: int, rows: slice) -> Array:
    """Fit a quartic and a jump around each Haar coefficient of some nodes, and return the jump.

    `details` are a tier's, Haar first. The result has the variance that they have in white noise.
    """
    around = np.arange(rows.start - _REACH, rows.stop + _REACH) % details.shape[1]
    haar = details[:, around, :SHIFTS]
    return np.asarray(NUMPY.windows(haar, 2 * _REACH + 1) @ _filter(tier > 0))


@cache
def _filter(upper: bool) -> Array:
    """Return the matrix from a run of nodes' coefficients to the middle node's scores."""
    # Even powers cancel between the two sides.
    odd = (np.arange(_BOXES) + 0.5)[:, None] ** [1, 3]
    weights = 1 - odd @ np.linalg.lstsq(odd, np.ones(_BOXES), rcond=None)[0]
    taps = np.cumsum(weights[::-1])[::-1] / np.linalg.norm(weights)
    matrix = np.zeros((2 * _REACH + 1, SHIFTS, SHIFTS), np.float32)
    # Each level's first channel, its number of channels, and how many of them a box spans.
    for first, count, box in [(0, 8, 4)] if upper else [(0, 4, 1), (4, 4, 2)]:
        for place in range(count):
            for lag in range(1 - _BOXES, _BOXES):
                node, channel = divmod(place + lag * box, count)
                matrix[_REACH + node, first + channel, first + place] = taps[abs(lag)]
    return matrix.reshape(-1, SHIFTS)

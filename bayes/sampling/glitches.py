"""Stand-ins for lone far-out values, so that the other points keep their even steps."""

import numpy as np

from wavecred.wavelets.arrays import Array, Mask


def filled(y: Array, glitches: Mask) -> tuple[Array, Array]:
    """Return `y` with each glitch interpolated, and how far off each stand-in may be."""
    if not glitches.any():
        return y, np.zeros(y.size)
    at, good = np.flatnonzero(glitches), np.flatnonzero(~glitches)
    values, doubt = y.copy(), np.zeros(y.size)
    values[at] = np.interp(at, good, y[good])
    near = values[np.clip(at[:, None] + [-2, -1, 1, 2], 0, y.size - 1)]
    bend = near @ [-1, 1, 1, -1] / 6  # takes the chord to the cubic
    values[at] += bend
    at_an_end = (at < good[0]) | (at > good[-1])
    doubt[at] = np.abs(bend) * np.where(at_an_end, 6, 1)
    return values, doubt

"""Lone far-out values: their copies, and stand-ins that let the rest keep their even steps."""

import numpy as np
from scipy.ndimage import median_filter

from wavecred.bayes.sampling.resampled import runs_of
from wavecred.wavelets.arrays import Array, Mask

_WINDOW = 9  # points; a run of copies is under half of that
_LONGEST_DROPOUT = 8  # a longer run is a dead detector, whose values stand
_FLANKS = np.arange(-3, 3)
_ABRUPT = 8  # times the usual change between the points around it
_OFF_SCALE = 1e6  # times the furthest that any other value lies from the median
_FEW = 7  # one value in so many, at most


def with_copies(y: Array, glitches: Mask) -> Mask:
    """Add the far-out points that repeat a glitch's very value, as a logger's lost readings do."""
    same = np.isin(y, y[glitches])
    if np.array_equal(same, glitches):
        return glitches
    distance = np.abs(y - median_filter(y, _WINDOW, mode="mirror"))
    return glitches | (same & (distance > np.median(distance[glitches]) / 2))


def off_scale(y: Array) -> Mask:
    """Mark a few values that dwarf the range of all the others, as a counter's limit does.

    None is marked if two neighbours differ, as on a line, or a run is long, as on a clipped pulse.
    """
    count = y.size // _FEW + 1
    if np.count_nonzero(np.abs(np.diff(y)) > 2 * np.ptp(y) / _OFF_SCALE) > 2 * count:
        return np.zeros(y.size, dtype=bool)  # more steps show on the whole range than a few make
    distance = np.abs(y - np.median(y))
    largest = np.sort(np.partition(distance, -count)[-count:])
    apart = (largest[1:] > _OFF_SCALE * largest[:-1]) & (largest[:-1] > 0)
    marked = distance >= largest[1:].min(where=apart, initial=np.inf)
    lone = not (marked[1:] & marked[:-1] & (y[1:] != y[:-1])).any()
    brief = np.diff(runs_of(marked)).max(initial=0) <= _LONGEST_DROPOUT
    return marked & bool(lone and brief)


def dropouts(y: Array, step: float) -> Mask:
    """Mark brief runs at a recurring lowest or highest value, far from a quiet curve each side."""
    marked = np.zeros(y.size, dtype=bool)
    for level in (y.min(), y.max()):
        if not 2 <= np.count_nonzero(coded := y == level) <= y.size / 3:
            continue
        runs, others = runs_of(coded), np.flatnonzero(~coded)
        runs = runs[runs[:, 1] - runs[:, 0] <= _LONGEST_DROPOUT]
        flanks = y[others.take(others.searchsorted(runs[:, :1]) + _FLANKS, mode="clip")]
        usual = np.maximum(np.abs(np.diff(flanks)).mean(axis=1), step)
        abrupt = (np.abs(flanks - level).min(axis=1) > _ABRUPT * usual) & (usual > 0)
        for start, stop in runs[abrupt]:
            marked[start:stop] = True
    return marked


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

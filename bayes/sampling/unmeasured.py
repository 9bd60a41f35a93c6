"""Values that are no measurements: filled gaps, dead stretches, and rows with a huge error bar."""

import numpy as np

from wavecred.bayes.sampling.chords import Chords
from wavecred.bayes.sampling.resampled import line_tolerance, runs_of
from wavecred.wavelets.arrays import Array, Mask

_HOPELESS = 12  # times the sd that a point's precise neighbours suggest
_FASTEST_CHANGE = 0.2  # in the log of a real sd, from one point to the next
_FLANK = 8  # points on each side of a run, which show the noise that it lacks
_CHANCE = 1e-4  # that noise alone gives so straight a run, anywhere on the curve
_PRECISION = 1e-11
_QUIETER = 100  # than its flanks, for a run to count as exact


def hopeless(x: Array, y: Array, sd: Array) -> Mask:
    """Mark points so much less precise than their neighbours that they would only add noise."""
    if sd.max() < _HOPELESS * sd.min():
        return np.zeros(sd.size, dtype=bool)
    logs, ramp = np.log(sd), _FASTEST_CHANGE * np.arange(sd.size)
    from_left = np.minimum.accumulate(logs - ramp) + ramp
    from_right = np.minimum.accumulate((logs + ramp)[::-1])[::-1] - ramp
    # It takes precise points on both sides, so that a single one does not condemn those around it.
    vague = logs > np.log(_HOPELESS) + np.maximum(from_left, from_right)
    # Far from its neighbours even so, a point is a real peak, such as a line in a count spectrum.
    return np.asarray(vague & (np.abs(y - np.interp(x, x[~vague], y[~vague])) < 4 * sd))


def exact_runs(x: Array, y: Array, step: float) -> tuple[Mask, Mask]:
    """Mark straight runs amid noise: those that fill a gap, and those where a detector was dead.

    A dead or saturated stretch lies at an end of x or of y. Its values stand, but show no noise.
    """
    filling, dead = np.zeros((2, y.size), dtype=bool)
    # A gap may have been filled in x, or row by row.
    bend = np.minimum(np.abs(Chords(x).distances(y)), np.abs(np.diff(y, 2)) / 2)
    tolerance = line_tolerance(y, np.asarray(bend, dtype=float), step)
    edges = runs_of(bend <= tolerance)
    for start, stop in edges[edges[:, 1] - edges[:, 0] >= 2 + np.log10(y.size)]:
        flanks = bend[max(start - _FLANK, 0) : start], bend[stop : stop + _FLANK]
        usual = min((np.median(flank) for flank in flanks if flank.size > 2), default=0.0)
        largest = bend[start:stop].max()
        if usual <= max(3 * tolerance, _QUIETER * (largest - 1.01 * step)):
            continue
        if y.size * (max(largest, step) / usual) ** (stop - start) > _CHANCE:
            continue
        level = np.median(y[start : stop + 2])
        if start == 0 or stop == bend.size or level in (y.min(), y.max()):
            dead[start : stop + 2] = True
        else:
            filling[start + 1 : stop + 1] = True
    return filling, dead


def is_a_formula(y: Array) -> bool:
    """Say whether high differences vanish, to the precision of floats, as no noise lets them."""
    some = y[:: 1 + y.size // 10_000]
    detail = np.diff(some, min(6, y.size // 3))
    return bool(np.abs(detail).max() <= _PRECISION * np.ptp(some))

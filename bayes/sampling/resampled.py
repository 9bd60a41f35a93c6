"""Rows that were worked out from others: values held until the next reading, or interpolated.

Such rows look like a curve with little noise. A held row repeats the value before it, and an
interpolated one the slope before it, so one test finds both.
"""

import numpy as np
from scipy.special import bdtrc

from wavecred.wavelets.arrays import Array, Indices, Mask

_NEARBY = 8  # runs further on, whose equal values show how often rounding alone repeats one
_NATURAL = 0.25  # the most that repeats make up of all such coincidences, by rounding alone
_CHANCE = 0.02  # to drop a few real rows costs little
_CLEAR = 4  # tolerances, by which a run must differ from both its neighbours
_DIGITS = 1e-3  # of a large bend; the last digits of a saved file bend a line less
_PATCHY = 1e-3  # the chance of so long a stretch without a run, below which none counts
_STRAY_BENDS = 0.15  # as a share of the measurements
_FEWEST_RUNS = 3
_BRIEF = 4  # rows; the usual run, where readings were lost at random
_UNLIKE = 0.94  # the smaller of two changes, over the larger


def held(y: Array, step: float, *, sized: bool = False, coarse: bool = False) -> Mask:
    """Mark all but the first row of each held value; the last value stands at the curve's end.

    Unequal runs are left alone on a `coarse` scale. So are long ones if the noise is `sized`, since
    they may be a model's noise-free steps.
    """
    if not (copies := _repeats(y, 0.0, _CLEAR * step)).any():
        return copies
    firsts = np.flatnonzero(~copies)
    lengths = np.diff(firsts, append=y.size)
    if (coarse or (sized and np.median(lengths) > _BRIEF)) and not _regular(lengths):
        return np.zeros_like(copies)
    copies[firsts[-1]], copies[-1] = True, False
    return copies


def interpolated(x: Array, y: Array, step: float) -> Mask:
    """Mark the rows that lie on straight lines between measured ones."""
    rises, steps = np.diff(y), np.diff(x)
    bends = np.abs(np.diff(rises))
    tolerance = 2 * line_tolerance(y, bends / 2, step)
    inner = _repeats(rises, tolerance, _CLEAR * tolerance)  # filled row by row
    if not inner.any() and steps.max() > (1 + _DIGITS) * steps.min():
        scale = np.median(steps) / steps
        inner = _repeats(rises * scale, tolerance * scale, _CLEAR * tolerance)
    # Level runs are a floor, such as a histogram's empty bins.
    if np.count_nonzero(np.abs(rises[inner]) > tolerance) < _FEWEST_RUNS:
        return np.zeros(y.size, dtype=bool)
    made = np.append(inner, False)
    # On a new grid, a measurement falls between two rows and bends both. The nearer one stays.
    runs = runs_of(~made)
    lengths = runs[:, 1] - runs[:, 0]
    pairs = runs[lengths == 2, 0]
    if 3 * pairs.size > len(runs) and np.mean(lengths > 2) < _STRAY_BENDS:
        bends = np.pad(bends, 1, constant_values=np.inf)
        made[pairs + (bends[pairs] > bends[pairs + 1])] = True
    return made


def line_tolerance(y: Array, distances: Array, step: float) -> float:
    """Return how far rounding moves a row off its chord; `distances` are those seen."""
    some = np.sort(distances[:: 1 + y.size // 2000])
    large = float(some[9 * (some.size - 1) // 10])
    return max(1.01 * step, _DIGITS * large, 8 * float(np.spacing(np.abs(y).max())))


def runs_of(marked: Mask) -> Indices:
    """Return the start and the stop of each run of marked rows, shape (runs, 2)."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)


def _repeats(values: Array, tolerance: Array | float, clear: float) -> Mask:
    """Mark the values that equal the one before, unless rounding or a flat curve explains them."""
    tolerance = np.broadcast_to(tolerance, values.size)
    changes = np.abs(np.diff(values))
    allowed = np.maximum(tolerance[1:], tolerance[:-1])
    same = np.append(False, changes <= allowed)
    if (repeats := np.count_nonzero(same)) < _FEWEST_RUNS:
        return np.zeros_like(same)
    firsts = np.flatnonzero(~same)
    levels, tolerance, changes = values[firsts], tolerance[firsts], changes[firsts[1:] - 1]

    def equal(runs: Indices | slice, lag: int) -> Mask:
        return np.abs(levels[runs][lag:] - levels[runs][:-lag]) <= tolerance[runs][lag:]

    chances = sum(np.count_nonzero(equal(slice(None), 2 + lag)) for lag in range(_NEARBY))
    others = int(max(chances, np.count_nonzero(changes <= clear)))
    if not _beyond_chance(int(repeats), others):  # even if all counted; most curves stop here
        return np.zeros_like(same)
    lengths = np.diff(firsts, append=values.size)
    before, after = np.append(np.inf, changes), np.append(changes, np.inf)
    plain = np.minimum(before, after) > clear
    if not _regular(lengths):  # on a coarse scale, a run is entered and left by a step each
        plain &= np.minimum(before, after) < _UNLIKE * np.maximum(before, after)
    long = np.flatnonzero(lengths > 1)
    for lag in (1, 2):  # runs that soon return to one level are a floor, a ceiling or a baseline
        returns = equal(long, lag)
        plain[long[lag:][returns]] = plain[long[:-lag][returns]] = False
    if 2 * (count := np.count_nonzero(plain[long])) <= long.size:
        return np.zeros_like(same)
    # Where a curve is level, noise that alone was resampled shows runs, and elsewhere none.
    longest = np.diff(long, prepend=-1, append=firsts.size).max() - 1
    if long.size * (1 - long.size / firsts.size) ** longest < _PATCHY:
        return np.zeros_like(same)
    return same & _beyond_chance(int(count), others)


def _beyond_chance(runs: int, other_coincidences: int) -> bool:
    return bool(bdtrc(runs - 1, runs + other_coincidences, _NATURAL) < _CHANCE)


def _regular(lengths: Indices) -> bool:
    """Say whether most rows lie in runs that are about as equal as the months are."""
    usual = np.median(lengths)
    equal = np.abs(lengths - usual) <= 1 + usual / 15
    return bool(usual > 1 and np.average(equal, weights=lengths) > 0.8)

"""Where a curve must rise, fall and turn, from one statement about adjacent local means.

The statement: at every position and for runs of every length in `run_lengths`, the difference of
two adjacent means of the data lies within a critical number of standard deviations of the same
difference for the curve. All that follows from it holds together, whatever the curve.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wavecred.bands.critical.scan import scan_threshold
from wavecred.bands.curves.local_means import LocalMeans
from wavecred.bayes.posterior import scale_nodes
from wavecred.wavelets.arrays import Array, Indices

_FACTORS = np.geomspace(1, 1000, 300)


@dataclass(frozen=True, eq=False)
class Changes:
    """Ranges ``start:stop`` whose halves differ in one direction, none holding a shorter one.

    So `start`, `middle` and `stop` all ascend. `strength` is the difference in standard deviations.
    """

    start: Indices
    stop: Indices
    strength: Array

    @property
    def middle(self) -> Indices:
        return (self.start + self.stop) // 2


def run_lengths(points: int) -> list[int]:
    """Return 1, 2, 3, 4, 6, 8, 11, 16, ... up to half of the points."""
    lengths = np.round(2 ** np.arange(0, np.log2(points / 2), 0.5)).astype(int)
    return sorted({*lengths.tolist(), points // 2})


def find_changes(means: LocalMeans, dof: float, level: float) -> tuple[Changes, Changes]:
    """Return the rises and the falls."""
    n, lengths = means.size, run_lengths(means.size)
    # By Šidák's inequality the lengths' levels multiply. Equal shares keep the many short runs
    # from setting the threshold for the few long ones.
    each = level ** (1 / len(lengths))
    thresholds = np.zeros(len(lengths))
    for place, length in enumerate(lengths):
        steps = n - 2 * length
        correlation = _shifted_correlation(means, length) if steps else np.ones(0)
        thresholds[place] = scan_threshold(correlation, means.memory, np.inf, each, repeats=steps)
    thresholds *= _scale_allowance(thresholds, dof, level)
    stops, strengths = np.full((2, n), n + 1), np.zeros((2, n))
    for length, q in zip(lengths[::-1], thresholds[::-1], strict=True):
        z = standardised_differences(means, length)
        for side, found in enumerate((np.flatnonzero(z > q), np.flatnonzero(z < -q))):
            stops[side, found], strengths[side, found] = found + 2 * length, np.abs(z[found])
    return _shortest(stops[0], strengths[0]), _shortest(stops[1], strengths[1])


def _scale_allowance(thresholds: Array, dof: float, level: float) -> float:
    """Return the factor on thresholds for known noise that pays for an estimated scale.

    All lengths share that scale, so it is paid for once. Each threshold's hazard is taken to fall
    as a normal density does.
    """
    if np.isinf(dof):
        return 1.0
    scales, weights = scale_nodes(dof, 0.04)
    squares = np.geomspace(0.05, 1e8, 400)
    fall = np.exp(-np.outer(squares - 1, thresholds**2).clip(max=1400) / 2).mean(axis=1)
    log_falls = np.interp((_FACTORS[:, None] / scales) ** 2, squares, np.log(fall))
    missed = -np.expm1(np.log(level) * np.exp(log_falls)) @ weights
    return float(np.interp(-np.log1p(-level), -np.log(missed + 1e-300), _FACTORS))


def standardised_differences(means: LocalMeans, length: int) -> Array:
    """Return, for each start, the second run's mean less the first's, in standard deviations."""
    mean, sd = means.moments(slice(None, -length), slice(length, None), length)
    covariance = means.stationary_covariance
    rho = covariance(0, length, length, 2 * length) / covariance(0, length, 0, length)
    left, right = sd[:-length], sd[length:]
    return (mean[length:] - mean[:-length]) / np.sqrt(left**2 + right**2 - 2 * rho * left * right)


def stretches(changes: Changes) -> list[tuple[int, int, int]]:
    """Join overlapping changes; return each group's first point, last point and clearest split."""
    start, stop, middle = changes.start, changes.stop, changes.middle
    if start.size == 0:
        return []
    edges = [0, *(1 + np.flatnonzero(start[1:] >= stop[:-1])).tolist(), start.size]
    length, groups = stop - start, []
    overlapping_to = np.searchsorted(start, stop - 1)
    overlapping_from = np.searchsorted(stop - 1, start, "right")
    for low, high in pairwise(edges):
        # Changes that overlap may be one and the same, which the shortest of them places best.
        first = low + length[low : overlapping_to[low]].argmin()
        last = high - 1 - length[overlapping_from[high - 1] : high][::-1].argmin()
        clearest = first + changes.strength[first : last + 1].argmax()
        groups.append((int(start[first]), int(stop[last]) - 1, int(middle[clearest])))
    return groups


def turns(rises: Changes, falls: Changes) -> list[tuple[bool, int, int]]:
    """Return distinct turns in order: whether it is a peak, and the points it lies between.

    A rise and then a fall prove a peak if their inner halves both lie between their middles.
    """
    if rises.start.size == 0 or falls.start.size == 0:
        return []
    sides = rises, falls
    following = _following(rises, falls), _following(falls, rises)
    preceding = _preceding(falls, rises), _preceding(rises, falls)

    def walk(side: int) -> list[tuple[bool, int, int]]:
        found, at = [], 0
        while (at := following[side][at]) < sides[1 - side].start.size:
            since = sides[side].start[preceding[side][at]]
            found.append((side == 0, int(since), int(sides[1 - side].stop[at]) - 1))
            side = 1 - side
        return found

    return max(walk(0), walk(1), key=len)


def _following(these: Changes, others: Changes) -> Indices:
    """Return, for each of `these`, the first of `others` that makes a turn after it."""
    return np.maximum(
        np.searchsorted(others.start, these.middle), np.searchsorted(others.middle, these.stop)
    )


def _preceding(these: Changes, others: Changes) -> Indices:
    """Return, for each of `these`, the last of `others` that makes a turn before it."""
    by_middle = np.searchsorted(others.middle, these.start, "right")
    return np.minimum(by_middle, np.searchsorted(others.stop, these.middle, "right")) - 1


def _shortest(stops: Indices, strengths: Array) -> Changes:
    """Keep the ranges that hold no other; a start without one has a stop past the end."""
    later = np.append(np.minimum.accumulate(stops[::-1])[::-1][1:], stops.size + 1)
    kept = np.flatnonzero(stops < later)
    return Changes(kept, stops[kept], strengths[kept])


def _shifted_correlation(means: LocalMeans, length: int) -> Array:
    """Return the correlation of a difference with the one a point further on."""
    starts, signs = np.array([0, length]), np.array([-1, 1])
    a, c = starts[:, None], starts + np.arange(2)[:, None, None]
    variance, shifted = signs @ means.stationary_covariance(a, a + length, c, c + length) @ signs
    return np.array([shifted / variance])

"""Where one curve ends and the next begins, going by x."""

from itertools import pairwise

import numpy as np

from wavecred.wavelets.arrays import Array, Indices

_LEAST_RETURN = 0.02  # of the range of x: a smaller turn is a wobble
_JITTERS = 5  # a turn must also pass this many of x's typical second differences
_LEAST_SHARED = 3  # values of x that each of two sweeps has where they overlap
_APEX_JUMP = 5  # times the steps of y beside it
_NEAR = 20  # rows that show the direction of x beside a note


def curve_starts(x: Array, paragraph: Indices) -> list[int]:
    """Return the row at which each curve starts.

    `paragraph` counts the headers, notes and blank lines above each row. A curve starts where x
    restarts after one of these, or turns back. Where x restarts with nothing between, the rows are
    repeats of one curve.
    """
    steps = np.diff(x)
    if (steps >= 0).all() or (steps <= 0).all():
        return [0]
    starts = [0]
    for row in (np.flatnonzero(np.diff(paragraph)) + 1).tolist():
        if _restarts(x, starts[-1], row):
            starts.append(row)
    return [
        start + turn
        for start, stop in pairwise([*starts, x.size])
        for turn in _sweeps(x[start:stop])
    ]


def with_apexes_settled(starts: list[int], x: Array, y: Array, paragraph: Indices) -> list[int]:
    """Move the row at a turn to the next sweep, if its y plainly belongs there."""
    settled = [0]
    for start in starts[1:]:
        near = slice(start - 3, start + 1)
        if start - settled[-1] > 3 and not np.ptp(paragraph[near]):
            dx, dy = np.abs(np.diff([x[near], y[near]]))
            is_turn = dx[2] < 2 * dx[:2].max()
            start -= bool(is_turn and dy[1] > _APEX_JUMP * max(dy[0], dy[2]))
        settled.append(start)
    return settled


def _restarts(x: Array, start: int, row: int) -> bool:
    if row - start < 2 or x.size - row < 2:
        return False
    if x[start] != x[start + 1] and np.array_equal(x[start : start + 2], x[row : row + 2]):
        return bool(x[row - 1] != x[row] or row - start > 2)
    before = x[max(start, row - _NEAR) : row]
    if not _is_directed(before):
        # x may jitter from row to row, and still move steadily along its range.
        before = x[start : row : (row - start) // _NEAR + 1]
        if row - start <= _NEAR or not _is_directed(before):
            return False
    travel, jump = before[-1] - before[0], x[row] - x[row - 1]
    against = np.diff(before) * -np.sign(travel)
    is_short = before.size <= 3  # so few rows are often in order by chance
    if is_short and not _is_directed(x[row : row + 3]):
        return False
    return bool(travel * jump < 0 and abs(jump) > _JITTERS * max(against.max(), 0))


def _is_directed(x: Array) -> bool:
    return bool(abs(x[-1] - x[0]) > 0.8 * np.abs(np.diff(x)).sum())


def _sweeps(x: Array) -> list[int]:
    """Return the row at which each sweep of a loop starts, or [0] if this is no loop."""
    moves = np.flatnonzero(np.diff(x, prepend=np.nan))  # a held x counts once
    path = x[moves]
    if path.size < 2 * _LEAST_SHARED + 3 or not _is_continuous(path):
        return [0]
    span = np.ptp(path)
    jitter = _JITTERS * np.median(np.abs(np.diff(path, 2)))
    ends = [
        0,
        *_turning_points(path, np.clip(jitter, _LEAST_RETURN * span, span / 2)),
        path.size - 1,
    ]
    lengths = np.diff(ends)
    if lengths[lengths > _LEAST_SHARED].sum() < 0.8 * lengths.sum():
        return [0]  # x is in no order
    legs = [path[start : stop + 1] for start, stop in pairwise(ends)]
    if not any(_overlap(*pair) for pair in pairwise(legs)):
        return [0]
    # After a jump, the far end opens the next sweep; after a turn, the apex closes the last one.
    starts = [
        moves[end] if length == 1 else moves[end] + 1
        for end, length, following in zip(ends[1:-1], lengths, lengths[1:], strict=False)
        if following > 1
    ]
    return [0, *(int(start) for start in starts if start > 1)]


def _is_continuous(path: Array) -> bool:
    """Tell x that travels from x in random order, where a step keeps its direction 1 time in 3."""
    steps = np.diff(path)
    keeps_direction = np.mean(np.sign(steps[1:]) == np.sign(steps[:-1])) > 2 / 3
    return bool(
        keeps_direction or np.median(np.abs(steps)) < np.ptp(np.quantile(path, [0.25, 0.75])) / 10
    )


def _turning_points(path: Array, least: float) -> list[int]:
    """Return the extremes from which the path comes back by more than `least`."""
    rising = np.diff(path) > 0
    places = [0, *(np.flatnonzero(rising[1:] != rising[:-1]) + 1).tolist(), path.size - 1]
    turns, direction = [], 0
    low = high = (float(path[0]), 0)
    for point in zip(path[places].tolist(), places, strict=True):
        low, high = min(low, point), max(high, point)
        if direction >= 0 and high[0] - point[0] > least:
            turns += [high[1]] * (direction > 0)
            direction, low = -1, point
        elif direction <= 0 and point[0] - low[0] > least:
            turns += [low[1]] * (direction < 0)
            direction, high = 1, point
    return turns


def _overlap(first: Array, second: Array) -> bool:
    """Say whether both legs pass through a common stretch of x, and neither just jumps over it."""
    low, high = max(first.min(), second.min()), min(first.max(), second.max())
    inside = [((leg > low) & (leg < high)).sum() >= _LEAST_SHARED for leg in (first, second)]
    steady = [np.abs(np.diff(leg)).max() < np.ptp(leg) / _NEAR for leg in (first, second)]
    return any(inside) and all(np.logical_or(inside, steady))

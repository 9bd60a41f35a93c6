"""Curves with their own x, as rows of one table."""

import numpy as np
lazy from scipy.interpolate import CubicHermiteSpline

from wavecred.wavelets.arrays import Array, Mask

_SAME_GRID = 0.6  # a typical curve's share of all the x in its range, if they come from one grid
_GAP = 3.0  # times the steps nearby
_SHORT_GAP = 3  # points
_FILLING_PASSES = 3


def tabulate(curves: list[tuple[Array, Array]]) -> tuple[Array, Array, Array]:
    """Return sorted x from among the curves' own, a row for each, and the doubt about their mean.

    Each curve is its x and its y, in any order. One that was sampled between the others' points is
    interpolated by cubics, and is NaN across its gaps and beyond its ends. The doubt is how far
    straight lines would have moved the mean, which is an error that all the curves share.
    """
    if all(x is curves[0][0] or np.array_equal(x, curves[0][0]) for x, _ in curves):
        x, order = np.unique(curves[0][0], return_index=True)
        if x.size == curves[0][0].size:
            return x, np.array([y[order] for _, y in curves]), np.zeros(x.size)
    tidy = [_sorted(x, y) for x, y in curves]
    grid = np.unique(np.concatenate([x for x, _ in tidy]))
    shares = [x.size / (1 + np.ptp(np.searchsorted(grid, x))) for x, _ in tidy if x.size]
    if shares and np.quantile(shares, 0.25, method="lower") < _SAME_GRID:
        grid = _common_grid([x for x, _ in tidy if x.size])
        table, moved = np.array([_resampled(x, y, grid) for x, y in tidy]), np.zeros(grid.size)
        for row, (x, y) in zip(table, tidy, strict=True):
            moved += np.nan_to_num(row - np.interp(grid, x, y)) if x.size else 0
        return grid, table, moved / np.maximum(np.isfinite(table).sum(axis=0), 1)
    table = np.full((len(tidy), grid.size), np.nan)
    for row, (x, y) in zip(table, tidy, strict=True):
        row[np.searchsorted(grid, x)] = y
    return grid, table, np.zeros(grid.size)


def bridged(x: Array, table: Array) -> Array:
    """Fill each curve's short gaps with the mean, plus its own departure from it on either side.

    Otherwise the mean would jump wherever a high or a low curve lacks a value.
    """
    missing = np.isnan(table)
    if not missing.any():
        return table
    table, places, gaps = table.copy(), np.arange(x.size), {}
    for row in np.flatnonzero(missing.any(axis=1) & ~missing.all(axis=1)):
        seen = places[~missing[row]]
        lengths = np.diff(seen, prepend=-1, append=x.size) - 1
        absent = places[missing[row]]
        gaps[row] = seen, absent[np.repeat(lengths, lengths) <= _SHORT_GAP]
    complete = missing.sum(axis=0) <= np.median(missing.sum(axis=0))
    for _ in range(_FILLING_PASSES):
        mean = np.nanmean(table, axis=0)
        for row, (seen, short) in gaps.items():
            anchors = seen[complete[seen]] if 2 * complete[seen].sum() > seen.size else seen
            departure = np.interp(x[short], x[anchors], table[row, anchors] - mean[anchors])
            others = np.nansum(table[:, short], axis=0) - np.nan_to_num(table[row, short])
            count = np.isfinite(table[:, short]).sum(axis=0) - np.isfinite(table[row, short])
            # The filled value is itself part of the mean that it departs from.
            table[row, short] = (others + (count + 1) * departure) / count
    return table


def _sorted(x: Array, y: Array) -> tuple[Array, Array]:
    """Return a curve's distinct x that have a value, and its mean at each."""
    seen = ~np.isnan(y)
    distinct, group = np.unique(x[seen], return_inverse=True)
    return distinct, np.bincount(group, y[seen]) / np.bincount(group)


def _common_grid(grids: list[Array]) -> Array:
    """Return the x of a curve of middling length, carried on by the others where it has none."""
    grids = sorted(grids, key=lambda x: (x.size, x[0], x[-1], x.sum()))
    grid = grids[len(grids) // 2]
    for x in (x for x in reversed(grids) if x.size > 1):
        after, ends = np.searchsorted(grid, x), np.concatenate([[-np.inf], grid, [np.inf]])
        room = np.minimum(x - ends[after], ends[after + 1] - x)
        free = np.concatenate([[True], _gaps(grid), [True]])[after]
        grid = np.union1d(grid, x[free & (room > np.median(np.diff(x)) / 2)])
    return grid


def _gaps(x: Array) -> Mask:
    """Mark the steps that are far longer than those on both sides."""
    steps = np.diff(x)
    if steps.size < 2:
        return np.zeros(steps.size, dtype=bool)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(steps, 4, "reflect"), 9)
    return np.asarray(steps > _GAP * np.sort(around)[:, -2])


def _resampled(x: Array, y: Array, grid: Array) -> Array:
    if x.size < 2:
        return np.full(grid.size, np.nan)
    # Grids that differ only by rounding must not lose their ends.
    low, high = x[0] - (x[1] - x[0]) / 10, x[-1] + (x[-1] - x[-2]) / 10
    interval = (np.searchsorted(x, grid) - 1).clip(0, x.size - 2)
    known = (grid >= low) & (grid <= high) & (~_gaps(x)[interval] | np.isin(grid, x))
    # Two samples close together would throw a spline far out, so slopes come from wider chords.
    before, after = (
        np.maximum(np.arange(x.size) - 1, 0),
        np.minimum(np.arange(1, x.size + 1), x.size - 1),
    )
    slopes = (y[after] - y[before]) / (x[after] - x[before])
    return np.where(known, CubicHermiteSpline(x, y, slopes)(grid), np.nan)

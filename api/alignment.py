"""Another curve, such as a model or a threshold, put on a fit's sorted x."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.axis import Axis
from wavecred.bayes.sampling.row_order import plainly_fits_better
from wavecred.curve import Curve
from wavecred.inputs import counts_rows, index_of, index_positions, numbers
from wavecred.wavelets.arrays import Array


def on_x(f: Any, x: NDArray[Any], curve: Curve | None, name: str) -> Array:
    """Return the values of `f` on the sorted `x` of a fit to `curve`.

    A Series is aligned by its index: to the rows if it has their labels, and otherwise to x,
    linearly and with NaN beyond its ends. An array is on `x` already, and is refused if it
    plainly is in the order of the rows instead.
    """
    values, index = numbers(f, name), index_of(f)
    where = None if index is None else _where(index, x, curve)
    if where is not None:
        values = interpolated(where, values, x, bridge_gaps=False)
    elif values.size != x.size:
        raise ValueError(f"{name} has {values.size} values, but x has {x.size}")
    # The index 0, 1, 2, ... may be an accident, so it earns no more trust than an array.
    if curve is not None and (where is None or counts_rows(index)):
        _check_order(numbers(f, name), x, curve, name, by_rows=where is not None)
    return values


def interpolated(where: NDArray[Any], y: Array, x: NDArray[Any], *, bridge_gaps: bool) -> Array:
    """Return a curve at `x`, with its ties averaged, and NaN beyond its ends."""
    seen = ~np.isnan(y)
    if not seen.any():
        return np.full(x.size, np.nan)
    if bridge_gaps:
        where, y, seen = where[seen], y[seen], seen[seen]
    axis = Axis.of(x)
    known, group = np.unique(axis.numbers(where), return_inverse=True)
    with np.errstate(invalid="ignore"):
        means = np.bincount(group, np.where(seen, y, 0)) / np.bincount(group, seen)
    wanted = axis.numbers(x)
    slack = 1e-9 * (known[-1] - known[0])  # an end that was computed in another way
    inside = (wanted >= known[0] - slack) & (wanted <= known[-1] + slack)
    return np.where(inside, np.interp(wanted, known, means), np.nan)


def _where(index: Any, x: NDArray[Any], curve: Curve | None) -> NDArray[Any] | None:
    """Return the x of each label, or None if the labels say nothing of x."""
    if curve is not None and curve.index is not None:
        if index.equals(curve.index):
            return curve.x
        if curve.index.is_unique and len(index) == len(curve.index):
            rows = curve.index.get_indexer(index)
            if (rows >= 0).all():
                return curve.x[rows]
    where = None if counts_rows(index) else index_positions(index)
    if where is None or where.dtype.kind != x.dtype.kind or where.size == 0:
        return None
    without_x = curve is not None and curve.index is None and counts_rows(curve.x)
    overlaps = where.min() <= x[-1] and where.max() >= x[0]
    return where if overlaps and not (without_x and where.size == x.size) else None


def _check_order(given: Array, x: NDArray[Any], curve: Curve, name: str, *, by_rows: bool) -> None:
    if not given.size == curve.x.size == x.size or (curve.x[1:] >= curve.x[:-1]).all():
        return
    order = np.argsort(curve.x)
    if not np.array_equal(curve.x[order], x):
        return
    taken, other = (given[order], given) if by_rows else (given, given[order])
    if plainly_fits_better(curve.y[order], other, taken):
        if by_rows:
            fault = "seems to be on the sorted x, but its index is that of the rows"
        else:
            fault = "seems to be in the order of the rows, but an array must be on the sorted x"
        raise ValueError(f"{name} {fault}; give it as pandas.Series(values, index=its_x)")

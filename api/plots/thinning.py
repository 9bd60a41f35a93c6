"""Long curves cut down to the resolution of print, losing no spike and narrowing no band."""

import numpy as np
from matplotlib.axes import Axes

from wavecred.wavelets.arrays import Array, Indices

STRIPS = 2000  # more than a printed figure has pixel columns
MOST_VERTICES = 4 * STRIPS


def envelope(x: Array, lower: Array, upper: Array, log: bool = False) -> tuple[Array, Array, Array]:
    """Return a band with few vertices that contains the given one. `x` is sorted."""
    if x.size <= MOST_VERTICES:
        return x, lower, upper
    starts = _strip_starts(x, log)
    ends = np.append(starts[1:], x.size) - 1
    return (
        np.column_stack([x[starts], x[ends]]).ravel(),
        np.minimum.reduceat(lower, starts).repeat(2),
        np.maximum.reduceat(upper, starts).repeat(2),
    )


def extremes(x: Array, y: Array, log: bool = False) -> Indices:
    """Return the indices of each strip's first, lowest, highest and last point. `x` is sorted."""
    if x.size <= MOST_VERTICES:
        return np.arange(x.size)
    starts = _strip_starts(x, log)
    kept = [
        start + np.array([0, strip.argmin(), strip.argmax(), strip.size - 1])
        for start, strip in zip(starts, np.split(y, starts[1:]), strict=True)
    ]
    return np.unique(kept)


def _strip_starts(x: Array, log: bool) -> Indices:
    if log and x[-1] > 0:
        edges = np.append(x[0], np.geomspace(x[x > 0][0], x[-1], STRIPS, endpoint=False))
    else:
        edges = np.linspace(x[0], x[-1], STRIPS, endpoint=False)
    return np.unique(np.searchsorted(x, edges))


def visible(ax: Axes, x: Array, y: Array) -> tuple[Array, Array]:
    """Keep one point in each cell of a grid finer than the markers."""
    if x.size <= MOST_VERTICES:
        return x, y
    column, row = _cells(x, ax.get_xscale(), 800), _cells(y, ax.get_yscale(), 400)
    kept = np.unique(column * 400 + row, return_index=True)[1]
    return x[kept], y[kept]


def _cells(values: Array, scale: str, count: int) -> Indices:
    if scale == "log" and values.max() > 0:
        values = np.log(np.maximum(values, values[values > 0].min()))
    return ((values - values.min()) / (np.ptp(values) or 1.0) * (count - 1)).astype(int)

"""What one of several curves has alone: a stray row, a spike, or a shape unlike the rest."""

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter
from scipy.special import fdtri

from wavecred.bayes.noise.pooling import nearby_mean
from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.bayes.sampling.ties import average_ties
from wavecred.wavelets.arrays import Array, Indices, Mask

_WINDOW, _SHORT_WINDOW = 9, 5  # points; a spike is under half of that
_FAR_OUT = 7.0  # sds
_STRAY = 10.0  # sds; more than for a spike, since a few rows tell their own sd poorly
_FALSE_NAMING = 0.001
_UNLIKE = 3.0  # times the others' distance from the median curve, at least
_MOST_COMPARED = 64
_FEW_ROWS = 8  # at one x; among more, a row must lie further out, as a skewed tail reaches further
_NEARER = 3.0  # times, that one row of two must be to the curve around them


def stray_rows(x: Array, y: Array, least_sd: Array) -> Mask:
    """Mark each row that lies far from the others at its x, as one bad well of three does."""
    means = average_ties(x, y, np.ones(y.size))
    variance, tied = means.scatter * means.counts, means.counts > 1
    if np.count_nonzero(tied) < FEWEST_POINTS:
        return np.zeros(y.size, dtype=bool)
    usual = np.zeros(variance.size)
    usual[tied] = median_filter(variance[tied], 5, mode="mirror")
    usual = usual.clip(np.median(variance[tied]))
    at = means.x.searchsorted(x)
    count = np.maximum(means.counts[at], 2)
    squares = ((y - means.y[at]) * count / (count - 1)) ** 2  # from the other rows' mean
    others = (variance[at] - squares / count) * (count - 1) / (count - 2).clip(1) * (count > 2)
    limit = _STRAY * np.maximum(count / _FEW_ROWS, 1)
    far = tied[at] & (squares > limit**2 * np.maximum.reduce([others, usual[at], least_sd**2]))
    # Of two rows, only the curve around them can say which is out.
    off = np.abs(y - _running_median(means.y)[at])
    partner = np.bincount(at, off)[at] - off
    return np.asarray(far & ((count > 2) | (off > _NEARER * partner)))


def without_spikes(table: Array) -> tuple[Array, Indices, Indices]:
    """Return the curves with their lone spikes smoothed over, and each spike's row and column.

    A spike is far out beside its own curve's neighbouring points and beside the other curves.
    It also dwarfs any peak that they have there, of which it could be a taller reading.
    """
    narrow = _narrow_part(table)
    if len(table) == 2:
        common = np.where(np.abs(narrow[0]) < np.abs(narrow[1]), narrow[0], narrow[1])
    else:
        common = _median(narrow)
    own, narrow = np.abs(narrow), _narrow_part(table - _typical(table, common, narrow))
    size = np.abs(narrow)
    # A quantile across the curves, which the spikes themselves do not move.
    usual = np.quantile(size[:_MOST_COMPARED], 0.75, axis=0, method="lower")
    if len(table) <= 3:
        largest = size.max(axis=0)
        usual = np.maximum(median_filter(largest, 4 * _WINDOW + 1), _running_median(largest))
    limit = _FAR_OUT * np.maximum(usual, nearby_mean(usual, 5))
    limit = np.maximum(limit, 2 * maximum_filter1d(np.abs(common), 3))
    # An edge that comes early in one curve differs from the others, but not from its neighbours.
    spikes = (size > limit) & (own > limit / 2) & (usual > 0)
    rows, columns = np.nonzero(_in_few_curves(spikes))
    if rows.size:
        table = table.copy()
        table[rows, columns] -= narrow[rows, columns]
    return table, rows, columns


def unlike_the_rest(table: Array) -> Indices:
    """Return the curves that lie further out than Gaussian scatter would, wholly or in a third."""
    if len(table) < 3:
        return np.zeros(0, dtype=int)
    centred = np.nan_to_num(table - _median(table[:_MOST_COMPARED]), copy=False)
    scale = nearby_mean(_median(centred[:_MOST_COMPARED] ** 2), (table.shape[1] // 16).bit_length())
    centred /= np.sqrt(scale + 0.1 * scale.mean() + 1e-12 * centred.var() + 1e-300)
    parts = [centred, *np.array_split(centred, 3, axis=1)]
    return np.flatnonzero(np.any([_far_out(part) for part in parts], axis=0))


def _in_few_curves(marked: Mask) -> Mask:
    return np.asarray(marked & (marked.sum(axis=0) <= max(len(marked) // 4, 1)))


def _far_out(centred: Array) -> Mask:
    count, distances = len(centred), np.einsum("kn,kn->k", centred, centred)
    ordinary = np.argsort(distances)[: count - max(count // 10, 1)]
    compared = ordinary[:: -(-ordinary.size // _MOST_COMPARED)]
    some = centred[compared]
    gram = some @ some.T
    # Curves that differ in many ways are all about equally far out; those with an offset are not.
    ways = max(np.trace(gram) ** 2 / ((gram**2).sum() + 1e-300), 1)
    chance = fdtri(ways, ways * (ordinary.size - 1), 1 - _FALSE_NAMING / count)
    return np.asarray(distances > max(chance, _UNLIKE**2) * distances[ordinary].mean())


def _typical(table: Array, common: Array, narrow: Array) -> Array:
    """Return a curve with the peaks that all have, and none of the spikes."""
    return _median(table[:_MOST_COMPARED] - narrow[:_MOST_COMPARED]) + common


def _median(table: Array) -> Array:
    """Return each column's median, leaving out NaN; 0 if it has nothing else."""
    ordered, count = np.sort(table, axis=0), np.isfinite(table).sum(axis=0)
    columns = np.arange(table.shape[1])
    return np.nan_to_num(ordered[(count - 1) // 2, columns] + ordered[count // 2, columns]) / 2


def _narrow_part(table: Array) -> Array:
    """Return each curve less its running median, and 0 where it has no value."""
    narrow = np.zeros(table.shape)
    for row, curve in zip(narrow, table, strict=True):
        seen = np.flatnonzero(~np.isnan(curve))
        if seen.size >= _SHORT_WINDOW:
            row[seen] = curve[seen] - _running_median(curve[seen])
    return narrow


def _running_median(values: Array) -> Array:
    window = _WINDOW if values.size >= 2 * _WINDOW else _SHORT_WINDOW
    return np.asarray(median_filter(values, window, mode="mirror"))

"""Rows at one x, averaged."""

from dataclasses import dataclass, fields

import numpy as np

from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.wavelets.arrays import Array, Mask

_APART = 300  # the least gap between clusters, over the largest within one
_FEWEST_TIED, _MOST_TIED = 1.5, 8  # rows a cluster, on average; more may be a curve of their own


@dataclass(frozen=True, eq=False)
class Means:
    """At each sorted distinct x: the rows' weighted mean, its sd, and their count.

    `scatter` is the mean's variance as the rows' differences show it, and 0 for a single row.
    """

    x: Array
    y: Array
    sd: Array
    counts: Array
    scatter: Array

    def where(self, kept: Mask) -> Means:
        return self if kept.all() else Means(*(getattr(self, f.name)[kept] for f in fields(self)))


def nearly_tied(x: Array) -> Array:
    """Return `x` with each tight cluster, such as three readings a minute apart each day, tied.

    In the order of the rows, a slope through such clusters would look like a staircase.
    """
    if x.size <= FEWEST_POINTS or 0 < (gaps := np.diff(x)).max() < _APART * gaps.min():
        return x
    distinct = np.unique(x)
    sizes = np.sort(gaps := np.diff(distinct))
    breaks = np.flatnonzero(sizes[1:] > _APART * sizes[:-1])
    clusters = distinct.size - 1 - breaks
    likely = (clusters >= FEWEST_POINTS) & (_MOST_TIED * clusters >= distinct.size)
    breaks = breaks[likely & (_FEWEST_TIED * clusters <= distinct.size)]
    if not breaks.size:
        return x
    apart: Mask = gaps > sizes[breaks[-1]]
    firsts: Array = distinct[np.append(True, apart)]
    # The last cluster takes its last x, so that the band still reaches every row.
    return np.append(firsts[:-1], distinct[-1])[firsts.searchsorted(x, "right") - 1]


def average_ties(x: Array, y: Array, sd: Array) -> Means:
    """Sort the rows, and average those that share an x."""
    if (x[1:] > x[:-1]).all():
        return Means(x, y, np.array(sd), np.ones(x.size), np.zeros(x.size))
    order = np.lexsort((sd, y, x))
    x, y, sd = x[order], y[order], sd[order]
    first = np.concatenate([[True], x[1:] != x[:-1]])
    if (y[1:] == y[:-1])[~first[1:]].all():
        # Every tie repeats its row exactly, so these are copies and not new measurements.
        return average_ties(x[first], y[first], sd[first])
    group = np.cumsum(first) - 1
    weights = (sd.min() / sd) ** 2
    total = np.bincount(group, weights)
    lowest = y[first]  # from which equal rows differ by exactly 0, and so have no scatter
    mean = lowest + np.bincount(group, weights * (y - lowest[group])) / total
    counts = np.bincount(group) * 1.0
    scatter = np.bincount(group, weights * (y - mean[group]) ** 2) / total / (counts - 1).clip(1)
    return Means(x[first], mean, sd.min() / np.sqrt(total), counts, scatter * (counts > 1))

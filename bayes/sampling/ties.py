"""Rows at one x, averaged."""

from dataclasses import dataclass, fields

import numpy as np

from wavecred.wavelets.arrays import Array, Mask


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

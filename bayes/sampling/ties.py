"""Rows at one x, averaged."""

from dataclasses import dataclass, fields, replace

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.wavelets.arrays import Array, Mask


@dataclass(frozen=True, eq=False)
class Means:
    """At each sorted distinct x: the rows' weighted mean, its sd, their count and sum of squares."""

    x: Array
    y: Array
    sd: Array
    counts: Array
    squares: Array

    def where(self, kept: Mask) -> "Means":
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
    mean = np.bincount(group, weights * y) / total
    squares = np.bincount(group, (y - mean[group]) ** 2).astype(float)
    return Means(x[first], mean, sd.min() / np.sqrt(total), np.bincount(group) * 1.0, squares)


def sized_by_ties(noise: Noise, means: Means) -> Noise:
    """Take the noise's scale from the scatter at tied x, which holds no signal, if it can."""
    counts, tied = means.counts, means.counts > 1
    dof = float((counts - 1).sum())
    if dof < noise.dof or not noise.is_white:
        return noise
    standard = means.squares[tied] / (noise.sd[tied] ** 2 * counts[tied])
    typical = np.quantile(standard / (counts[tied] - 1), 0.75)
    calm = standard / (counts[tied] - 1) <= 12 * typical  # leaves out groups with an outlier
    factor = standard[calm].sum() / (counts[tied][calm] - 1).sum()
    return replace(noise, sd=noise.sd * np.sqrt(factor), dof=dof) if factor > 0 else noise

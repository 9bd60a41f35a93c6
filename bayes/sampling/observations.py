"""Rows of data made ready for a prior: sorted, tied x averaged, noise and outliers found."""

from dataclasses import dataclass, replace

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise_estimation import NoiseSpec, estimate_noise, stated_noise
from wavecred.bayes.noise_level import DOF_PER_POINT
from wavecred.bayes.outliers import find_outliers
from wavecred.bayes.sampling.spacing import slides
from wavecred.bayes.windows import running_mean
from wavecred.wavelets.arrays import Array, Indices, Mask

FEWEST_POINTS = 16
_HOPELESS = 12  # times the neighbours' sd


@dataclass(frozen=True, eq=False)
class Observations:
    """One value at each sorted distinct x that has any.

    Attributes
    ----------
    x, y : (n,) arrays
    noise : Noise
        That of `y`, so smaller where tied rows were averaged.
    row_sd : (n,) array
        The noise's sd for a single row.
    outliers : int array
        Positions in `x` of lone far-out points.
    scatter_ratio : float or None
        The scatter over the stated sd, if they disagree.
    rescaled : bool
        Whether the stated sds were multiplied by that ratio.
    """

    x: Array
    y: Array
    noise: Noise
    row_sd: Array
    outliers: Indices
    scatter_ratio: float | None = None
    rescaled: bool = False

    def without_outliers(self) -> "Observations":
        """Return what a prior should see, which also leaves out points that say next to nothing."""
        kept = ~_hopeless(self.x, self.y, self.noise.sd)
        kept[self.outliers] = False
        if kept.all() or kept.sum() < FEWEST_POINTS:
            return self
        noise = replace(self.noise, sd=self.noise.sd[kept])
        return Observations(self.x[kept], self.y[kept], noise, self.row_sd[kept], self.outliers[:0])


def observe(
    x: Array, y: Array, sigma: Array | float | None, spec: NoiseSpec, *, keep_outliers: bool
) -> Observations:
    """Prepare finite rows. `sigma` is one sd, one for each row, or None to estimate it."""
    sd = np.broadcast_to(1.0 if sigma is None else sigma, y.shape)
    x, y, sd, counts, ties = _average_ties(x, y, sd)
    if x.size < FEWEST_POINTS:
        raise ValueError(f"a fit needs values at {FEWEST_POINTS} or more distinct x, not {x.size}")
    ratio, rescaled = None, False
    slid = y - slides(x, y)[0]
    if sigma is None:
        noise = _calibrated(estimate_noise(slid, sd, spec), ties, counts)
    else:
        noise, ratio = stated_noise(slid, sd, spec)
        # Error bars are often too small by a common factor, and a band built on them would miss.
        if ratio is not None and ratio > 1 and np.ndim(sigma) and spec == NoiseSpec():
            noise, rescaled = replace(noise, sd=ratio * sd, dof=DOF_PER_POINT * y.size), True
    if noise.sd.min() < 1e-15 * np.ptp(y):
        raise ValueError("the noise's sd is below the precision of floats of this range")
    outliers = find_outliers(slid, noise.sd)
    if keep_outliers or y.size - outliers.size < FEWEST_POINTS:
        outliers = outliers[:0]
    return Observations(x, y, noise, noise.sd * np.sqrt(counts), outliers, ratio, rescaled)


def _average_ties(x: Array, y: Array, sd: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Return the distinct x, weighted means, their sds, row counts and sums of squares."""
    if (x[1:] > x[:-1]).all():
        return x, y, np.array(sd), np.ones(x.size), np.zeros(x.size)
    order = np.lexsort((sd, y, x))
    x, y, sd = x[order], y[order], sd[order]
    first = np.concatenate([[True], x[1:] != x[:-1]])
    if (y[1:] == y[:-1])[~first[1:]].all():
        # Every tie repeats its row exactly, so these are copies and not new measurements.
        return _average_ties(x[first], y[first], sd[first])
    group = np.cumsum(first) - 1
    weights = (sd.min() / sd) ** 2
    total = np.bincount(group, weights)
    mean = np.bincount(group, weights * y) / total
    squares = np.bincount(group, (y - mean[group]) ** 2).astype(float)
    return x[first], mean, sd.min() / np.sqrt(total), np.bincount(group).astype(float), squares


def _calibrated(noise: Noise, squares: Array, counts: Array) -> Noise:
    """Take the noise's scale from the scatter at tied x, which holds no signal, if it can."""
    tied = counts > 1
    dof = float((counts - 1).sum())
    if dof < noise.dof or not noise.is_white:
        return noise
    standard = squares[tied] / (noise.sd[tied] ** 2 * counts[tied])
    typical = np.quantile(standard / (counts[tied] - 1), 0.75)
    calm = standard / (counts[tied] - 1) <= 12 * typical  # leaves out groups with an outlier
    factor = standard[calm].sum() / (counts[tied][calm] - 1).sum()
    return replace(noise, sd=noise.sd * np.sqrt(factor), dof=dof) if factor > 0 else noise


def _hopeless(x: Array, y: Array, sd: Array) -> Mask:
    """Mark points so much less precise than their neighbours that they would only add noise."""
    if sd.max() < _HOPELESS * sd.min():
        return np.zeros(sd.size, dtype=bool)
    vague = np.log(sd) - running_mean(np.log(sd), 15) > np.log(_HOPELESS)
    # Far from its neighbours even so, a point is a real peak, such as a line in a count spectrum.
    return np.asarray(vague & (np.abs(y - np.interp(x, x[~vague], y[~vague])) < 4 * sd))

"""A stretch of a curve as a short series, fitted to the samples by least squares.

The terms are a Gaussian times polynomials. The first few make a Gaussian line exactly, so that
little is lost where the line is one; further terms are added for as long as the data ask for them.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import ndtr

from wavecred.bands.features.linear import Limits, sum_reach
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.pooling import student
from wavecred.wavelets.arrays import Array

FWHM_PER_SD = 2.3548
GRID = np.linspace(0, 1, 161)
_MOST_TERMS = 21
_PRICE = 5.0  # of a term, in squared standard errors
_MOST_GAIN = 1e4  # of a new term, past which the samples are too few or too bunched to tell it


@dataclass(frozen=True, eq=False)
class Terms:
    """Chebyshev polynomials on `low` to `high`, times a Gaussian; an infinite `sd` is flat."""

    fewest: ClassVar[int] = 3  # a Gaussian's height, place and width

    low: float
    high: float
    centre: float
    sd: float

    def __call__(self, x: Array, count: int) -> Array:
        """Return the terms' values, shape (len(x), count)."""
        u = (2 * x - self.low - self.high) / (self.high - self.low)
        envelope = np.exp(-(((x - self.centre) / self.sd) ** 2) / 2)
        angles = np.arccos(np.minimum(np.maximum(u, -1), 1))
        return np.asarray(envelope[:, None] * np.cos(angles[:, None] * np.arange(count)))


class StepTerms(Terms):
    """The same after a line and the Gaussian's integral, for a curve whose slope has a peak."""

    fewest = 5

    def __call__(self, x: Array, count: int) -> Array:
        u = (x - self.centre) / self.sd
        leading = [np.ones(x.size), u, ndtr(u)]
        return np.column_stack([*leading, super().__call__(x, count)])[:, :count]


def fit_series(
    terms: Terms, x: Array, y: Array, noise: Noise, start: int, spare: int = 2
) -> tuple[Array, float]:
    """Return the matrix that turns the samples from `start` on into the terms' coefficients.

    It takes `spare` terms beyond those that the data ask for, against a bias too small to show.
    Also return a factor for the standard errors. That is 1 unless the terms ran out while they
    still mattered, and then takes what is left out to be as large as the last two.
    """
    sd = noise.sd[start : start + x.size]
    # More terms than this would swing wildly between evenly spaced samples.
    most = min(_MOST_TERMS, x.size, int(3 * np.sqrt(x.size)))
    q, r = np.linalg.qr(terms(x, most) / sd[:, None])
    sizes = np.abs(np.diagonal(r))
    usable = int(np.logical_and.accumulate(sizes * _MOST_GAIN > sizes[0]).sum())
    scores = q.T[:usable] / sd
    covariance, dof = noise.of_sums(scores, start)
    variances = np.maximum(np.diagonal(covariance), 1e-12) * (student(dof) / student(np.inf)) ** 2
    squares = (scores @ y) ** 2 / variances
    fewest = min(terms.fewest, usable)
    needed = fewest + int(np.cumsum(squares - _PRICE)[fewest - 1 :].argmax())
    count = min(needed + spare, usable)
    misfit = squares[max(usable - 2, fewest) : needed].sum()
    return np.linalg.inv(r[:count, :count]) @ scores[:count], float(np.sqrt(max(misfit, 1)))


def apex_limits(
    grid: Array,
    basis: Array,
    coefficients: Array,
    best: int,
    weights: Array,
    noise: Noise,
    start: int,
    dof: float,
    level: float,
) -> Limits:
    """Return where ``basis @ coefficients`` has its top, which is near ``grid[best]``.

    It may be wherever the slope may be zero and the curve as high as at its best. `weights` turn
    the noise from `start` on into the coefficients' errors.
    """
    pitch, inner, g = grid[1] - grid[0], grid[1:-1], basis @ coefficients
    slopes = (basis[2:] - basis[:-2]) / (2 * pitch)
    slope = slopes @ coefficients
    bend = max(2 * g[best] - g[best - 1] - g[best + 1], 1e-12 * abs(g[best])) / pitch**2
    apex = grid[best] + min(max(slope[best - 1] / bend, -pitch), pitch)
    covariance = noise.of_sums(weights, start)[0]
    slope_sd, fall_sd = (
        np.sqrt(np.maximum(((rows @ covariance) * rows).sum(axis=1), 0))
        for rows in (slopes, basis[1:-1] - basis[best])
    )
    reach = sum_reach(slopes[best - 1] @ weights, noise, start, dof, level)
    q = reach / max(slope_sd[best - 1], 1e-300)
    possible = inner[(np.abs(slope) <= q * slope_sd) & (g[best] - g[1:-1] <= q * fall_sd)]
    lower, upper = max(apex - reach / bend, grid[0]), min(apex + reach / bend, grid[-1])
    return float(apex), float(possible.min(initial=lower)), float(possible.max(initial=upper))

"""A stretch of a curve as a short series, fitted to the samples by least squares.

The terms are a Gaussian times polynomials. The first few make a Gaussian line exactly, so that
little is lost where the line is one; further terms are added for as long as the data ask for them.
"""

from dataclasses import dataclass

import numpy as np

from wavecred.bands.features.linear import noise_covariance
from wavecred.bayes.noise.model import Noise
from wavecred.wavelets.arrays import Array

_FEWEST_TERMS, _MOST_TERMS = 3, 21
_SPARE_TERMS = 2  # beyond those that show, for a bias that the data are too noisy to reveal
_PRICE = 5.0  # of a term, in squared standard errors
_MOST_GAIN = 1e4  # of a new term, past which the samples are too few or too bunched to tell it


@dataclass(frozen=True, eq=False)
class Terms:
    """Chebyshev polynomials on `low` to `high`, times a Gaussian; an infinite `sd` is flat."""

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


def fit_series(terms: Terms, x: Array, y: Array, noise: Noise, start: int) -> tuple[Array, float]:
    """Return the matrix that turns the samples from `start` on into the terms' coefficients.

    Also return a factor for its standard errors. That is 1 unless the terms ran out while they still
    mattered, and then takes what is left out to be as large as the last two.
    """
    sd = noise.sd[start : start + x.size]
    # More terms than this would swing wildly between evenly spaced samples.
    most = min(_MOST_TERMS, x.size, int(3 * np.sqrt(x.size)))
    q, r = np.linalg.qr(terms(x, most) / sd[:, None])
    sizes = np.abs(np.diagonal(r))
    usable = int(np.logical_and.accumulate(sizes * _MOST_GAIN > sizes[0]).sum())
    scores = q.T[:usable] / sd
    variances = 1.0 if noise.is_white else np.diagonal(noise_covariance(scores, noise, start))
    squares = (scores @ y) ** 2 / variances
    fewest = min(_FEWEST_TERMS, usable)
    needed = fewest + int(np.cumsum(squares - _PRICE)[fewest - 1 :].argmax())
    count = min(needed + _SPARE_TERMS, usable)
    misfit = squares[max(usable - _SPARE_TERMS, fewest) : needed].sum()
    return np.linalg.inv(r[:count, :count]) @ scores[:count], float(np.sqrt(max(misfit, 1)))

"""The law of weighted sums of the samples, under the noise model."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from wavecred.bayes.noise.model import Noise, power_spectrum
from wavecred.wavelets.arrays import Array

Limits = tuple[float, float, float]  # estimate, lower, upper


@dataclass(frozen=True, eq=False)
class Linearised:
    """An estimate whose error is ``weights @ noise[start:]``, to first order."""

    value: float
    start: int
    weights: Array


def noise_covariance(weights: Array, noise: Noise, start: int = 0) -> Array:
    """Return the covariance of ``weights @ noise[start:]``, for rows of weights."""
    points = weights.shape[1]
    spread = weights * noise.sd[start : start + points]
    if noise.is_white:
        return np.asarray(spread @ spread.T)
    correlation = noise.correlation[:points]
    length = 1 << (points + correlation.size).bit_length()
    coloured = np.fft.irfft(np.fft.rfft(spread, length) * power_spectrum(correlation, length))
    return np.asarray(coloured[:, :points] @ spread.T)


def sum_reach(weights: Array, noise: Noise, start: int, dof: float, level: float) -> float:
    """Return how far the interval for one weighted sum of the samples from `start` reaches."""
    variance = noise_covariance(weights[None], noise, start)[0, 0]
    return student_quantile(dof, level) * float(np.sqrt(max(variance, 0)))


def student_quantile(dof: float, level: float) -> float:
    """Return how many estimated sds a central interval reaches."""
    return float(-stdtrit(min(dof, 1e12), (1 - level) / 2))


def ratio_limits(above: Linearised, below: Linearised, noise: Noise, level: float) -> Limits:
    """Return the ratio and Fieller's limits, which are infinite if `below` may be zero."""
    start = min(above.start, below.start)
    weights = np.zeros((2, max(part.start + part.weights.size for part in (above, below)) - start))
    for row, part in zip(weights, (above, below), strict=True):
        row[part.start - start :][: part.weights.size] = part.weights
    q = student_quantile(noise.dof, level)
    values = np.array([above.value, below.value])
    # The limits are the roots in r of (above - r below)² = q² Var(above - r below).
    (c, b), (_, a) = np.outer(values, values) - q**2 * noise_covariance(weights, noise, start)
    if a <= 0:
        return above.value / below.value if below.value else np.nan, -np.inf, np.inf
    reach = np.sqrt(max(b * b - a * c, 0))
    return above.value / below.value, float((b - reach) / a), float((b + reach) / a)

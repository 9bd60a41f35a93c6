"""Intervals for weighted sums of the samples, under the noise model."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.pooling import student
from wavecred.wavelets.arrays import Array

Limits = tuple[float, float, float]  # estimate, lower, upper


@dataclass(frozen=True, eq=False)
class Linearised:
    """An estimate whose error is ``weights @ noise[start:]``, to first order."""

    value: float
    start: int
    weights: Array


def sum_reach(weights: Array, noise: Noise, start: int, dof: float, level: float) -> float:
    """Return how far the interval for one weighted sum of the samples from `start` reaches.

    `dof` are those of the noise's sd there, which may be fewer than for the whole curve.
    """
    variance, own_dof = noise.of_sums(weights[None], start)
    return student(min(dof, own_dof), level) * float(np.sqrt(max(variance[0, 0], 0)))


def ratio_limits(above: Linearised, below: Linearised, noise: Noise, level: float) -> Limits:
    """Return the ratio and Fieller's limits, which are infinite if `below` may be zero."""
    start = min(above.start, below.start)
    weights = np.zeros((2, max(part.start + part.weights.size for part in (above, below)) - start))
    for row, part in zip(weights, (above, below), strict=True):
        row[part.start - start :][: part.weights.size] = part.weights
    covariance, dof = noise.of_sums(weights, start)
    values = np.array([above.value, below.value])
    # The limits are the roots in r of (above - r below)² = t² Var(above - r below).
    (c, b), (_, a) = np.outer(values, values) - student(dof, level) ** 2 * covariance
    if a <= 0:
        return above.value / below.value if below.value else np.nan, -np.inf, np.inf
    reach = np.sqrt(max(b * b - a * c, 0))
    return above.value / below.value, float((b - reach) / a), float((b + reach) / a)

"""Lone far-out points, each of which may be a glitch or a real peak."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from wavecred.bayes.posterior import Posterior
from wavecred.wavelets.arrays import Array, Indices

_REACH = 4
_FALSE_ALARMS = 0.01  # per curve of pure noise


def find_outliers(y: Array, sd: Array) -> Indices:
    """Return the points far from a line through their neighbours, while those stay near it."""
    limit = -ndtri(_FALSE_ALARMS / 2 / y.size)
    padded, padded_sd = np.pad(y, _REACH, "reflect"), np.pad(sd, _REACH, "reflect")
    before, after = padded[_REACH - 1 : -_REACH - 1], padded[_REACH + 1 : 1 - _REACH]
    rise, fall = y - before, y - after
    suspects = np.flatnonzero((rise * fall > 0) & (np.abs(rise + fall) > (limit + 1) * sd))

    lags = np.arange(1, _REACH + 1)
    around = suspects[:, None] + _REACH
    left, right = padded[around - lags], padded[around + lags]
    centre = np.median((left + right) / 2, axis=1)
    slope = np.median((right - left) / (2 * lags), axis=1)
    neighbours_sd = np.hypot(padded_sd[around - lags], padded_sd[around + lags]) / np.sqrt(2)
    typical = np.median(neighbours_sd, axis=1)
    height = y[suspects] - centre
    far = np.abs(height) > limit * np.hypot(sd[suspects], 0.39 * typical)

    # The flanks of a peak a few points wide rise with it.
    flanks = np.sign(height) * np.array([left[:, 0] + slope - centre, right[:, 0] - slope - centre])
    flank_sd = np.maximum(neighbours_sd[:, 0], typical)
    lone = (flanks.mean(axis=0) < 1.8 * flank_sd) & (np.abs(flanks).max(axis=0) < 3.3 * flank_sd)
    lone |= np.abs(flanks).max(axis=0) < 0.08 * np.abs(height)
    return suspects[far & lone]


@dataclass(frozen=True, eq=False)
class TwoReadings:
    """A posterior in which, at each of `points`, half the draws take the observed value as real.

    The mean and the variances are those of the other reading, in which it is a glitch.
    """

    base: Posterior
    points: Indices
    values: Array
    sd: Array

    @property
    def mean(self) -> Array:
        return self.base.mean

    @property
    def variance(self) -> Array:
        return self.base.variance

    @property
    def step_variance(self) -> Array | None:
        return self.base.step_variance

    @property
    def dof(self) -> float:
        return self.base.dof

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        draws = self.base.sample(count, rng)
        shape = count, self.points.size
        real = self.values + self.sd * rng.standard_normal(shape)
        draws[:, self.points] = np.where(rng.random(shape) < 0.5, real, draws[:, self.points])
        return draws

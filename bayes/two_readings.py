"""A posterior that leaves open whether each outlier is a glitch or a real peak."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.posterior import Posterior, PosteriorDefaults, SecondReadings
from wavecred.wavelets.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class TwoReadings(PosteriorDefaults):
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

    @property
    def second_readings(self) -> SecondReadings:
        return SecondReadings(self.points, self.values, self.sd)

    @property
    def first_reading(self) -> Posterior:
        return self.base

    def covariance(self, lag: int) -> Array | None:
        return self.base.covariance(lag)

    def largest_error(self, level: float) -> float | None:
        return self.base.largest_error(level)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        draws = self.base.sample(count, rng)
        shape = count, self.points.size
        real = self.values + self.sd * rng.standard_normal(shape)
        draws[:, self.points] = np.where(rng.random(shape) < 0.5, real, draws[:, self.points])
        return draws

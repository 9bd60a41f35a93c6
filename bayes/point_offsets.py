"""A posterior with a correction of its own at each point."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.posterior import FittedPosterior, PosteriorDefaults, scale_draws
from wavecred.wavelets.arrays import Array


@dataclass(frozen=True, eq=False)
class WithPointOffsets(PosteriorDefaults):
    """A posterior plus an independent Gaussian `offset` at each point."""

    base: FittedPosterior
    offset: Array
    offset_variance: Array

    @property
    def mean(self) -> Array:
        return self.base.mean + self.offset

    @property
    def variance(self) -> Array:
        return self.base.variance + self.offset_variance

    @property
    def step_variance(self) -> Array | None:
        steps = self.base.step_variance
        return (
            None if steps is None else steps + self.offset_variance[1:] + self.offset_variance[:-1]
        )

    @property
    def dof(self) -> float:
        return self.base.dof

    @property
    def description(self) -> str:
        return self.base.description

    @property
    def assumption(self) -> str:
        return self.base.assumption

    def covariance(self, lag: int) -> Array | None:
        return self.base.covariance(lag) if lag else self.variance

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        errors = rng.standard_normal((count, self.offset.size)) * np.sqrt(self.offset_variance)
        return (
            self.base.sample(count, rng) + self.offset + errors * scale_draws(self.dof, count, rng)
        )

"""A posterior with a correction of its own at each point."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.posterior import FittedPosterior, PosteriorDefaults, scale_draws
from wavecred.bayes.run_errors import RunErrors
from wavecred.wavelets.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class WithPointOffsets(PosteriorDefaults):
    """A posterior plus a Gaussian `offset` at each point.

    Their errors are independent, but for points with the same rising number in `runs`, if given.
    """

    base: FittedPosterior
    offset: Array
    offset_variance: Array
    runs: Indices | None = None

    @property
    def mean(self) -> Array:
        return self.base.mean + self.offset

    @property
    def variance(self) -> Array:
        return self.base.variance + self.offset_variance

    @property
    def step_variance(self) -> Array | None:
        if (steps := self.base.step_variance) is None:
            return None
        own = self.offset_variance[1:] + self.offset_variance[:-1] - 2 * self._shared(1)
        return steps + np.maximum(own, 0)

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
        if not lag:
            return self.variance
        base = self.base.covariance(lag)
        return None if base is None else base + self._shared(lag)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        errors = self._errors().sample(count, rng)
        return (
            self.base.sample(count, rng) + self.offset + errors * scale_draws(self.dof, count, rng)
        )

    def _shared(self, lag: int) -> Array | float:
        return 0.0 if self.runs is None else self._errors().covariance(lag)

    def _errors(self) -> RunErrors:
        runs = np.arange(self.offset.size) if self.runs is None else self.runs
        return RunErrors(np.sqrt(self.offset_variance), runs)

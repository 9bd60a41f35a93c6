"""Gaussian errors of which each run of neighbouring points shares one."""

from dataclasses import dataclass

import numpy as np

from wavecred.wavelets.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class RunErrors:
    """`sd` times one standard normal for each number in `runs`, which rise along the curve."""

    sd: Array
    runs: Indices

    @staticmethod
    def between_zeros(sd: Array) -> RunErrors:
        """Give each stretch of positive `sd` one error."""
        return RunErrors(sd, np.cumsum(np.diff(sd > 0, prepend=False), dtype=np.int32))

    def covariance(self, lag: int) -> Array:
        count = max(self.sd.size - lag, 0)
        products, same_run = self.sd[:count] * self.sd[lag:], self.runs[:count] == self.runs[lag:]
        return products * same_run

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.sd * rng.standard_normal((count, self.runs[-1] + 1))[:, self.runs]

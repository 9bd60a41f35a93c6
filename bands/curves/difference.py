"""The posterior of the difference between two independently measured curves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wavecred.bands.critical.values import simultaneous_critical_value, standard_deviation
from wavecred.bands.curves.limits import limits
from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.posterior import Posterior, PosteriorDefaults, stream
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array, Indices, Mask


@dataclass(frozen=True, eq=False)
class Part:
    """A posterior, the places in it of the shared points, and which of those it has data at."""

    posterior: Posterior
    at: Indices
    sampled: Mask

    @staticmethod
    def of(inference: Inference, where: Array) -> Part:
        posterior, at = inference.at(where)
        # Two grids that differ only by rounding are the same grid.
        rank = np.interp(where, inference.samples.x, np.arange(inference.samples.x.size))
        sampled = np.abs(rank - rank.round()) < 1e-6
        return Part(posterior, np.arange(posterior.mean.size)[at], sampled)

    @property
    def base(self) -> Posterior:
        """The reading in which every outlier is a glitch."""
        return self.posterior.first_reading

    def other_readings(self, critical_value: float) -> tuple[Array, Array]:
        """Return how far the outliers stretch this curve's own band downwards and upwards."""
        lower, upper = limits(self.posterior, critical_value)
        plain_lower, plain_upper = limits(self.base, critical_value)
        return (plain_lower - lower)[self.at], (upper - plain_upper)[self.at]

    def highest_in_gaps(self, limit: Array) -> Array:
        """Raise `limit`, in each gap between this curve's samples, to its highest across it."""
        ends = self.sampled.copy()
        ends[[0, -1]] = True
        knots = np.flatnonzero(ends)
        highest = np.maximum.reduceat(limit, knots[:-1]).clip(min=limit[knots[1:]])
        gap = np.minimum(np.cumsum(ends) - 1, highest.size - 1)
        return np.where(self.sampled, limit, highest[gap])


@dataclass(frozen=True, eq=False)
class DifferencePosterior(PosteriorDefaults):
    """The law of a - b, with outliers as glitches; `limits` takes in their other reading."""

    a: Part
    b: Part
    description: str = "the difference of two fits"
    assumption: str = "the two curves' noise is independent"

    @cached_property
    def mean(self) -> Array:
        return self.a.base.mean[self.a.at] - self.b.base.mean[self.b.at]

    @cached_property
    def variance(self) -> Array:
        return self.a.base.variance[self.a.at] + self.b.base.variance[self.b.at]

    @cached_property
    def step_variance(self) -> Array | None:
        total = np.zeros(self.mean.size - 1)
        for part in (self.a, self.b):
            if part.base.step_variance is None:
                return None
            total += np.add.reduceat(part.base.step_variance[: part.at[-1]], part.at[:-1])
        return total

    @cached_property
    def dof(self) -> float:
        share = float(np.mean(self.a.base.variance[self.a.at] / self.variance))
        return _pooled_dof(share, self.a.base.dof, self.b.base.dof)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        a, b = (
            np.concatenate([batch[:, part.at] for batch in stream(part.base, count, rng)])
            for part in (self.a, self.b)
        )
        return np.asarray(a - b)

    def limits(self, level: float) -> tuple[Array, Array, float]:
        """Return the simultaneous band's lower and upper limits, and its critical value."""
        q = simultaneous_critical_value(self, level)
        reach = q * standard_deviation(self)
        (a_down, a_up), (b_down, b_up) = self.a.other_readings(q), self.b.other_readings(q)
        lower, upper = self.mean - reach - a_down - b_up, self.mean + reach + a_up + b_down
        # A jump or a narrow peak that both curves have can fall between the samples of one. So a
        # difference counts inside a gap only as far as it holds all across it.
        lower = -np.maximum(self.a.highest_in_gaps(-lower), self.b.highest_in_gaps(-lower))
        return lower, np.maximum(self.a.highest_in_gaps(upper), self.b.highest_in_gaps(upper)), q


def subtracted(a: Observations, in_a: Indices, b: Observations, in_b: Indices) -> Observations:
    """Return the observations of a - b, from the places in each of the samples that they share."""
    sd = np.hypot(a.noise.sd[in_a], b.noise.sd[in_b])
    share = float(np.mean((a.noise.sd[in_a] / sd) ** 2))
    correlation = np.zeros(max(a.noise.correlation.size, b.noise.correlation.size))
    for noise, weight in ((a.noise, share), (b.noise, 1 - share)):
        correlation[: noise.correlation.size] += weight * noise.correlation
    noise = Noise(sd, correlation, _pooled_dof(share, a.noise.dof, b.noise.dof))
    row_sd = np.hypot(a.row_sd[in_a], b.row_sd[in_b])
    far_out = np.flatnonzero(np.isin(in_a, a.outliers) | np.isin(in_b, b.outliers))
    return Observations(a.x[in_a], a.y[in_a] - b.y[in_b], noise, row_sd, far_out)


def _pooled_dof(share: float, dof_a: float, dof_b: float) -> float:
    """Return Welch and Satterthwaite's, where `share` of the variance is a's."""
    inverse = share**2 / dof_a + (1 - share) ** 2 / dof_b
    return 1 / inverse if inverse else np.inf

"""The spike-and-slab prior: each fine coefficient is exactly zero, or normal."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, ndtr

from wavecred.bayes.posterior import scale_draws
from wavecred.bayes.priors.coefficients import CoefficientPrior, NoisyCoefficients, positive_number
from wavecred.wavelets.arrays import Array, Mask


@dataclass(frozen=True, kw_only=True)
class SpikeSlab(CoefficientPrior):
    """Coefficients that are zero with a probability that grows with the level.

    Levels up to j0 = √log n, rounded, are slab only. Above, a coefficient comes from the slab with
    probability 2^(-decay (l - j0)). The slab is N(0, 1) on a sequence. On a curve its standard
    deviation is the largest observed wavelet coefficient, and level 0 has a flat prior.

    Parameters
    ----------
    decay : float
        Above zero. The default, just above 3/2, keeps pure noise out of the selection.
    """

    decay: float = 1.6

    def __post_init__(self) -> None:
        positive_number("decay", self.decay)

    def update(self, data: NoisyCoefficients) -> SpikeSlabLaw:
        slab_variance = 1.0
        if data.from_curve:
            slab_variance = float(np.max((np.maximum(data.z**2, 1) / data.precision)[~data.flat]))
        mean, variance = data.posterior_moments(np.array(1 / slab_variance))
        last_dense = np.rint(np.sqrt(max(data.log_n, 0)))
        prior = 2.0 ** (-self.decay * np.maximum(data.levels - last_dense, 0))
        ratio = slab_variance * data.precision
        log_bayes_factor = (data.z**2 * (ratio / (1 + ratio)) - np.log1p(ratio)) / 2
        inclusion = expit(logit(prior) + log_bayes_factor)
        return SpikeSlabLaw(self, inclusion, mean, variance, data.dof)


@dataclass(frozen=True, eq=False)
class SpikeSlabLaw:
    """Independent coefficients: normal with probability `inclusion`, and otherwise zero."""

    prior: SpikeSlab
    inclusion: Array
    slab_mean: Array
    slab_variance: Array
    dof: float
    is_normal = False

    @cached_property
    def mean(self) -> Array:
        return self.inclusion * self.slab_mean

    @cached_property
    def variance(self) -> Array:
        return self.inclusion * (self.slab_variance + (1 - self.inclusion) * self.slab_mean**2)

    @cached_property
    def selected(self) -> Mask:
        """Where the posterior median is not zero: over half the mass lies on one side."""
        one_side = self.inclusion * ndtr(np.abs(self.slab_mean) / np.sqrt(self.slab_variance))
        return np.asarray((one_side > 0.5) | (self.inclusion == 1))

    @property
    def description(self) -> str:
        return f"spike and slab, {self.selected.sum()} of {self.mean.size} coefficients selected"

    def covariance(self) -> tuple[Array, Iterator[Array]]:
        return self.variance, iter(())

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        draws = rng.random((count, self.inclusion.size))
        row, k = np.nonzero(draws < self.inclusion)
        noise = scale_draws(self.dof, count, rng)[row, 0] * rng.standard_normal(k.size)
        draws[:] = 0
        draws[row, k] = self.slab_mean[k] + np.sqrt(self.slab_variance[k]) * noise
        return draws

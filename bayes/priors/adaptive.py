"""The default prior: the curves of `population`, by amortised empirical Bayes on the wavelet tree."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from wavecred.bayes.network.backend import NUMPY, fitted
from wavecred.bayes.network.series import Series
from wavecred.bayes.network.tiers import tiers
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.posterior import FittedPosterior, PosteriorDefaults, scale_draws
from wavecred.bayes.priors.shrinker import log_critical_values, shrink
from wavecred.bayes.sampling.weighting import on_their_own, reweighted, uneven
from wavecred.wavelets.arrays import Array

_REWEIGHTING_PASSES = 2


@dataclass(frozen=True, eq=False)
class AdaptivePosterior(PosteriorDefaults):
    """`mean`, plus `unit` times independent Gaussian coefficients and points, on a Student scale.

    All but `mean` are in the order in which the curve was read: backwards if `direction` is -1.
    """

    mean: Array
    unit: Array
    level_variances: list[Array]
    point_variances: Array
    direction: int
    dof: float
    description: str = "adaptive: each wavelet coefficient's variance is set from its neighbours"
    assumption: str = "the curve is like those of the prior; slow drift counts as signal"

    @cached_property
    def variance(self) -> Array:
        return self.covariance(0)

    @cached_property
    def step_variance(self) -> Array:
        steps = self.variance[1:] + self.variance[:-1] - 2 * self.covariance(1)
        return np.maximum(steps, 0)

    def covariance(self, lag: int) -> Array:
        tree, count = tiers(self.mean.size), max(self.mean.size - lag, 0)
        levels = [level[None].astype(float) for level in self.level_variances]
        total = tree.covariances(levels, tree.frame.kernels(lag), NUMPY)[0]
        total = (total if lag else total + self.point_variances)[:count]
        return (total * self.unit[:count] * self.unit[lag:])[:: self.direction]

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        sds = [np.sqrt(level) for level in self.level_variances]
        own = rng.standard_normal((count, self.mean.size), dtype=np.float32)
        own *= np.sqrt(self.point_variances)
        own += tiers(self.mean.size).frame.deviations(sds, count, rng)
        deviations = (own * self.unit)[:, :: self.direction]
        return self.mean + deviations * scale_draws(self.dof, count, rng)


@dataclass(frozen=True)
class Adaptive:
    """The default prior, for values that were sampled as those of `series` were."""

    series: Series

    def condition(self, y: Array, noise: Noise, wavelet: str | None) -> FittedPosterior:
        """Return the posterior. It mixes three wavelets of its own, so `wavelet` is not used."""
        posterior = self.shrunk(y, noise)
        if noise.is_white and uneven(noise.sd):
            return self._weighted(y, noise, posterior)
        if noise.is_white and np.isinf(noise.dof) and _wider_than_data(posterior, noise.sd):
            return replace(
                posterior,
                mean=y,
                unit=noise.sd[:: posterior.direction],
                level_variances=[0 * level for level in posterior.level_variances],
                point_variances=np.ones(y.size, np.float32),
                dof=np.inf,
                description="flat: the data themselves give the narrower band",
                assumption="nothing of the curve",
            )
        return posterior

    def shrunk(self, y: Array, noise: Noise) -> AdaptivePosterior:
        """Return the network's posterior, with the calibrated factor on its sds."""
        series, calibration = self.series.with_values(y[None]), fitted("calibration")
        said = shrink(series, [noise], fitted("shrinker"))
        factor = np.interp(np.log(y.size), np.log(calibration["points"]), calibration["factors"])
        return AdaptivePosterior(
            mean=y - series.turned(said.removed * series.unit)[0],
            unit=np.broadcast_to(factor * said.outline * np.abs(series.unit), (1, y.size))[0],
            level_variances=[level[0] for level in said.level_variances],
            point_variances=said.point_variances[0],
            direction=-1 if series.backwards[0] else 1,
            dof=float(said.dof[0]),
        )

    def _weighted(self, y: Array, noise: Noise, posterior: AdaptivePosterior) -> FittedPosterior:
        """Let precise points count for more than their neighbours, which no transform does."""
        sd = noise.sd
        for _ in range(_REWEIGHTING_PASSES):
            doubt = posterior.variance + on_their_own(noise.sd, sd, posterior.variance)
            pulled, sd = reweighted(y, noise.sd, posterior.mean, doubt)
            posterior = self.shrunk(pulled, replace(noise, sd=sd))
        own = on_their_own(noise.sd, sd, posterior.variance)
        return WithPointOffsets(posterior, np.zeros(y.size), own)


def _wider_than_data(posterior: AdaptivePosterior, sd: Array) -> bool:
    """Compare at a high level, where a Student band loses most to the data ± z·sd."""
    level, steps = 0.99, posterior.step_variance / posterior.variance[1:]
    ours = np.exp(log_critical_values(steps[None], posterior.dof, level)[1][0])
    z = -ndtri(-np.expm1(np.log(level) / sd.size) / 2)
    return bool(ours * np.sqrt(posterior.variance).mean() > z * sd.mean())

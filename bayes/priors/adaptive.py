"""The default prior: the curves of `population`, by amortised empirical Bayes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wavecred.bayes.network.backend import NUMPY, fitted
from wavecred.bayes.network.lengths import shipped
from wavecred.bayes.network.series import Series
from wavecred.bayes.network.tiers import tiers
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.pooling import student
from wavecred.bayes.posterior import FittedPosterior, PosteriorDefaults, scale_draws
from wavecred.bayes.priors.drowned import drowned_peaks
from wavecred.bayes.priors.leftovers import overlooked_lines, overlooked_ripples
from wavecred.bayes.priors.shrinker import count_exits, log_critical_values, shrink
from wavecred.bayes.priors.standardised import Standardised
from wavecred.bayes.run_errors import RunErrors
from wavecred.bayes.sampling.weighting import on_their_own, reweighted, uneven
from wavecred.bayes.shared import Unsmoothed
from wavecred.wavelets.arrays import Array

_REWEIGHTING_PASSES = 2
# Where the noise's size is estimated, the data's band looks narrowest when that errs low.
_PLAINLY_WIDER = 2


@dataclass(frozen=True, eq=False)
class AdaptivePosterior(PosteriorDefaults):
    """`mean`, plus `unit` times independent Gaussian coefficients, points and lines.

    Each run of `lines` is one line, of unknown height. All share a Student scale.
    All but `mean` are in the order in which the curve was read: backwards if `direction` is -1.
    """

    mean: Array
    unit: Array
    level_variances: list[Array]
    point_variances: Array
    lines: RunErrors | None
    direction: int
    dof: float
    description: str = "adaptive: each wavelet coefficient's variance is set from its neighbours"
    assumption: str = "the curve is like those of the prior; slow drift counts as signal"

    @cached_property
    def variance(self) -> Array:
        return self.covariance(0)

    @property
    def gaussian_variance(self) -> Array:
        """The variance of a Gaussian with the same 95% band."""
        return self._nearest[0]

    @cached_property
    def step_variance(self) -> Array:
        return self._steps(self.variance, self.covariance(1))

    def covariance(self, lag: int) -> Array:
        gaussian = self._nearest[lag] if lag < 2 else self._gaussian_covariance(lag)
        return self._narrowing**2 * gaussian

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        sds = [np.sqrt(level) for level in self.level_variances]
        own = rng.standard_normal((count, self.mean.size), dtype=np.float32)
        own *= np.sqrt(self.point_variances)
        own += tiers(self.mean.size).frame.deviations(sds, count, rng)
        if self.lines:
            own += self.lines.sample(count, rng)
        deviations = (own * self.unit)[:, :: self.direction]
        return self.mean + deviations * (self._narrowing * scale_draws(self.dof, count, rng))

    def log_critical_value(self, dof: float, level: float) -> float:
        """Approximate the log of the critical value, were the scale to have this `dof`."""
        return float(log_critical_values(self._exits, dof, level)[1][0])

    @cached_property
    def _narrowing(self) -> float:
        """The factor that leaves the 95% band as it was before the Student scale came in."""
        gaussian, student = (self.log_critical_value(dof, 0.95) for dof in (np.inf, self.dof))
        return float(np.exp(gaussian - student))

    @cached_property
    def _nearest(self) -> list[Array]:
        return [self._gaussian_covariance(lag) for lag in (0, 1)]

    @cached_property
    def _exits(self) -> Array:
        variance, lagged = self._nearest
        return count_exits(
            (2 * self._steps(variance, lagged) / (variance[1:] + variance[:-1]))[None]
        )

    def _gaussian_covariance(self, lag: int) -> Array:
        tree, count = tiers(self.mean.size), max(self.mean.size - lag, 0)
        levels = [level[None].astype(float) for level in self.level_variances]
        total = tree.covariances(levels, tree.frame.kernels(lag), NUMPY)[0]
        total = (total if lag else total + self.point_variances)[:count]
        if self.lines:
            total += self.lines.covariance(lag)
        return (total * self.unit[:count] * self.unit[lag:])[:: self.direction]

    @staticmethod
    def _steps(variance: Array, lagged: Array) -> Array:
        return np.maximum(variance[1:] + variance[:-1] - 2 * lagged, 0)


@dataclass(frozen=True)
class Adaptive:
    """The default prior, for values that were sampled as those of `series` were."""

    series: Series

    def condition(self, y: Array, noise: Noise, wavelet: str | None) -> FittedPosterior:
        """Return the posterior. It mixes three wavelets of its own, so `wavelet` is not used."""
        posterior = self.shrunk(y, noise)
        if not noise.is_white:
            return posterior
        if uneven(noise.sd):
            posterior = self._weighted(y, noise, posterior)
        # Uneven error bars may be small by chance, which only a smoothed band survives.
        trusted = noise.from_ties or (np.isinf(noise.dof) and not uneven(noise.sd))
        if trusted and _wider_than_data(posterior, noise):
            words = "flat: the data themselves give the narrower band"
            return Unsmoothed(y, noise.sd**2, noise.dof, words)
        return posterior

    def shrunk(self, y: Array, noise: Noise) -> AdaptivePosterior:
        """Return the network's posterior, with the calibrated factor on its sds."""
        series, calibration = self.series.with_values(y[None]), fitted("calibration")
        said = shrink(Standardised(series, [noise]), shipped("shrinker", y.size))
        residuals = NUMPY.constant(said.removed / said.outline)[0]
        ripples = overlooked_ripples(residuals, noise.correlation)
        estimate, lines = series.values[0] - said.removed[0], overlooked_lines(residuals)
        drowned = drowned_peaks(estimate, said.outline[0])
        factor = np.interp(np.log(y.size), np.log(calibration["points"]), calibration["factors"])
        return AdaptivePosterior(
            mean=y - series.turned(said.removed * series.unit)[0],
            unit=np.broadcast_to(factor * said.outline * np.abs(series.unit), (1, y.size))[0],
            level_variances=[
                v[0] + more for v, more in zip(said.level_variances, ripples, strict=True)
            ],
            point_variances=said.point_variances[0] + drowned,
            lines=RunErrors.between_zeros(np.sqrt(lines)) if lines.any() else None,
            direction=-1 if series.backwards[0] else 1,
            dof=float(said.dof[0]),
        )

    def _weighted(self, y: Array, noise: Noise, posterior: AdaptivePosterior) -> AdaptivePosterior:
        """Let precise points count for more than their neighbours, which no transform does."""
        sd = noise.sd
        for _ in range(_REWEIGHTING_PASSES):
            variance = posterior.gaussian_variance
            doubt = variance + on_their_own(y, noise.sd, sd, posterior.mean, variance)
            pulled, sd = reweighted(y, noise.sd, posterior.mean, doubt)
            posterior = self.shrunk(pulled, replace(noise, sd=sd))
        own = on_their_own(y, noise.sd, sd, posterior.mean, posterior.gaussian_variance)
        own = own[:: posterior.direction] / posterior.unit**2
        return replace(posterior, point_variances=posterior.point_variances + own)


def _wider_than_data(posterior: AdaptivePosterior, noise: Noise) -> bool:
    """Compare at a high level, where a Student band loses most to the data ± z·sd."""
    level = 0.99
    ours = np.exp(posterior.log_critical_value(posterior.dof, level))
    z = student(noise.dof, level ** (1 / noise.sd.size))
    z *= 1 if np.isinf(noise.dof) else _PLAINLY_WIDER
    return bool(ours * np.sqrt(posterior.variance).mean() > z * noise.sd.mean())

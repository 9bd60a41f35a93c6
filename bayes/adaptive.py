"""The default prior: Markov trees of hidden scales, averaged over shifts and wavelets."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.allowance import allowance, coefficient_variances
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.posterior import FittedPosterior, PosteriorDefaults, scale_draws
from wavecred.bayes.sampling.weighting import envelope, in_bursts, on_their_own, reweighted, uneven
from wavecred.bayes.tree import HAAR_REGIMES, REGIMES, Shrinkage, Tree
from wavecred.wavelets.arrays import Array, reads_backwards
from wavecred.wavelets.frame import SPREADING_WAVELET, Frame, frame, level_gains

# docs/method.md says what each constant does and how they were chosen.
_LOG_ODDS = {"haar": 2.0, "db2": 2.0, "sym8": -2.3}
_TEMPERATURE = 3.7

_NEGLIGIBLE_WEIGHT = 0.01
_SCOUT_FROM = 6000  # points
_REWEIGHTING_PASSES = 3


@dataclass(frozen=True, eq=False)
class AdaptivePosterior(PosteriorDefaults):
    """A Gaussian law: `mean` plus independent coefficients with the sds `coefficient_sds`."""

    mean: Array
    variance: Array
    step_variance: Array
    dof: float
    description: str
    coefficient_sds: list[Array]
    unit: Array | float
    direction: int
    assumption = "fine detail shows itself at the next coarser scales"

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        deviations = frame(self.mean.size).deviations(self.coefficient_sds, count, rng)
        scale = scale_draws(self.dof, count, rng)
        return self.mean + scale * self.unit * deviations[:, :: self.direction]


@dataclass(frozen=True)
class Adaptive:
    """The default prior, which adapts to the curve's smoothness at each place."""

    def condition(self, y: Array, noise: Noise, wavelet: str | None) -> FittedPosterior:
        posterior = _condition(y, noise.sd, noise, wavelet)
        extra = in_bursts(noise.sd) if noise.wandering else np.zeros(y.size)
        if noise.is_white and uneven(noise.sd):
            sd = noise.sd
            for _ in range(_REWEIGHTING_PASSES):
                doubt = posterior.variance + on_their_own(noise.sd, sd, posterior.variance)
                pulled, sd = reweighted(y, noise.sd, posterior.mean, doubt)
                posterior = _condition(pulled, sd, noise, wavelet)
            extra += on_their_own(noise.sd, sd, posterior.variance)
        return WithPointOffsets(posterior, np.zeros(y.size), extra) if extra.any() else posterior


def _condition(y: Array, sd: Array, noise: Noise, wavelet: str | None) -> AdaptivePosterior:
    # Dividing by the noise's smooth outline keeps a loud stretch out of a quiet one.
    unit = envelope(sd)
    centre = np.average(y, weights=(sd.min() / sd) ** 2)
    direction = -1 if reads_backwards(y) else 1
    scaled = ((y - centre) / unit)[::direction]
    bases = frame(y.size)
    local: list[Array] = [np.ones(1)] * (bases.depth + 1)
    if np.ndim(unit):
        local = bases.local_means(((sd / unit) ** 2)[::direction], SPREADING_WAVELET)

    mean, allowances, weights = _average_wavelets(bases, scaled, local, noise.correlation, wavelet)
    gains = level_gains(noise.correlation, SPREADING_WAVELET, bases.depth)
    strength = float(mean.var() / (gains[-1] * local[-1].mean()))
    relative = coefficient_variances(bases, allowances, gains, strength, noise.ambiguous)
    variances = [
        np.multiply(v, gain * part, dtype=np.float32)
        for v, gain, part in zip(relative, gains, local, strict=True)
    ]
    variance, step_variance = (part[::direction] for part in bases.spread(variances))
    units = np.broadcast_to(unit, y.shape)
    step_variance = units[1:] * units[:-1] * step_variance + np.diff(units) * np.diff(
        unit * variance
    )
    shares = ", ".join(f"{name} {weight:.0%}" for name, weight in weights.items())
    return AdaptivePosterior(
        mean=centre + unit * mean[::direction],
        variance=unit**2 * variance,
        step_variance=step_variance,
        dof=noise.dof,
        description=f"locally adaptive Markov tree on wavelets {shares}",
        coefficient_sds=[np.sqrt(level, dtype=np.float32) for level in variances],
        unit=unit,
        direction=direction,
    )


class _View:
    """The curve in one wavelet's shifted bases."""

    def __init__(
        self, bases: Frame, y: Array, local: list[Array], correlation: Array, name: str
    ) -> None:
        self.name, self._bases, self._y = name, bases, y
        self.gains = level_gains(correlation, name, bases.depth)
        self._sds = [
            np.sqrt(gain * part, dtype=np.float32)
            for gain, part in zip(self.gains, local[:-1], strict=False)
        ]
        self.details = [
            np.divide(level, sd, dtype=np.float32)
            for level, sd in zip(bases.analyse(y, name), self._sds, strict=False)
        ]

    def tree(self, shifts: int | None = None) -> Tree:
        regimes = HAAR_REGIMES if self.name in ("haar", "db1") else REGIMES
        inside = [self._bases.inside(level) for level in range(self._bases.depth)]
        return Tree([level[:shifts] for level in self.details], inside, self.gains, regimes)

    def score(self, tree: Tree) -> float:
        """Return the log of the wavelet's weight, up to a constant."""
        return _LOG_ODDS.get(self.name, 0) + tree.log_evidence / _TEMPERATURE

    def shrunk(self, shrinkages: list[Shrinkage]) -> Array:
        """Return the posterior mean of the curve."""
        # What is dropped is as small as the noise, so single precision is enough for it.
        parts = zip(self.details, shrinkages, self._sds, strict=True)
        dropped = [detail * shrinkage.dropped * sd for detail, shrinkage, sd in parts]
        return self._y - self._bases.synthesise([*dropped, np.zeros_like(dropped[-1])], self.name)


def _average_wavelets(
    bases: Frame, y: Array, local: list[Array], correlation: Array, wavelet: str | None
) -> tuple[Array, list[Array], dict[str, float]]:
    """Return the mean curve, each detail's allowance and each wavelet's weight.

    `local` holds the variance of white noise of the same size, for each level's coefficients.
    """
    names = list(_LOG_ODDS) if wavelet is None else [wavelet.lower()]
    views = [_View(bases, y, local, correlation, name) for name in names]
    if y.size >= _SCOUT_FROM and len(views) > 1:
        # On a long curve one shift, at a quarter of the cost, shows which wavelets are hopeless.
        scouted = [view.score(view.tree(shifts=1)) for view in views]
        views = [view for view, s in zip(views, scouted, strict=True) if s > max(scouted) - 3]
    scores: dict[str, float] = {}
    means, allowances = {}, {}
    for view in views:
        tree = view.tree()
        scores[view.name] = view.score(tree)
        if view.name in _weights(scores):
            shrinkages = tree.shrinkage()
            means[view.name] = view.shrunk(shrinkages)
            allowances[view.name] = allowance(bases, view.details, shrinkages, view.gains)
        del tree  # the largest thing in memory, so gone before the next is built
    weights = _weights(scores)
    mean = sum(weight * means[name] for name, weight in weights.items())
    averaged = [
        np.asarray(sum(weight * allowances[name][level] for name, weight in weights.items()))
        for level in range(bases.depth)
    ]
    return np.asarray(mean), averaged, weights


def _weights(scores: dict[str, float]) -> dict[str, float]:
    odds = {name: float(np.exp(score - max(scores.values()))) for name, score in scores.items()}
    odds = {name: value for name, value in odds.items() if value > _NEGLIGIBLE_WEIGHT}
    return {name: value / sum(odds.values()) for name, value in odds.items()}

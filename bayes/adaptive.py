"""The default prior: Markov trees of hidden scales, averaged over shifts and wavelets."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.noise import Noise
from wavecred.bayes.posterior import scale_draws
from wavecred.bayes.tree import Regime, Tree
from wavecred.bayes.weighting import envelope, reweighted, uneven
from wavecred.wavelets.arrays import Array, reads_backwards
from wavecred.wavelets.frame import Frame, frame, hand_down, level_gains

# docs/method.md says what each constant does and how they were chosen.
_LOG_ODDS = {"haar": 2.3, "db2": 1.0, "sym8": -2.3}
_TEMPERATURE, _TEMPERATURE_GROWTH = 4.0, 0.0
_REGIMES = (Regime(-2.7, 0.64, 0.05, 0.9994), Regime(-0.93, 0.11, 0.1, 0.73))
_HAAR_REGIMES = (Regime(-6.0, 0.64, 0.05, 1.0), Regime(-0.2, 0.11, 0.1, 0.55))
_KEPT, _KEPT_POWER = 0.48, 0.54
_DOUBT, _DOUBT_POWER = 3.7, 0.82
_INHERITED, _INHERITED_AGAIN = 0.64, 0.25
_SHARED = 0.23
_HIDDEN, _HIDDEN_POWER, _HIDDEN_GROWTH = 0.085, 2.5, 0.0
_WEAK, _WEAK_VARIANCE = 1.0, 1.0
_END_FACTOR, _END_REACH, _END_EXTRA = 0.68, 0.54, 0.066

_NEGLIGIBLE_WEIGHT = 0.01
_REWEIGHTING_PASSES = 3


@dataclass(frozen=True, eq=False)
class AdaptivePosterior:
    """A Gaussian law: `mean` plus independent coefficients with the sds `coefficient_sds`."""

    mean: Array
    variance: Array
    step_variance: Array
    dof: float
    description: str
    coefficient_sds: list[Array]
    unit: Array | float
    direction: int

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        deviations = frame(self.mean.size).deviations(self.coefficient_sds, count, rng)
        scale = scale_draws(self.dof, count, rng)
        return self.mean + scale * self.unit * deviations[:, :: self.direction]


@dataclass(frozen=True)
class Adaptive:
    """The default prior, which adapts to the curve's smoothness at each place."""

    def condition(self, y: Array, noise: Noise, wavelet: str | None) -> AdaptivePosterior:
        posterior = _condition(y, noise.sd, noise, wavelet)
        if noise.is_white and uneven(noise.sd):
            for _ in range(_REWEIGHTING_PASSES):
                pulled, sd = reweighted(y, noise.sd, posterior.mean, posterior.variance)
                posterior = _condition(pulled, sd, noise, wavelet)
        return posterior


def _condition(y: Array, sd: Array, noise: Noise, wavelet: str | None) -> AdaptivePosterior:
    # Dividing by the noise's smooth outline keeps a loud stretch out of a quiet one.
    unit = envelope(sd)
    centre = np.average(y, weights=(sd.min() / sd) ** 2)
    direction = -1 if reads_backwards(y) else 1
    scaled = ((y - centre) / unit)[::direction]
    relative = None if np.ndim(unit) == 0 else ((sd / unit) ** 2)[::direction]
    bases = frame(y.size)

    mean, variances, weights = _average_wavelets(bases, scaled, relative, noise, wavelet)
    variance, step_variance = (part[::direction] for part in bases.spread(variances))
    if isinstance(unit, np.ndarray):
        step_variance = unit[1:] * unit[:-1] * step_variance + np.diff(unit) * np.diff(
            unit * variance
        )
    else:
        step_variance = unit**2 * step_variance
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


def _average_wavelets(
    bases: Frame, y: Array, relative: Array | None, noise: Noise, wavelet: str | None
) -> tuple[Array, list[Array], dict[str, float]]:
    """Return the mean curve, each coefficient's variance and each wavelet's weight."""
    odds = _LOG_ODDS if wavelet is None else {wavelet.lower(): 0.0}
    temperature = _TEMPERATURE * (y.size / 1024) ** _TEMPERATURE_GROWTH
    local = [1.0] * (bases.depth + 1) if relative is None else bases.local_means(relative, "db2")
    scores, views = {}, {}
    for name, log_odds in odds.items():
        gains = level_gains(noise.correlation, name, bases.depth)
        levels = bases.analyse(y, name)
        noises = [gain * part for gain, part in zip(gains, local, strict=True)]
        details = [d / np.sqrt(v) for d, v in zip(levels[:-1], noises, strict=False)]
        tree = Tree(bases, details, gains, _HAAR_REGIMES if name in ("haar", "db1") else _REGIMES)
        scores[name] = log_odds + tree.log_evidence / temperature
        if scores[name] > max(scores.values()) + np.log(_NEGLIGIBLE_WEIGHT):
            views[name] = _moments(bases, name, levels, details, noises, tree)
        del tree
    weights = _softmax({name: scores[name] for name in views})
    mean = np.sum([weight * views[name][0] for name, weight in weights.items()], axis=0)
    variances = [
        np.sum([weight * views[name][1][level] for name, weight in weights.items()], axis=0)
        for level in range(bases.depth + 1)
    ]
    return mean, variances, weights


def _softmax(scores: dict[str, float]) -> dict[str, float]:
    odds = {name: float(np.exp(score - max(scores.values()))) for name, score in scores.items()}
    odds = {name: value for name, value in odds.items() if value > _NEGLIGIBLE_WEIGHT}
    return {name: value / sum(odds.values()) for name, value in odds.items()}


def _moments(
    bases: Frame,
    wavelet: str,
    levels: list[Array],
    details: list[Array],
    noises: list[Array],
    tree: Tree,
) -> tuple[Array, list[Array]]:
    """Return one wavelet's mean curve, and the variance that stands for each coefficient's law."""
    factors, factor_variances = tree.shrinkage()
    shrunk = [level * factor for level, factor in zip(levels, factors, strict=False)]
    mean = bases.synthesise([*shrunk, levels[-1]], wavelet)

    strength = mean.var() / np.mean(noises[-1])
    hidden = _HIDDEN * (bases.points / 1024) ** _HIDDEN_GROWTH
    hidden *= 1 + _WEAK / (1 + strength / _WEAK_VARIANCE)
    variances = [np.full(levels[-1].shape, _KEPT) * noises[-1]]
    inherited = np.zeros(levels[-1].shape, dtype=np.float32)
    for level in reversed(range(bases.depth)):
        # Doubt about whether a coefficient is signal has heavy tails, which a band must reach.
        doubt = (
            factor_variances[level] * np.square(details[level], dtype=np.float32)
        ) ** _DOUBT_POWER
        kept = np.maximum(factors[level], 0, dtype=np.float32) ** _KEPT_POWER
        own = _KEPT * kept + _DOUBT * doubt + inherited
        wrapped = np.concatenate([own[:, -1:], own, own[:, :1]], axis=1)
        shared = (1 - 2 * _SHARED) * own + _SHARED * (wrapped[:, :-2] + wrapped[:, 2:])
        unseen = hidden * (bases.scales[level] / bases.points) ** _HIDDEN_POWER
        variances.append((shared + float(unseen / (1 + unseen))) * noises[level])
        if level:
            passed = _INHERITED * doubt + _INHERITED_AGAIN * inherited
            inherited = hand_down(passed, len(levels[level - 1]))
    variances.reverse()
    for level, variance in enumerate(variances):
        # A mirrored end counts its points twice.
        columns, distance = bases.ends[level]
        variance[:, columns] *= 1 + _END_FACTOR * np.exp(-((distance / _END_REACH) ** 2))
        local = np.broadcast_to(noises[level], variance.shape)[:, columns]
        variance[:, columns] += _END_EXTRA * np.exp(-(distance**2)) * local
    return mean, variances

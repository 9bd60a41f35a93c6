"""What the network that sets the shrinkage is trained for: a narrow band that seldom misses."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from training.backend import TORCH
from training.batches import Batch
from wavecred.bayes.network.backend import Weights
from wavecred.bayes.network.lengths import SETS
from wavecred.bayes.network.passes import Inputs
from wavecred.bayes.network.series import Series
from wavecred.bayes.noise.found import find_noise
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.reader import read
from wavecred.bayes.noise.statement import Statement
from wavecred.bayes.population.chance import Generator, log_uniform, pick
from wavecred.bayes.population.draw import Draw
from wavecred.bayes.priors.shrinker import Shrinkage, count_exits, log_critical_values, shrink
from wavecred.bayes.priors.standardised import Standardised
from wavecred.bayes.sampling.glitches import filled
from wavecred.wavelets.arrays import Array, from_an_end
from wavecred.wavelets.frame import SPREADING_WAVELET

# The share of curves that the 95% band may miss: up to `_SHORT` points, beyond, and where few
# points hide slow noise. To allow for that fully would widen every short band.
_MISSES, _MISSES_IF_LONG, _MISSES_IF_HIDDEN, _SHORT = 0.045, 0.03, 0.08, 450
_HIDDEN = ("autoregressive", "slow", "ringing")
# Low, since many assays are so clean that no band misses them, and all misses fall on the rest.
_MISSES_IN_ASSAYS = 0.015
_HELD_AT_HALF = 0.58  # the share that the 50% band should hold
_LENGTH_GROUPS = (14, 26, 140, 450, 2000)  # their upper ends
_PRICES = (6.0, 4.6, 3.0, 2.9, 6.4, 9.5)  # of a miss in each group, against the band's log width
# Factors on those prices. They are high for the families whose faint features are easily dropped.
_FAMILY_PRICES = {"echoes": 2.4, "flawed": 2.4, "transients": 2.3, "rippled": 1.6, "weak": 3.3}
_FAMILY_PRICES |= {"steps": 1.5, "humming": 1.2, "cusps": 3.0, "lines": 1.1, "mixed": 0.8}
_FAMILY_PRICES |= {"hump": 1.2, "powers": 1.2, "settling": 1.2}
_OTHER_FAMILIES = 0.55
_NARROW = 0.3  # in sds of the noise; to make a band narrower still gains the user little
_SLOPE_RATIO = 1.6  # of the draws' slope to its real error, above which more is a fault
_FOCUS = 20  # on the worst point; with less, a band grows wide everywhere to spare a few places
_SHARPNESS = 10  # of the smooth stand-in for a miss
# Weights in the loss, where the log of the band's width has 1.
_ERROR, _SLOPE_ERROR, _LEVEL_SCORE, _SLOPE_SCORE, _HALF_BAND = 0.8, 0.1, 0.4, 0.2, 1.0
_UNSTEADY = 4.0
_SLOPE_EXCESS = {_SHORT: 0.6, SETS["shrinker"]["shrinker"]: 0.3, np.inf: 1.0}  # up to each length
_STEADY = 0.07  # in log width; two crops that differ by less cost little
# In log error. An end has neighbours on one side only, so a shape unlike the prior's is missed
# there first, and a margin on so few points costs little width.
_END_MARGIN, _FULL_MARGIN_BY = 0.16, 40  # points
TWINS = 0.45  # the share of batches on which two crops of a curve must get equally wide bands
_STATED = {"nothing": 70, "sigma": 7, "white": 5, "all": 18}


class _Remembered(Standardised):
    """Works out the network's inputs once, for a batch that is used several times."""

    def __init__(self, series: Series, noises: list[Noise]) -> None:
        super().__init__(series, noises)
        self._inputs = [
            Inputs(partial(_rows, np.concatenate(given.nodes(slice(0, size)), 2)), given.whole)
            for given, size in zip(super().inputs(), series.tree.sizes, strict=True)
        ]

    def inputs(self) -> Iterator[Inputs]:
        return iter(self._inputs)


def _rows(nodes: Array, rows: slice) -> list[Array]:
    return [nodes[:, rows]]


@dataclass(frozen=True, eq=False)
class Case:
    """A series with its noise as a fit would have it, and the truth, in the series' units.

    `counts` is 0 where a real spike was taken for a glitch: the band spans both readings there.
    """

    data: Standardised
    noise_values: Array
    true_sd: Array
    counts: Tensor
    groups: list[tuple[str, str]]
    twins: bool


def prepare(reader: Weights, rng: Generator, batch: Batch) -> Case:
    """Read each curve's noise, with as much stated as a user might."""
    seeds = rng.integers(2**63, size=len(batch.draws))
    users = list(map(np.random.default_rng, seeds[::2].repeat(2) if batch.shift else seeds))
    series, stated = batch.series(), [pick(user, _STATED) for user in users]
    sds, statements = zip(*map(_given, batch.draws, stated, users, strict=True), strict=True)
    found = find_noise(series, np.array(sds), list(statements), partial(read, weights=reader))
    noises = [
        _measured(one, user) if what == "all" else result.noise
        for one, what, user, result in zip(batch.draws, stated, users, found, strict=True)
    ]
    glitches = np.array([result.glitches for result in found])
    f, sd, y = batch.stacked("f") - batch.slid, batch.stacked("sd"), series.y
    counts = ~(glitches & (np.abs(y - f) < 4 * sd))
    y = np.array([filled(*row)[0] for row in zip(y, glitches, strict=True)])
    series = series.with_values(y, glitches)
    groups = [
        (one.family, "uneven" if one.x is not None and one.noise == "white" else one.noise)
        for one in batch.draws
    ]
    values = series.turned((y - f) / series.unit)
    data = _Remembered(series, noises)
    counts = TORCH.constant(series.turned(counts))
    return Case(data, values, series.size(sd), counts, groups, twins=batch.shift > 0)


def _given(one: Draw, stated: str, rng: Generator) -> tuple[Array, Statement]:
    bars = np.ptp(one.relative_sd) > 0
    if stated == "sigma" or (bars and rng.random() < 0.7):
        sd = one.sd * np.exp(rng.normal(0, 0.03))
        return sd, Statement(sized=True, may_rescale=bool(np.ptp(sd) > 0))
    if stated == "white" and one.power is None:
        changing = np.ptp(np.log(one.sd / one.relative_sd)) > 0.1
        return one.relative_sd, Statement.parse("varying" if changing else "white")
    return one.relative_sd, Statement()


def _measured(one: Draw, rng: Generator) -> Noise:
    """Return the true noise as a user, a blank or replicates would give it."""
    dof = np.inf if rng.random() < 0.5 else log_uniform(rng, 4, 500)
    factor = 1 if np.isinf(dof) else np.sqrt(rng.chisquare(dof) / dof)
    if one.power is None:
        return Noise(factor * one.sd, dof=dof)
    return Noise(factor * one.sd, np.fft.irfft(one.power)[: one.power.size - 1], dof)


class Loss:
    """The price of a miss rises for each length and noise that is missed too often."""

    def __init__(self, weights: dict[str, Tensor]) -> None:
        self.weights, self.steps = weights, 0
        self.log_prices: dict[tuple[int, str], float] = defaultdict(float)

    def __call__(self, case: Case) -> tuple[Tensor, dict[str, float]]:
        tree = case.data.series.tree
        said = shrink(case.data, self.weights, TORCH)
        outline = TORCH.constant(said.outline)
        error = (TORCH.constant(case.noise_values) - said.removed) / outline * case.counts
        own = tree.frame.kernels(0)
        of_steps = [2 * (a - b) for a, b in zip(own, tree.frame.kernels(1), strict=True)]
        variance, steps = (
            tree.covariances(said.level_variances, list(map(TORCH.constant, kernels)), TORCH)
            for kernels in (own, of_steps)
        )
        variance, steps = variance + said.point_variances, steps + 2 * said.point_variances
        exits = count_exits(steps / variance)
        most = log_critical_values(exits, np.inf, 0.95, TORCH)[1]
        half, high = log_critical_values(exits.detach(), said.dof, 0.95, TORCH)
        half = half - high + most.detach()

        log_sd, scale = torch.log(variance) / 2, TORCH.constant(said.outline / case.true_sd)
        widths = 2 * torch.exp(log_sd + most[:, None]) * scale + _NARROW
        usual = widths.log().mean(1)
        # Far past the usual width, more at a few points costs the user little more.
        far = 50 + 4 * usual.detach().exp()
        width = 0.8 * torch.log(torch.log1p(widths / far[:, None]).mean(1) * far) + 0.2 * usual
        # A miss is better mended by the band's width than by bending the estimate towards noise.
        standard = torch.log((0.7 * error.detach() + 0.3 * error).abs() + 1e-6) - log_sd
        worst = standard.max(1).values
        excess = standard - most[:, None] + TORCH.constant(_end_margins(tree.points))
        beyond = torch.logsumexp(_FOCUS * excess, 1) * (_SHARPNESS / _FOCUS)
        miss = 4 * torch.log1p(torch.nn.functional.softplus(beyond) / 4)
        missed = (worst > most).detach().numpy()
        at_half = worst.detach() - half
        squared = _log_mean_square(error * scale, 0.3 / tree.points)
        drawn, real = steps.clamp(min=1e-14).sqrt() * scale, error.diff() * scale[:, 1:]
        slope_error = _log_mean_square(real, 10 / tree.points**2)
        floor = 1 / tree.points**2
        slope_ratio = _log_mean_square(drawn, floor) - _log_mean_square(real.detach(), floor)
        slope_weight = next(w for most, w in _SLOPE_EXCESS.items() if tree.points <= most)
        total = (
            width
            + self._prices(case, missed) * miss
            + _ERROR * squared
            + _SLOPE_ERROR * slope_error
            + slope_weight * (slope_ratio - np.log(_SLOPE_RATIO)).relu()
            + _LEVEL_SCORE * _level_score(case, said, error.detach().numpy())
            + _SLOPE_SCORE * _score(error.detach().diff() ** 2, steps[:, 1:])
            + _HALF_BAND * torch.maximum(_HELD_AT_HALF * at_half, (_HELD_AT_HALF - 1) * at_half)
        )
        apart = width[::2] - width[1::2] if case.twins else torch.zeros(1)
        unsteady = (torch.sqrt(apart**2 + _STEADY**2) - _STEADY).mean()
        record = {"width": width.mean().item(), "error": squared.mean().item()}
        record |= {"missed": missed.mean(), "held at half": (worst < half).float().mean().item()}
        record |= {"log dof": said.dof.log().mean().item(), "slope": slope_ratio.mean().item()}
        return total.mean() + _UNSTEADY * unsteady, record | {"unsteady": 10 * unsteady.item()}

    def _prices(self, case: Case, missed: Array) -> Tensor:
        points = case.data.series.tree.points
        length, rate = int(np.searchsorted(_LENGTH_GROUPS, points)), 0.07 / np.sqrt(missed.size)
        self.steps += 1
        prices, usual = [], _MISSES if points <= _SHORT else _MISSES_IF_LONG
        for (family, noise), miss in zip(case.groups, missed, strict=True):
            own = _MISSES_IF_HIDDEN if noise in _HIDDEN and points <= _SHORT else usual
            # Bounded, since some things cannot be told apart at any width worth having.
            for name, allowed, least, most in (
                ("all", usual, -0.2, 0.1),
                (noise, _MISSES_IN_ASSAYS if noise in ("assay", "tally") else own, -0.25, 1.0),
            ):
                price = self.log_prices[length, name] + rate * (miss - allowed) * (self.steps > 300)
                self.log_prices[length, name] = min(max(price, least), most)
            logs = (self.log_prices[length, name] for name in ("all", noise))
            prices.append(_FAMILY_PRICES.get(family, _OTHER_FAMILIES) * np.exp(sum(logs)))
        return TORCH.constant(_PRICES[length] * np.array(prices))


def _end_margins(points: int) -> Array:
    return _END_MARGIN * min(points / _FULL_MARGIN_BY, 1) * 0.5 ** from_an_end(points)


def _log_mean_square(error: Tensor, floor: float) -> Tensor:
    return torch.log((50 * torch.log1p(error**2 / 50)).mean(1) + floor) / 2


def _level_score(case: Case, said: Shrinkage, error: Array) -> Tensor:
    """Score each level's variance on that level's errors, so that slopes and areas are right."""
    frame, scores = case.data.series.tree.frame, []
    levels = frame.analyse(error, SPREADING_WAVELET)
    for level, variance, scale in zip(levels, said.level_variances, frame.scales, strict=True):
        columns = max(frame.points // scale, 1)
        variance = variance[:, :columns]
        if scale <= 4:
            own = said.point_variances[:, : columns * scale]
            variance = variance + own.reshape(len(own), columns, -1).mean(2)
        squares = TORCH.constant(np.square(level[..., :columns]).mean(axis=1))
        scores.append(_score(squares, variance))
    return sum(scores) / len(scores)


def _score(squares: Tensor, variance: Tensor) -> Tensor:
    """Return minus the mean log density of errors under a Student law, up to a constant."""
    variance = variance.clamp(min=0) + 1e-9
    return (torch.log(variance) / 2 + 4.5 * torch.log1p(squares / variance / 8)).mean(1)

"""A curve on a circle.

The folded rows are continued for part of a period on both sides and fitted on a line. Near the
seam that gives two readings of each phase, both far from the line's ends, and one fades into the
other. So the estimate, the band and the draws all join up.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wavecred.bayes.cycles.combined import Combined, Term
from wavecred.bayes.cycles.harmonics import (
    MOST_HARMONICS,
    excess_power,
    harmonic_modes,
    harmonic_power,
    with_excess,
)
from wavecred.bayes.cycles.interleaving import gathered
from wavecred.bayes.cycles.phase_means import infer_phase_means, noise_between_periods
from wavecred.bayes.cycles.phases import Folding
from wavecred.bayes.derived import Derived
from wavecred.bayes.inference import Inference
from wavecred.bayes.sampling.observations import FEWEST_POINTS, Observations
from wavecred.wavelets.arrays import Array

_FEWEST_REPEATS = 2
_BY_CHANCE = 2  # times its true size, that a few frequencies often give a harmonic's power

type Sigma = Array | float | None
type Infer = Callable[..., Inference]  # `infer`, with the user's options


@dataclass(frozen=True, eq=False)
class _Circle:
    """The law at any phases, from a `line` whose x reach `pad` of the `phases` past each end."""

    line: Inference
    period: float
    phases: Array
    pad: int
    harmonics: Array  # variance to add to each
    information: float

    def __call__(self, points: Array) -> Combined:
        size, period = self.phases.size, self.period
        ring = np.concatenate([self.phases[-1:] - period, self.phases, self.phases[:1] + period])
        turn = (np.interp(points, ring, np.arange(-1, size + 1)) + 0.5) / size
        depth = 0.25 - np.abs((turn + 0.25) % 1 - 0.5)  # into the first half of the circle
        fade = np.sin(np.pi / 2 * np.clip(2 * depth * size / self.pad, -1, 1))
        terms = []
        for side, where in (
            (fade, np.where(turn > 0.75, points - period, points)),
            (-fade, np.where(turn < 0.25, points + period, points)),
        ):
            # Both readings rest on the same rows, so their variances are averaged, not reduced.
            spread = np.sin(np.pi / 4 * (1 + side))
            where = np.where(spread > 0, where, self.phases[0])
            terms.append(Term.of(self.line, where, spread**2, spread))
        return Combined(
            tuple(terms),
            harmonic_modes(points / period, self.harmonics),
            self.line.posterior.description,
            f"the curve repeats exactly; {self.line.posterior.assumption}",
            information=self.information,
        )


def infer_on_circle(
    infer: Infer, folding: Folding, x: Array, y: Array, sigma: Sigma, *, centred: bool = False
) -> tuple[Inference, Array]:
    """Return what rows say of a curve with that period, against their phases.

    Also return the `excess_power` that this counts. If the curve will be `centred`, slow noise,
    which moves only its level, is left out.
    """
    folding.require_cycle()
    period = folding.period
    phase, y = gathered(x, folding.at(x), y, period)
    phases, rank = np.unique(phase, return_inverse=True)
    pad = max(min(phases.size // 3, 30 + phases.size // 8), 1)
    before, after = np.flatnonzero(rank >= phases.size - pad), np.flatnonzero(rank < pad)
    rows = np.concatenate([before, np.arange(x.size), after])
    continued = np.concatenate([phase[before] - period, phase, phase[after] + period])
    few = phases.size < FEWEST_POINTS
    stated = sigma[rows] if isinstance(sigma, np.ndarray) else sigma
    repeated = sigma is None and phases.size <= min(x.size / _FEWEST_REPEATS, 2 * MOST_HARMONICS)
    if few:
        line = infer_phase_means(continued, y[rows], stated)
    elif repeated:
        # The scatter between periods tells noise from a sharp feature, which one period cannot.
        line = infer(continued, y[rows], noise=noise_between_periods)
    else:
        line = infer(continued, y[rows], stated)

    information = x.size / rows.size
    samples = _one_period(line.samples, period, information)
    sd = sigma if isinstance(sigma, np.ndarray) else np.interp(phase, samples.x, samples.row_sd)
    residuals = y - np.interp(phase, line.posterior_x, line.posterior.mean)
    excess = excess_power(x, residuals, sd, period)
    if not samples.noise.is_white:  # the line's band allows for what it has read itself
        excess = (excess - _BY_CHANCE * harmonic_power(samples.noise, 1)).clip(0)
    excess[0] *= not centred
    noise = with_excess(samples.noise, excess)
    if not few:  # the line counts some rows twice, which tells on its broadest features
        excess[centred:2] += (1 - information) / np.sum(samples.noise.sd**-2)
    law = _Circle(line, period, phases, pad, excess, 1.0 if few or repeated else information)
    return Derived.like(line, replace(samples, noise=noise), samples.x, law), excess


def _one_period(data: Observations, period: float, information: float) -> Observations:
    first, stop = np.searchsorted(data.x, [0, period])
    kept, outliers = slice(first, stop), data.outliers
    return replace(
        data,
        x=data.x[kept],
        y=data.y[kept],
        noise=replace(data.noise, sd=data.noise.sd[kept], dof=data.noise.dof * information),
        row_sd=data.row_sd[kept],
        outliers=outliers[(outliers >= first) & (outliers < stop)] - first,
    )

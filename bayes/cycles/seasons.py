"""A series as a trend plus a cycle.

The cycle is fitted on the circle, to the series less a stiff first trend. The trend is then fitted
like any curve, to the series less that cycle, so it can have steps and peaks of its own.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wavecred.bayes.cycles.circle import Infer, Sigma, infer_on_circle
from wavecred.bayes.cycles.combined import Combined, Term
from wavecred.bayes.cycles.harmonics import harmonic_modes, harmonic_power
from wavecred.bayes.cycles.phases import Folding
from wavecred.bayes.cycles.pilot import Pilot, pilot_split
from wavecred.bayes.derived import Derived
from wavecred.bayes.inference import Inference
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array

FEWEST_PERIODS = 2
_FEWEST_ROWS = 12
_FOLLOWED = 10  # times the noise's variance at a harmonic; less is smoothed away


@dataclass(frozen=True, eq=False)
class Seasons:
    """The `whole` is the `trend` plus a gain times the `cycle`, which stands on the phases.

    `gain`, `without_cycle` and `without_trend` are given at the rows, in their own order.
    """

    whole: Inference
    trend: Inference
    cycle: Inference
    gain: Array
    timing_drifts: bool
    without_cycle: Array
    without_trend: Array


def infer_seasons(
    infer_trend: Infer, infer_cycle: Infer, folding: Folding, x: Array, y: Array, sigma: Sigma
) -> Seasons:
    """Return the split of finite rows in any order."""
    _require_seasons(folding)
    order = np.lexsort((y, x))
    x, y, phase = x[order], y[order], folding.at(x[order])
    sigma = sigma[order] if isinstance(sigma, np.ndarray) else sigma
    sd = sigma if isinstance(sigma, np.ndarray) else np.ones(x.size)
    pilot = pilot_split(x, phase, y, sd, folding.period)
    calm, detrended = pilot.calm, y - pilot.trend - (pilot.gain - 1) * pilot.cycle - pilot.shifted
    stated = sigma[calm] if isinstance(sigma, np.ndarray) else sigma
    circle, excess = infer_on_circle(
        infer_cycle, folding, x[calm], detrended[calm], stated, centred=True
    )

    at_rows = Term.of(circle, phase, 1, 1)
    shape = at_rows.posterior.mean[at_rows.places]
    phases, first = np.unique(phase, return_index=True)
    level = float(np.average(shape[first], weights=_shares(phases, folding.period, x.size)))
    seasonal = pilot.gain * (shape - level) + pilot.shifted
    line = infer_trend(x, y - seasonal, sigma)

    trend_spread, cycle_spread = (
        (1.0, 1.0) if sigma is not None else _spreads(circle, pilot, phases)
    )
    noise = replace(line.samples.noise, sd=trend_spread * line.samples.noise.sd)
    samples = replace(line.samples, noise=noise, row_sd=trend_spread * line.samples.row_sd)
    trend = _part(line, samples, trend_spread, _Modes(x, pilot.trend_modes))
    # The trend follows a plain error of the cycle, as a step within a few periods causes.
    followed = (excess - _FOLLOWED * harmonic_power(noise, folding.periods)).clip(0)
    modes = np.vstack([pilot.trend_modes, harmonic_modes(phase / folding.period, followed)[1:]])
    trend_alone = _part(line, samples, trend_spread, _Modes(x, modes))
    centred = replace(circle.samples, y=circle.samples.y - level)
    cycle_modes = _Modes(phases, pilot.cycle_modes[:, first], folding.period)
    cycle = _part(circle, centred, cycle_spread, cycle_modes, -level)

    drifts = _Modes(x, np.vstack([pilot.gain, pilot.shifted, pilot.drift_modes]))
    restored = replace(samples, y=samples.y + np.interp(samples.x, x, seasonal))
    whole = Derived.like(
        line, restored, line.posterior_x, partial(_sum, trend, cycle, folding, drifts)
    )
    back = np.argsort(order)
    return Seasons(
        whole,
        trend_alone,
        cycle,
        pilot.gain[back],
        bool(pilot.shifted.any()),
        (y - seasonal)[back],
        detrended[back] - level,
    )


@dataclass(frozen=True, eq=False)
class _Modes:
    """Curves that are known at the sorted `x`, as rows."""

    x: Array
    values: Array
    period: float | None = None

    def at(self, points: Array) -> Array:
        return np.array([np.interp(points, self.x, row, period=self.period) for row in self.values])


def _require_seasons(folding: Folding) -> None:
    if folding.periods < FEWEST_PERIODS - 0.01 or folding.x.size < _FEWEST_ROWS:
        raise ValueError(
            f"telling a cycle from a trend needs {FEWEST_PERIODS} or more seasons and "
            f"{_FEWEST_ROWS} or more x, not {folding.periods:.2g} and {folding.x.size}"
        )
    folding.require_cycle()


def _spreads(circle: Inference, pilot: Pilot, phases: Array) -> tuple[float, float]:
    """Return factors on the trend's and the cycle's sds.

    Each fit has taken some of the noise that the other reads, though none that disturbs it.
    """
    rows = pilot.trend.size
    leverage = float(np.sum(circle.posterior.variance) / np.mean(circle.samples.noise.sd**2))
    left = rows - min(leverage, phases.size, rows / 2)
    return (rows / left) ** 0.5, (left / max(left - pilot.parameters + 1, 1)) ** 0.5


def _part(
    source: Inference, samples: Observations, spread: float, modes: _Modes, offset: float = 0.0
) -> Derived:
    """Return `source` with its deviations times `spread`, and with further `modes` of error."""
    law = partial(_law_of_part, source, spread, modes, offset)
    return Derived.like(source, samples, source.posterior_x, law)


def _law_of_part(
    source: Inference, spread: float, modes: _Modes, offset: float, points: Array
) -> Combined:
    words = source.posterior.description, source.posterior.assumption
    return Combined((Term.of(source, points, 1, spread),), modes.at(points), *words, offset)


def _sum(
    trend: Inference, cycle: Inference, folding: Folding, drifts: _Modes, points: Array
) -> Combined:
    rows = drifts.at(points)
    gain, shifted, modes = rows[0], rows[1], rows[2:]
    seasonal = Term.of(cycle, folding.at(points), gain, gain)
    assumption = f"the cycle keeps its shape; {trend.posterior.assumption}"
    terms = Term.of(trend, points, 1, 1), seasonal
    return Combined(terms, modes, trend.posterior.description, assumption, shifted)


def _shares(phases: Array, period: float, rows: int) -> Array:
    """Weigh phases that recur alike, and others by the arc that each stands for."""
    if 2 * phases.size <= rows:
        return np.ones(phases.size)
    gaps = np.diff(phases, append=phases[0] + period)
    return gaps + np.roll(gaps, 1)

"""A circle cut open elsewhere than at phase 0, for a question about a feature that lies there."""

from dataclasses import replace
from functools import partial

import numpy as np

from wavecred.bayes.cycles.combined import Combined, Term
from wavecred.bayes.cycles.phases import Folding
from wavecred.bayes.derived import Derived
from wavecred.bayes.inference import Inference
from wavecred.wavelets.arrays import Array

_PROBES = 96
_STRETCH = 12  # probes
_CALM = 0.15  # of the score's range


def turns_to_open(phases: Array, score: Array, period: float) -> tuple[float, int]:
    """Return a phase to cut at, where the score is low, and the periods to add to those before it.

    The highest score then stays at its own phase. The cut is at 0 if the score is low there.
    """
    probes = np.interp(np.arange(_PROBES) / _PROBES * period, phases, score, period=period)
    nearby = np.max([np.roll(probes, shift) for shift in range(-_STRETCH, _STRETCH + 1)], axis=0)
    if nearby[0] <= nearby.min() + _CALM * np.ptp(score):
        return 0.0, 0
    cut = float(nearby.argmin() / _PROBES * period)
    return cut, int(phases[score.argmax()] >= cut)


def unrolled(circle: Inference, folding: Folding) -> Inference:
    """Return the inference against ``folding.x``, one turn whose phases hold those of `circle`."""
    data, by_phase = circle.samples, np.argsort(folding.phases)
    x = folding.x[by_phase[np.searchsorted(folding.phases[by_phase], data.x)]]
    order = np.argsort(x)
    samples = replace(
        data,
        x=x[order],
        y=data.y[order],
        noise=replace(data.noise, sd=data.noise.sd[order]),
        row_sd=data.row_sd[order],
        outliers=np.sort(np.argsort(order)[data.outliers]),
    )
    law = partial(_at_phases, circle, folding)
    return Derived.like(circle, samples, samples.x, law)


def _at_phases(circle: Inference, folding: Folding, points: Array) -> Combined:
    words = circle.posterior.description, circle.posterior.assumption
    return Combined(
        (Term.of(circle, folding.at(points), 1, 1),), np.zeros((0, points.size)), *words
    )

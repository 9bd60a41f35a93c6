"""Where a period is no whole number of steps, rows of different periods alternate along the phase.

Slow noise gives each period an offset of its own, so the folded rows zigzag in a pattern that
repeats at every step, and passes for a hum. Rows within a step of each other then count as tied.
"""

import numpy as np

from wavecred.bayes.sampling.chords import Chords
from wavecred.bayes.sampling.ties import average_ties
from wavecred.wavelets.arrays import Array

_FEWEST_STEPS = 10  # to a period; on fewer, the gaps between the tied phases would cost more
_SHARP = 3.0  # sds of a row; where the curve bends more from step to step, it needs every phase
_CROWDED = 1.5  # phases to a step
_LAGS = 1, 8  # rows, over which the zigzag's likeness is summed
_PLAIN = 4.0  # as a normal score, were the rows independent; neighbours' zigzags are not quite


def gathered(x: Array, phase: Array, y: Array, period: float) -> tuple[Array, Array]:
    """Return the phases and values; if they zigzag, slid to one phase in each smooth step."""
    phases, rank = np.unique(phase, return_inverse=True)
    steps = round(period / np.median(np.diff(np.unique(x))))
    if not _FEWEST_STEPS <= steps <= phases.size / _CROWDED:
        return phase, y
    means = average_ties(phase, y, np.ones(y.size))
    zigzag = np.pad(Chords(means.x).distances(means.y), 1)
    if not _lasts(zigzag[rank][np.lexsort((y, x))]):
        return phase, y
    _, first, counts = np.unique(
        phases / period * steps // 1, return_index=True, return_counts=True
    )
    step = np.repeat(np.arange(first.size), counts)[rank]
    centres = phases[first + counts // 2]
    levels = np.bincount(step, y) / np.bincount(step)
    slid = y - _slopes(centres, levels, period)[step] * (phase - centres[step])
    tied = average_ties(centres[step], slid, np.ones(y.size))
    sd = np.sqrt(np.median(tied.scatter * tied.counts))
    bends = np.roll(levels, 1) + np.roll(levels, -1) - 2 * levels
    sharp = np.abs(bends)[step] > _SHARP * sd
    return np.where(sharp, phase, centres[step]), np.where(sharp, y, slid)


def _lasts(zigzag: Array) -> bool:
    """Say whether rows in the order of x keep to one side of their neighbours in phase."""
    limit = np.quantile(np.abs(zigzag), 0.9)
    scores = zigzag.clip(-limit, limit)
    products = np.cumsum([scores[lag:] @ scores[:-lag] for lag in range(1, _LAGS[-1] + 1)])
    chance = scores @ scores / np.sqrt(scores.size)
    return any(products[lags - 1] > _PLAIN * chance * np.sqrt(lags) for lags in _LAGS)


def _slopes(phases: Array, levels: Array, period: float) -> Array:
    """Return the gentler of each point's two slopes, so that an edge or a glitch tilts none."""
    after = np.diff(levels, append=levels[0]) / np.diff(phases, append=phases[0] + period)
    return np.asarray(np.median([after, np.roll(after, 1), 0 * after], axis=0))

"""Error bars that are small by chance: those from a few replicates, or from the values, as √y."""

import numpy as np
from scipy.ndimage import median_filter

from wavecred.bayes.sampling.chords import Chords
from wavecred.bayes.sampling.windows import running_mean
from wavecred.wavelets.arrays import Array

_FLOORS = np.array([0, 0.2, 0.4, 0.7, 1, 1.5])  # over the usual sd nearby
_WINDOW = 15
_VAGUE = 6  # times the median nearby, beyond which a bar says nothing of its neighbours'
_JITTER = 0.15  # in the log of the sd; bars that follow their neighbours' closely owe chance little
_TAILS = 5  # dof of the scatter's Student law, so that a few peaks or glitches decide nothing
_USUAL_SQUARE = 0.455  # the median of a squared standard normal
_EVIDENCE, _AGREEMENT = 2.5, 4.0  # a log likelihood and a z-score, before the user is overruled


def with_floors(x: Array, y: Array, sd: Array) -> tuple[Array, Array]:
    """Return `sd` with the floor that the scatter demands, and with the highest that it allows.

    Floors are judged by the likelihood of each point's distance from its neighbours' chord.
    """
    order = np.arange(x.size)
    if not (x[1:] > x[:-1]).all():  # ties go in an order that no sign or offset changes
        order = np.lexsort((np.abs(y - y.mean()), sd, x))
    both = np.empty((2, x.size))
    both[:, order] = _in_order(x[order], y[order], sd[order])
    return both[0], both[1]


def _in_order(x: Array, y: Array, sd: Array) -> tuple[Array, Array]:
    jitter = -np.diff(np.log(sd), 2)
    if np.median(np.abs(jitter)) < _JITTER:
        return sd, sd
    chords = Chords(x)
    off = chords.distances(y) / sd.max()
    capped = np.minimum(sd, _VAGUE * median_filter(sd, _WINDOW, mode="mirror"))
    usual = running_mean(np.sqrt(capped), _WINDOW, passes=2) ** 2
    # Bars that rise and fall with the noise itself would pull a weighted mean to one side.
    biased = abs(np.sign(off) @ np.sign(jitter)) > _AGREEMENT * np.sqrt(off.size)
    floors, costs = _FLOORS[_FLOORS.searchsorted(biased) :], []
    for floor in floors:
        own = (np.maximum(sd, floor * usual) / sd.max()) ** 2
        costs.append(_cost(off**2, chords.variances(own)))
    allowed = floors[np.less(costs, min(costs) + _EVIDENCE)]
    demanded = floors[0] if allowed[0] == floors[0] else floors[np.argmin(costs)]
    return np.maximum(sd, demanded * usual), np.maximum(sd, allowed[-1] * usual)


def _cost(squares: Array, variance: Array) -> float:
    """Return minus the log likelihood, where all of `variance` may yet be scaled up."""
    ratios = squares / variance
    scale = 2 * max(float(np.median(ratios)), _USUAL_SQUARE)
    tails = (_TAILS + 1) * np.log1p(ratios / (_TAILS * scale))
    return float((np.log(scale * variance) + tails).sum() / 2)

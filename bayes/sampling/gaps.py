"""Gaps in x, which a transform that sees only the order of the points smooths across.

The curve may have moved by some amount inside a gap, and smoothing blurs that step into both
sides. The residuals on a point's own side show the blur, so they correct it by the conjugate
update. A lone sample beyond a long gap thus comes to stand on its own value.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise.pooling import nearby_mean
from wavecred.wavelets.arrays import Array, Indices, Mask

_LONG = 4  # times the usual step, both of the curve and of the gap's denser side
_SIDE = 7  # steps
_STRAY = 2.0  # noise sds, by which a curve may move over a gap as long as the smoothing's window
_NEAREST = np.arange(-3, 3)  # the gaps around a stretch


class Correction(NamedTuple):
    """What to add to each point's estimate, and its variance; a stretch's errors go together."""

    offsets: Array
    variance: Array
    stretches: Indices


def gap_steps(x: Array) -> Indices:
    """Return the steps of `x` that are gaps."""
    steps = np.diff(x)
    if steps.max() <= _LONG * steps.min():
        return np.zeros(0, int)
    long = np.flatnonzero(steps > _LONG * np.quantile(steps, 0.75))
    around = sliding_window_view(np.pad(steps, _SIDE, "reflect"), _SIDE)
    sides = np.median([around[long], around[long + _SIDE + 1]], axis=2)
    return long[steps[long] > _LONG * sides.min(axis=0)]


def across_gaps(
    x: Array, y: Array, estimate: Array, variance: Array, slid: Array, noise: Noise, used: Mask
) -> Correction | None:
    """Correct an `estimate` of the `used` values, which had been `slid`; None without gaps."""
    if not (gaps := gap_steps(x)).size:
        return None
    points, index = x.size, np.arange(x.size)
    bounds, stretches = np.concatenate([[0], gaps + 1, [points]]), np.searchsorted(gaps, index)
    precision = noise.sd**-2.0
    nearby = nearby_mean(precision, 3)
    # Correlated points count for less, so an estimate as precise has averaged more of them.
    inflation = max(2 * float(noise.correlation.sum()) - 1, 1)
    reach = np.ceil(inflation / (nearby * variance)).clip(1, points).astype(int)

    first, last = np.maximum(index - reach, 0), np.minimum(index + reach + 1, points)
    start, stop = np.maximum(first, bounds[stretches]), np.minimum(last, bounds[stretches + 1])
    moves = _moves(x, gaps, estimate, slid, reach, nearby**-0.5)
    near = (stretches + _NEAREST[:, None]).clip(0, gaps.size - 1)
    beyond = np.where(gaps[near] < index, gaps[near] + 1 - first, last - gaps[near] - 1)
    # Like steps at many gaps are a trend, which smoothing follows, so only the largest counts.
    blur = ((moves[near] * beyond.clip(0)).max(axis=0) / (last - first)) ** 2 / nearby

    weights = precision / nearby * used
    sums = np.pad(np.cumsum([weights, weights * (y - estimate)], axis=1), [(0, 0), (1, 0)])
    weight, total = sums[:, stop] - sums[:, start]
    known = nearby * weight / np.minimum(inflation, stop - start)
    doubt = blur / (1 + blur * known)
    trust = doubt * known
    offsets = trust * total / np.maximum(weight, 1e-9)
    # As far as the own side is trusted, its variance replaces the posterior's, if that is smaller.
    return Correction(offsets, np.maximum(doubt - trust * variance, 0), stretches)


def _moves(
    x: Array, gaps: Indices, estimate: Array, slid: Array, reach: Indices, sd: Array
) -> Array:
    """Return an sd for the step that each gap leaves in the slid values, in the noise's sds."""
    lengths = x[gaps + 1] - x[gaps]
    count = int(np.clip(np.median(reach), 2, x.size // 2))
    window = np.median(x[count:] - x[:-count])
    # The slope is read on the side that has the points for it.
    near = np.where(gaps >= count, gaps, gaps + 1)
    far = np.where(gaps >= count, near - count, np.minimum(near + count, x.size - 1))
    slope = (estimate[near] - estimate[far]) / (x[near] - x[far])
    unslid = slope * (lengths - window / count) - (slid[gaps + 1] - slid[gaps])
    return np.hypot(unslid / sd[gaps], _STRAY * (lengths / window) ** 2)

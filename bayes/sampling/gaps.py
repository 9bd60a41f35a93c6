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

# Times the usual step, of the curve and of the gap's denser side. No grid has holes of this length.
_LONG = 4.3
_SIDE = 7  # steps
_STRAY = 2.0  # noise sds, by which a curve may move over a gap as long as the smoothing's window
_NEAREST = 3  # gaps on each side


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
    gaps: Indices,
    x: Array,
    y: Array,
    estimate: Array,
    variance: Array,
    slid: Array,
    noise: Noise,
    used: Mask,
) -> Correction:
    """Correct an `estimate` of the `used` values, which had been `slid`, for these `gap_steps`."""
    stretches, nearby = np.searchsorted(gaps, np.arange(x.size)), nearby_mean(noise.sd**-2.0, 3)
    # Correlated points count for less, so an estimate as precise has averaged more of them.
    inflation = max(2 * float(noise.correlation.sum()) - 1, 1)
    reach = np.round(inflation / (nearby * variance)).clip(1, x.size).astype(np.int32)
    blur = _blur(gaps, _moves(x, gaps, estimate, slid, reach, nearby), stretches, reach) ** 2
    weights = used / (nearby * noise.sd**2)
    weight, total = (
        _own_sums(values, gaps, stretches, reach) for values in (weights, weights * (y - estimate))
    )
    known = weight / np.minimum(inflation, _own_sums(np.ones(x.size), gaps, stretches, reach))
    doubt = blur / (1 + blur * known)
    trust = doubt * known
    offsets = trust * total / np.maximum(weight, 1e-9)
    # As far as the own side is trusted, its variance replaces the posterior's, if that is smaller.
    return Correction(offsets, np.maximum(doubt / nearby - trust * variance, 0), stretches)


def _windows(reach: Indices) -> tuple[Indices, Indices]:
    """Return the start and the stop of the points that each estimate averages."""
    index = np.arange(reach.size, dtype=np.int32)
    return (index - reach).clip(0), (index + reach + 1).clip(max=reach.size)


def _own_sums(values: Array, gaps: Indices, stretches: Indices, reach: Indices) -> Array:
    """Sum over the part of each point's window that no gap parts from it."""
    bounds, (start, stop) = np.concatenate([[0], gaps + 1, [values.size]]), _windows(reach)
    sums = np.cumulative_sum(values, include_initial=True)
    own: Array = sums[np.minimum(stop, bounds[1:][stretches])]
    own -= sums[np.maximum(start, bounds[stretches])]
    return own


def _blur(gaps: Indices, moves: Array, stretches: Indices, reach: Indices) -> Array:
    """Return how far the move across a gap shifts the mean of each point's window."""
    largest, (start, stop) = np.zeros(reach.size), _windows(reach)
    # Like steps at many gaps are a trend, which smoothing follows, so only the largest counts.
    for place in range(-_NEAREST, _NEAREST):
        gap = (stretches + place).clip(0, gaps.size - 1)
        beyond = np.where(gap < stretches, gaps[gap] + 1 - start, stop - gaps[gap] - 1)
        np.maximum(largest, moves[gap] * beyond, out=largest)
    return largest / (stop - start)


def _moves(
    x: Array, gaps: Indices, estimate: Array, slid: Array, reach: Indices, precision: Array
) -> Array:
    """Return an sd for the step that each gap leaves in the slid values, in the noise's sds."""
    lengths = x[gaps + 1] - x[gaps]
    count = int(np.clip(np.median(reach), 2, x.size // 2))
    window = np.median(x[count:] - x[:-count])
    sides = np.clip([gaps - count, gaps, gaps + 1, gaps + 1 + count], 0, x.size - 1)
    slope = ([-1, 1, -1, 1] @ estimate[sides]) / ([-1, 1, -1, 1] @ x[sides])
    unslid = slope * (lengths - window / count) - (slid[gaps + 1] - slid[gaps])
    return np.hypot(
        unslid * (precision[gaps] * precision[gaps + 1]) ** 0.25, _STRAY * (lengths / window) ** 2
    )

"""The first x at which a curve takes a value.

At that x the pointwise interval holds the value, so the places where it does make a confidence
set. The simultaneous band says by where the curve must have crossed, and cuts the set off there.
"""

import numpy as np

from wavecred.bands.features.linear import Limits
from wavecred.wavelets.arrays import Array, Indices

_ALONG = np.linspace(0, 1, 65)


def first_crossing(
    x: Array, offset: Array, sd: Array, pointwise: float, simultaneous: float
) -> Limits | None:
    """Return the first zero of a curve with the estimate `offset`; None if none is established."""
    above, below = offset > simultaneous * sd, offset < -simultaneous * sd
    if not (above.any() and below.any()):
        return None
    crossed = max(above.argmax(), below.argmax())
    gaps = np.arange(crossed)
    third, jump = _roughness(x, offset, gaps)[2:]
    reach, ends = pointwise * np.maximum(sd[gaps], sd[gaps + 1]), (offset[gaps], offset[gaps + 1])
    reach += jump + np.abs(third) / 4
    near = gaps[(np.minimum(*ends) <= reach) & (np.maximum(*ends) >= -reach)]
    changes = np.flatnonzero((ends[0] > 0) != (ends[1] > 0))
    # The set's ends lie in the outermost gaps that hold any of it.
    outermost = np.unique(np.r_[near[:16], near[-16:], changes[[0, -1]]])
    where, curve, slack = _refined(x, offset, outermost)
    spread = sd[outermost, None] * (1 - _ALONG) + sd[outermost + 1, None] * _ALONG
    slack += pointwise * spread
    lower = _first_zero(where, np.sign(offset[0]) * curve - slack)
    upper = _first_zero(where[::-1, ::-1], (np.sign(offset[crossed]) * curve - slack)[::-1, ::-1])
    row = outermost.searchsorted(changes[:1])
    estimate = _first_zero(where[row], np.sign(curve[row, :1]) * curve[row])
    return estimate, min(lower, estimate), max(upper, estimate)


def _roughness(x: Array, f: Array, gaps: Indices) -> tuple[Array, Array, Array, Array]:
    """Return each gap's rise, second and third differences, and the part that may be a jump.

    The differences are over the gap's own length, so that a long gap is judged at its scale.
    """
    lengths, rise = x[gaps + 1] - x[gaps], f[gaps + 1] - f[gaps]
    outer = x[gaps] - lengths, x[gaps + 1] + lengths
    left, right = (np.interp(place, x, f) for place in outer)
    before, after = f[gaps] - left, right - f[gaps + 1]
    before, after = np.where(outer[0] < x[0], rise, before), np.where(outer[1] > x[-1], rise, after)
    third = before - 2 * rise + after
    # All of the rise if the neighbours share none of it, and next to none on a smooth curve.
    largest = np.abs([before, rise, after]).max(axis=0)
    jump = np.minimum((third / 2) ** 2 / np.where(largest > 0, largest, 1), np.abs(rise))
    return rise, (after - before) / 2, third, jump


def _refined(x: Array, f: Array, gaps: Indices) -> tuple[Array, Array, Array]:
    """Return points across each gap, the cubic through four points there, and its likely error."""
    rise, second, third, jump = (part[:, None] for part in _roughness(x, f, gaps))
    bow = _ALONG * (1 - _ALONG)
    curve = f[gaps, None] + rise * _ALONG - bow * (second / 2 + third * (_ALONG - 0.5) / 6)
    where = x[gaps, None] + (x[gaps + 1] - x[gaps])[:, None] * _ALONG
    return where, curve, bow * np.abs(third) / 2 + jump * (bow > 0)


def _first_zero(where: Array, values: Array) -> float:
    """Return the first x at which the rows of `values`, read in turn, are zero or less."""
    row, at = np.unravel_index(np.argmax(values <= 0), values.shape)
    if at == 0:
        return float(where[row, 0])
    share = values[row, at - 1] / (values[row, at - 1] - values[row, at])
    return float(where[row, at - 1] + share * (where[row, at] - where[row, at - 1]))

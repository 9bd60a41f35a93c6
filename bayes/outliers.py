"""Lone far-out points, each of which may be a glitch or a real peak."""

import numpy as np
from scipy.special import ndtri

from wavecred.wavelets.arrays import Array, Indices, Mask

_REACH = 4
_LAGS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_POWERS = np.vander(_LAGS, 4, increasing=True)
_CUBIC = np.linalg.pinv(_POWERS)  # from the neighbours to a cubic's coefficients
_CLEAR_LIFT = 2.5  # about five standard errors, since the cubic takes up most of the noise
_FALSE_ALARMS = 0.01  # per curve of pure noise


def find_outliers(y: Array, sd: Array) -> Indices:
    """Return the points far from a simple curve through their neighbours, which stay near it."""
    limit = -ndtri(_FALSE_ALARMS / 2 / y.size)
    tests = (_off_a_line, _off_a_curve, _off_either_side)
    found = np.unique(np.concatenate([test(y, sd, limit) for test in tests]))
    return found[~_lifts_its_flanks(y, sd, found)] if found.size else found


def _off_a_line(y: Array, sd: Array, limit: float) -> Indices:
    """Return the lone points far from a robust line through their neighbours."""
    padded, padded_sd = np.pad(y, _REACH, "reflect"), np.pad(sd, _REACH, "reflect")
    before, after = padded[_REACH - 1 : -_REACH - 1], padded[_REACH + 1 : 1 - _REACH]
    rise, fall = y - before, y - after
    suspects = np.flatnonzero((rise * fall > 0) & (np.abs(rise + fall) > (limit + 1) * sd))
    if suspects.size == 0:
        return suspects

    lags = _LAGS[_REACH:]
    around = suspects[:, None] + _REACH
    left, right = padded[around - lags], padded[around + lags]
    centre = np.median((left + right) / 2, axis=1)
    slope = np.median((right - left) / (2 * lags), axis=1)
    neighbours_sd = np.hypot(padded_sd[around - lags], padded_sd[around + lags]) / np.sqrt(2)
    typical = np.median(neighbours_sd, axis=1)
    height = y[suspects] - centre
    far = np.abs(height) > limit * np.hypot(sd[suspects], 0.39 * typical)

    # The edge of a jump is level with one side.
    for side in (left, right):
        above = np.sign(height) * (y[suspects] - np.median(side[:, :3], axis=1))
        far &= above > 0.65 * limit * np.hypot(sd[suspects], 0.39 * typical)

    # The flanks of a peak a few points wide rise with it, and an oscillation stirs them all.
    line = slope[:, None] * lags
    strays = (np.array([left + line, right - line]) - centre[:, None]) * np.sign(height)[:, None]
    strays /= np.maximum(neighbours_sd, typical[:, None])
    flanks = strays[..., 0]
    stir = np.sort(np.abs(np.hstack([*strays])), axis=1)[:, -2]  # allows one more outlier nearby
    lone = (flanks.mean(axis=0) < 1.8) & (np.abs(flanks).max(axis=0) < 3.3) & (stir < 2.7)
    lone &= flanks.max(axis=0) < np.maximum(1.7, 0.3 * np.abs(height) / typical)
    lone |= np.maximum(np.abs(flanks).max(axis=0), stir) * typical < 0.08 * np.abs(height)
    return suspects[far & lone]


def _lifts_its_flanks(y: Array, sd: Array, points: Indices) -> Mask:
    """Mark the points whose two neighbours clearly rise with them, as a glitch's would not."""
    neighbours = np.take(y, points[:, None] + _LAGS, mode="clip") - y[points, None]
    cubic = neighbours @ _CUBIC.T
    beside = np.abs(_LAGS) == 1
    # A jump or another glitch nearby bends the cubic, so the next points out must agree.
    baselines = (cubic @ _POWERS.T)[:, beside], neighbours[:, np.abs(_LAGS) == 2]
    lifts = (neighbours[:, beside] - baselines).sum(axis=-1) * -np.sign(cubic[:, 0])
    noise = np.hypot(*np.take(sd, [points - 1, points + 1], mode="clip"))
    return np.asarray(lifts.min(axis=0) > _CLEAR_LIFT * noise)


def _off_a_curve(y: Array, sd: Array, limit: float) -> Indices:
    """Return the points far from a cubic that fits their neighbours, as on a steep flank."""
    taps = np.insert(-_CUBIC[0], _REACH, 1)
    height = np.abs(np.convolve(y, taps, "valid"))
    noise = np.sqrt(np.convolve(sd**2, taps**2, "valid"))
    suspects = np.flatnonzero(height > 1.3 * limit * noise)
    neighbours = y[suspects[:, None] + _REACH + _LAGS] - y[suspects + _REACH, None]
    misfit = np.linalg.norm(neighbours - neighbours @ (_POWERS @ _CUBIC), axis=1)
    # A peak with flanks, or a jump, bends the cubic; a glitch dwarfs that bend.
    bend = np.abs(neighbours @ _CUBIC[2:].T) @ [_REACH**2, _REACH**3 / 2]
    calm = misfit < np.maximum(2.6 * noise[suspects], 0.2 * height[suspects])
    dwarfed = (bend < height[suspects] / 3) | (misfit < 0.15 * height[suspects])
    return suspects[calm & dwarfed] + _REACH


def _off_either_side(y: Array, sd: Array, limit: float) -> Indices:
    """Return the lone points near an end, a jump or another glitch, which spoil one side."""
    kinks = np.abs(np.diff(y, 2))
    suspects = np.flatnonzero(np.concatenate([kinks[:1], kinks / 2, kinks[-1:]]) > 1.2 * limit * sd)
    if suspects.size == 0:
        return suspects
    side = _LAGS[_REACH:]
    left, right, left_on, right_on = (
        _distances(y, sd, suspects, lags)
        for lags in (-side, side, np.append(-side, 1), np.append(side, -1))
    )
    left = np.where(suspects == 0, right, left)
    right = np.where(suspects == y.size - 1, left, right)
    beyond_both = (left * right > 0) & (np.minimum(np.abs(left), np.abs(right)) > limit)
    # The edge of a jump is level with its own side.
    strays = np.minimum(np.abs([left_on, right_on]) / 1.15, np.abs([left, right]) / 0.7)
    off_one = strays.max(axis=0) > limit
    # The tip of a pointed peak is off such lines too, but both of its flanks climb towards it.
    near = np.take(y, suspects + np.c_[[-2, -1, 1, 2]], mode="clip")
    climbs = (near[1:3] - near[::3]) * np.sign(2 * y[suspects] - near[1] - near[2])
    return suspects[(beyond_both | off_one) & (climbs.min(axis=0) < 1.2 * sd[suspects])]


def _distances(y: Array, sd: Array, points: Indices, lags: Indices) -> Array:
    """Return each point's distance in sds from the line through those at `lags`, or 0 if none."""
    around = points[:, None] + lags
    neighbours = np.take(y, around, mode="clip") - y[points, None]
    noises = np.take(sd, around, mode="clip")
    centred = lags - lags.mean()
    slope = centred / (centred @ centred)
    at_point = 1 / lags.size - lags.mean() * slope
    height = -neighbours @ at_point
    line = neighbours.mean(axis=1, keepdims=True) + np.outer(neighbours @ slope, centred)
    misfit = np.linalg.norm(neighbours - line, axis=1)
    fits = misfit < np.maximum(3 * noises.max(axis=1), 0.05 * np.abs(height))
    fits &= ((around >= 0) & (around < y.size)).all(axis=1)
    return fits * height / np.sqrt(sd[points] ** 2 + noises**2 @ at_point**2)

"""Lone far-out points, each of which may be a glitch or a real peak."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from wavecred.bayes.posterior import Posterior
from wavecred.wavelets.arrays import Array, Indices, Mask

_REACH = 4
_LAGS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_POWERS = np.vander(_LAGS, 4, increasing=True)
_CUBIC = np.linalg.pinv(_POWERS)  # from the neighbours to a cubic's coefficients
_CLEAR_LIFT = 2.5  # about five standard errors, since the cubic takes up most of the noise
_FALSE_ALARMS = 0.01  # per curve of pure noise


def find_outliers(y: Array, sd: Array) -> Indices:
    """Return the points far from a line through their neighbours, while those stay near it."""
    limit = -ndtri(_FALSE_ALARMS / 2 / y.size)
    padded, padded_sd = np.pad(y, _REACH, "reflect"), np.pad(sd, _REACH, "reflect")
    before, after = padded[_REACH - 1 : -_REACH - 1], padded[_REACH + 1 : 1 - _REACH]
    rise, fall = y - before, y - after
    suspects = np.flatnonzero((rise * fall > 0) & (np.abs(rise + fall) > (limit + 1) * sd))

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
    found = np.union1d(suspects[far & lone], _off_a_curve(y, sd, limit))
    return found[~_lifts_its_flanks(padded, padded_sd, found + _REACH)]


def _lifts_its_flanks(y: Array, sd: Array, points: Indices) -> Mask:
    """Mark the points whose two neighbours clearly rise with them, as a glitch's would not."""
    neighbours = y[points[:, None] + _LAGS] - y[points, None]
    cubic = neighbours @ _CUBIC.T
    beside = np.abs(_LAGS) == 1
    lifts = (neighbours - cubic @ _POWERS.T)[:, beside] * -np.sign(cubic[:, :1])
    return np.asarray(lifts.sum(axis=1) > _CLEAR_LIFT * np.hypot(sd[points - 1], sd[points + 1]))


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
    return suspects[calm & (bend < height[suspects] / 3)] + _REACH


@dataclass(frozen=True, eq=False)
class TwoReadings:
    """A posterior in which, at each of `points`, half the draws take the observed value as real.

    The mean and the variances are those of the other reading, in which it is a glitch.
    """

    base: Posterior
    points: Indices
    values: Array
    sd: Array

    @property
    def mean(self) -> Array:
        return self.base.mean

    @property
    def variance(self) -> Array:
        return self.base.variance

    @property
    def step_variance(self) -> Array | None:
        return self.base.step_variance

    @property
    def dof(self) -> float:
        return self.base.dof

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        draws = self.base.sample(count, rng)
        shape = count, self.points.size
        real = self.values + self.sd * rng.standard_normal(shape)
        draws[:, self.points] = np.where(rng.random(shape) < 0.5, real, draws[:, self.points])
        return draws

"""Flaws of an estimate that are too small to matter in the curve, but large in its slope."""

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from wavecred.bayes.posterior import Posterior
from wavecred.bayes.sampling.windows import running_mean
from wavecred.wavelets.arrays import Array

_LOW, _SMOOTH = 3.0, 0.5  # the curve's sds in a stair, and in a draw's step beside it, at most
_STAIRS = 16  # at least so many fit along a curve
_SHORT = 9  # samples
_ALLOWED, _MOST = 0.4, 0.25  # the slope's sd, over a wiggle and over the curve's sd per step


def without_stairs(posterior: Posterior, x: Array, slope_variance: Array) -> Array:
    """Return the posterior mean, with the stairs that coarse Haar wavelets leave evened out.

    Unlike a real jump, a stair is low beside the curve's sd, and lies where the draws are smooth.
    """
    mean, gaps = posterior.mean, np.diff(x)
    chords, variance = np.diff(mean) / gaps, posterior.variance[1:] + 1e-300
    rises = (chords - median_filter(chords, 5, mode="nearest")) * gaps
    like_a_jump = np.maximum(rises**2 / _LOW**2, slope_variance[1:] * gaps**2 / _SMOOTH**2)
    ratio = np.minimum(like_a_jump, 1e9 * variance) / variance
    stairs = np.append(0, np.cumsum(rises / (1 + ratio**3)))
    return mean - stairs + running_mean(stairs, x.size // _STAIRS | 1, 2)


def wiggle_variance(x: Array, slopes: Array, variance: Array) -> Array:
    """Return the slopes' variance from short wiggles, as far as the curve's `variance` goes."""
    wiggles = maximum_filter1d(np.abs(slopes - running_mean(slopes, _SHORT, 2)), 3)
    return np.minimum((_ALLOWED * wiggles) ** 2, _MOST**2 * variance / np.gradient(x) ** 2)

"""A check on the shrinker: what it removed should look like noise at every scale.

A long curve has so many places for a faint line that the network overlooks one now and then.
Where a local mean of the residuals stands out, the posterior allows for a line of that size.
"""

import numpy as np
from scipy.ndimage import convolve1d

from wavecred.wavelets.arrays import Array

_SMOOTHING = np.array([1, 4, 6, 4, 1]) / 16
_FEWEST_MEANS = 100  # at a scale, for their own scatter to be a yardstick
_LEAST_SCORE, _RAMP = 4.0, 0.5
# A line's sd around such a mean, as a share of it: a Lorentzian, the widest of the usual shapes.
_LINE = 0.5 / (1 + (np.arange(-24, 25) / 2.5) ** 2)


def overlooked_variance(residuals: Array) -> Array:
    """Return a variance for each point, in the residuals' units, which must even out the noise."""
    # Noise alone seldom passes the universal threshold.
    threshold = max(np.sqrt(2 * np.log(residuals.size)), _LEAST_SCORE)
    variance, means, step = np.zeros_like(residuals), residuals, 1
    while means.size >= _FEWEST_MEANS:
        means = convolve1d(means, _SMOOTHING, mode="constant")
        scatter = np.sqrt(means @ means / means.size)
        if (far := np.flatnonzero(np.abs(means) > threshold * scatter)).size:
            sizes, size = np.zeros_like(means), np.abs(means[far])
            sizes[far] = size * ((size / scatter - threshold) / _RAMP).clip(max=1)
            nearby = np.convolve(sizes**2, _LINE**2, "same")
            nearby = np.interp(np.arange(residuals.size) / step, np.arange(means.size), nearby)
            np.maximum(variance, nearby, out=variance)
        means, step = means[::2], 2 * step
    return variance

"""Points of unequal precision, for transforms that treat every point alike."""

import numpy as np

from wavecred.bayes.windows import running_mean
from wavecred.wavelets.arrays import Array

_WINDOW = 9
_LONGEST_BURST = 97  # points
_BURST_SHARE = 0.35  # enough for the band to hold a sine of the burst's variance


def envelope(sd: Array) -> Array | float:
    """Return a smooth outline of `sd` from above; a number if `sd` is constant."""
    if sd.min() == sd.max():
        return float(sd[0])
    reach = max(sd.size // 24, 2)
    local = np.log(running_mean(sd, 2 * _WINDOW + 1, passes=2))
    # A soft running maximum, on logs so that a thousandfold change is as smooth as a small one.
    spread = max(float(np.ptp(local)), 1e-9)
    soft = np.exp((local - local.max()) * min(3, 20 / spread))
    outline = np.log(running_mean(soft, 2 * reach + 1)) / min(3, 20 / spread) + local.max()
    return np.exp(running_mean(outline, 2 * reach + 1, passes=2))


def in_bursts(sd: Array) -> Array:
    """Return the variance for a signal that may hide in short stretches of louder noise."""
    from scipy.ndimage import grey_opening  # slow to load, and seldom needed

    variance = sd**2
    length = min(_LONGEST_BURST, sd.size // 4 * 2 + 1)
    around = grey_opening(variance, length, mode="constant", cval=variance.min())
    return _BURST_SHARE * np.maximum(variance - 2 * around, 0)


def uneven(sd: Array) -> bool:
    """Say whether neighbours differ in precision enough for weights to help."""
    steps = np.abs(np.diff(np.log(sd)))
    return bool(steps.mean() > 0.12 or steps.max() > 1.5)


def on_their_own(sd: Array, fitted_sd: Array, variance: Array) -> Array:
    """Return the variance that imprecise points keep where, at a jump or peak, no neighbour helps.

    `variance` is that of a fit to data with `fitted_sd`, and nears their noise's at such places.
    """
    sharpness = np.minimum(variance / running_mean(fitted_sd**2, 5, passes=2), 1)
    return sharpness**1.7 * np.maximum(sd**2 - 0.5 * running_mean(sd**2, 5, passes=2), 0)


def reweighted(y: Array, sd: Array, mean: Array, variance: Array) -> tuple[Array, Array]:
    """Return data, with their sds, whose plain local averages are weighted averages of `y`.

    Each point's distance from the current estimate `mean` is multiplied by its weight, relative
    to its neighbours'. The estimate's own `variance` enters wherever that ratio is not 1.
    """
    precision = 1 / (sd**2 + variance)
    ratio = precision / running_mean(precision, _WINDOW, passes=2)
    return mean + ratio * (y - mean), np.sqrt((ratio * sd) ** 2 + (1 - ratio) ** 2 * variance)

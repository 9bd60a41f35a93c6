"""Points of unequal precision, for transforms that treat every point alike."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from wavecred.bayes.sampling.windows import running_mean
from wavecred.wavelets.arrays import Array

_WINDOW = 9
_ROUGH = 0.5  # in the log of the sd; at that, weights gain about 5%
# How far a point may lie from its neighbours' curve: factors on its bend² and its variance.
_BEND, _DOUBT = 10, 0.3
_REFUTING = 3.0  # sds from the estimate; from one more on, a point may be wholly right


def uneven(sd: Array) -> bool:
    """Say whether neighbours differ in precision enough for weights to help."""
    return bool(sd.max() > sd.min() and np.abs(np.diff(np.log(sd), 2)).mean() > _ROUGH)


def on_their_own(y: Array, sd: Array, fitted_sd: Array, mean: Array, variance: Array) -> Array:
    """Return the variance that points keep where, at a jump or peak, no neighbour helps.

    `mean` and `variance` are those of a fit to data with `fitted_sd`. The variance nears their
    noise's at such places.
    """
    sharpness = np.minimum(variance / running_mean(fitted_sd**2, 5, passes=2), 1)
    imprecise = sharpness**1.7 * np.maximum(sd**2 - 0.5 * running_mean(sd**2, 5, passes=2), 0)
    # However vague a point is, its neighbours hold it where the curve runs smoothly.
    bends = maximum_filter1d(np.pad(np.diff(mean, 2) ** 2, 1), 5)
    room = _BEND * bends + _DOUBT * variance
    squares = (y - mean) ** 2
    refutes = (np.sqrt(squares / (sd**2 + variance)) - _REFUTING).clip(0, 1)
    return np.asarray(imprecise / (1 + imprecise / room) + refutes * squares / _REFUTING**2)


def reweighted(y: Array, sd: Array, mean: Array, variance: Array) -> tuple[Array, Array]:
    """Return data, with their sds, whose plain local averages are weighted averages of `y`.

    Each point's distance from the current estimate `mean` is multiplied by its weight, relative
    to its neighbours'. The estimate's own `variance` enters wherever that ratio is not 1.
    """
    # By its own doubt alone, a narrow peak would lose its weight and be smoothed away.
    precision = 1 / (sd**2 + running_mean(variance, _WINDOW, passes=2))
    ratio = precision / running_mean(precision, _WINDOW, passes=2)
    return mean + ratio * (y - mean), np.sqrt((ratio * sd) ** 2 + (1 - ratio) ** 2 * variance)

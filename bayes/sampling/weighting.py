"""Points of unequal precision, for transforms that treat every point alike."""

import numpy as np

from wavecred.bayes.sampling.windows import running_mean
from wavecred.wavelets.arrays import Array

_WINDOW = 9
_ROUGH = 0.5  # in the log of the sd; at that, weights gain about 5%


def uneven(sd: Array) -> bool:
    """Say whether neighbours differ in precision enough for weights to help."""
    return bool(sd.max() > sd.min() and np.abs(np.diff(np.log(sd), 2)).mean() > _ROUGH)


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

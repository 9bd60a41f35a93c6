"""The lower and upper limits of a band around a posterior's mean."""

import numpy as np

from wavecred.bands.critical.values import standard_deviation
from wavecred.bayes.posterior import Posterior
from wavecred.wavelets.arrays import Array


def limits(posterior: Posterior, critical_value: float) -> tuple[Array, Array]:
    """Return mean ± critical_value·sd, stretched at an outlier to take in its other reading."""
    reach = critical_value * standard_deviation(posterior)
    lower, upper = posterior.mean - reach, posterior.mean + reach
    real = posterior.second_readings
    at, spread = real.points, critical_value * real.sd
    lower[at] = np.minimum(lower[at], real.values - spread)
    upper[at] = np.maximum(upper[at], real.values + spread)
    return lower, upper

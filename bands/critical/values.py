"""Critical values: how many standard deviations a band reaches from its centre."""

from numbers import Real

import numpy as np
from scipy.special import ndtri, stdtrit

from wavecred.bands.critical.scan import COUNT_EVERY_EXIT, neighbour_correlations, scan_threshold
from wavecred.bayes.posterior import Posterior, stream
from wavecred.wavelets.arrays import Array


def check_level(level: float) -> float:
    """Return `level` as a float, if it is a probability."""
    if not isinstance(level, Real) or not 0 < level < 1:
        raise ValueError(f"level must be a probability such as 0.95, not {level!r}")
    return float(level)


def standard_deviation(posterior: Posterior) -> Array:
    """Return the sd with outliers as glitches, the uncertainty of the noise's scale included."""
    return np.sqrt(posterior.variance / (1 - 2 / posterior.dof))


def sd_of_draws(posterior: Posterior) -> Array:
    """Return `standard_deviation`, but at an outlier that of the even mixture of both readings."""
    sd, real = standard_deviation(posterior), posterior.second_readings
    apart = real.values - posterior.mean[real.points]
    sd[real.points] = np.sqrt((sd[real.points] ** 2 + real.sd**2) / 2 + apart**2 / 4)
    return sd


def pointwise_critical_value(posterior: Posterior, level: float) -> float:
    """Return the q for which mean ± q·sd holds a share `level` of the law at any one point."""
    tail, dof = (1 - check_level(level)) / 2, posterior.dof
    return float(-ndtri(tail) if np.isinf(dof) else -stdtrit(dof, tail) * np.sqrt(1 - 2 / dof))


def simultaneous_critical_value(posterior: Posterior, level: float) -> float:
    """Return the q for which mean ± q·sd holds a share `level` of whole curves."""
    if (own := posterior.largest_error(check_level(level))) is not None:
        return own * float(np.sqrt(1 - 2 / posterior.dof))
    if posterior.step_variance is None:
        return _from_draws(posterior.first_reading, level)
    neighbours = neighbour_correlations(posterior.variance, posterior.step_variance)
    q = scan_threshold(neighbours, COUNT_EVERY_EXIT, posterior.dof, level)
    return q * float(np.sqrt(1 - 2 / posterior.dof))


def _from_draws(posterior: Posterior, level: float) -> float:
    sd = standard_deviation(posterior)
    count = int(np.clip(50 / (1 - level), 1000, 20_000))
    largest = [
        np.max(np.abs(draws - posterior.mean) / sd, axis=1)
        for draws in stream(posterior, count, np.random.default_rng(0))
    ]
    return float(np.quantile(np.concatenate(largest), level))

"""Critical values: how many standard deviations a band reaches from its centre."""

from functools import cache
from numbers import Real

import numpy as np
from scipy.special import ndtr, ndtri, owens_t, stdtrit

from wavecred.bayes.outliers import TwoReadings
from wavecred.bayes.posterior import Posterior, scale_nodes, stream
from wavecred.wavelets.arrays import Array

_THRESHOLDS = np.linspace(0.01, 10.01, 1001)
_ROUGHNESS = np.linspace(1e-9, 1, 33)


def check_level(level: float) -> float:
    """Return `level` as a float, if it is a probability."""
    if not isinstance(level, Real) or not 0 < level < 1:
        raise ValueError(f"level must be a probability such as 0.95, not {level!r}")
    return float(level)


def standard_deviation(posterior: Posterior) -> Array:
    """Return the sd of the posterior's draws, the uncertainty of the noise's scale included."""
    return np.sqrt(posterior.variance / (1 - 2 / posterior.dof))


def pointwise_critical_value(posterior: Posterior, level: float) -> float:
    """Return the q for which mean ± q·sd holds a share `level` of the law at any one point."""
    tail, dof = (1 - check_level(level)) / 2, posterior.dof
    return float(-ndtri(tail) if np.isinf(dof) else -stdtrit(dof, tail) * np.sqrt(1 - 2 / dof))


def simultaneous_critical_value(posterior: Posterior, level: float) -> float:
    """Return the q for which mean ± q·sd holds a share `level` of whole curves."""
    check_level(level)
    if isinstance(posterior, TwoReadings):
        posterior = posterior.base
    if posterior.step_variance is None:
        return _from_draws(posterior, level)
    q = crossing_threshold(posterior.variance, posterior.step_variance, posterior.dof, level)
    return q * float(np.sqrt(1 - 2 / posterior.dof))


def crossing_threshold(variance: Array, step_variance: Array, dof: float, level: float) -> float:
    """Return the `level` quantile of max |f - mean| / √variance for a Gaussian sequence f.

    A curve leaves the band either at its first point or in one step. Two neighbours'
    correlation gives the chance of each exit exactly, and exits are taken as independent.
    They do cluster, so the result errs on the safe side.
    """
    first, steps = _log_stay_table()
    log_hazard = np.log(-(first + steps @ _roughness_counts(variance, step_variance)))
    scales, weights = scale_nodes(dof, 0.08)
    thresholds = _THRESHOLDS * np.sqrt(scales.max())
    stay = np.exp(-np.exp(np.interp(thresholds[:, None] / scales, _THRESHOLDS, log_hazard)))
    return float(np.interp(level, stay @ weights, thresholds))


@cache
def _log_stay_table() -> tuple[Array, Array]:
    """Return log P(|Z0| < q), and log P(|Z1| < q given |Z0| < q), by threshold and roughness."""
    q = _THRESHOLDS[::10, None]
    outside = 2 * ndtr(-q)
    exits = 4 * (owens_t(q, _ROUGHNESS) + owens_t(q, 1 / _ROUGHNESS)) - outside
    coarse = np.log(-np.log1p(-np.clip(exits / (1 - outside), 1e-300, 1 - 1e-12)))
    fine = [np.interp(_THRESHOLDS**2, q[:, 0] ** 2, column) for column in coarse.T]
    return np.log1p(-2 * ndtr(-_THRESHOLDS)), -np.exp(fine).T


def _roughness_counts(variance: Array, step_variance: Array) -> Array:
    """Share the pairs of neighbours out among the table's values of √((1 - ρ) / (1 + ρ))."""
    covariance = (variance[1:] + variance[:-1] - step_variance) / 2
    sd = np.sqrt(variance)
    rho = np.minimum(np.abs(covariance) / sd[1:] / sd[:-1], 1)
    place = np.sqrt((1 - rho) / (1 + rho)) * (_ROUGHNESS.size - 1)
    below = np.minimum(place.astype(int), _ROUGHNESS.size - 2)
    share = place - below
    size = _ROUGHNESS.size
    return np.add(np.bincount(below, 1 - share, size), np.bincount(below + 1, share, size))


def _from_draws(posterior: Posterior, level: float) -> float:
    sd = standard_deviation(posterior)
    count = int(np.clip(50 / (1 - level), 1000, 20_000))
    largest = [
        np.max(np.abs(draws - posterior.mean) / sd, axis=1)
        for draws in stream(posterior, count, np.random.default_rng(0))
    ]
    return float(np.quantile(np.concatenate(largest), level))

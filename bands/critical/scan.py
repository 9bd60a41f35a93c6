"""The largest value of a standardised Gaussian sequence, from its neighbours' correlations.

The sequence leaves its limits either at the first point or in one step, and two neighbours'
correlation gives the chance of each exit exactly. A rough sequence that has crossed a limit
crosses it again and again, so only the first exit of each cluster counts.
"""

from functools import cache, lru_cache

import numpy as np
from scipy.special import ndtr, owens_t

from wavecred.bayes.posterior import scale_nodes
from wavecred.wavelets.arrays import Array

COUNT_EVERY_EXIT = 1e9  # as the steps' memory, which is safe however smooth the draws are
_THRESHOLDS = np.linspace(0.02, 9.02, 91)
_SEARCHES = np.geomspace(0.01, 100, 33), np.geomspace(0.85, 1 / 0.85, 17)  # coarse, then fine
_BINS_PER_E_FOLD = 6
_ROUGHNESS = np.exp(-np.arange(17 * _BINS_PER_E_FOLD) / _BINS_PER_E_FOLD)  # √((1 - ρ) / (1 + ρ))


def scan_threshold(
    correlations: Array, memory: float, dof: float, level: float, *, repeats: int = 1
) -> float:
    """Return the `level` quantile of the largest |z| in a standardised Gaussian sequence.

    Parameters
    ----------
    correlations : (steps,) array
        Of each value with the next. Every step is taken `repeats` times.
    memory : float
        The number of steps over which the increments stay alike; 1 for a random walk.
    dof : float
        Degrees of freedom of the estimate that the values were standardised by.
    """
    counts = repeats * _counts(np.abs(correlations))
    used = np.flatnonzero(counts)
    hazards, repeated = (table[:, used] @ counts[used] for table in _step_hazards(memory))
    at_start = -np.log1p(-2 * ndtr(-_THRESHOLDS))
    cut = repeated / np.maximum(hazards, 1e-300) * _cut_clusters(hazards / at_start)
    log_hazard = np.log(at_start * (1 + cut) + hazards)

    scales, weights = scale_nodes(dof, 0.04)
    q = 2.0
    for spread in _SEARCHES:
        squares = (q * spread) ** 2
        logs = np.interp(squares[:, None] / scales**2, _THRESHOLDS**2, log_hazard)
        leaves = -np.expm1(-np.exp(logs)) @ weights
        q = float(np.sqrt(np.interp(-np.log1p(-level), -np.log(leaves), squares)))
    return q


def correlations_of(covariances: Array, variances: Array) -> Array:
    """Return each value's correlation with the next, from its covariance with it."""
    sd = np.sqrt(variances)
    earlier, later = sd[:-1], sd[1:]
    return np.clip(covariances / later / earlier, -1, 1)


def neighbour_correlations(variance: Array, step_variance: Array) -> Array:
    """Return each value's correlation with the next, from the variance of the step to it."""
    both = variance[1:] + variance[:-1]
    return correlations_of((both - step_variance) / 2, variance)


def _counts(rho: Array) -> Array:
    """Share each step out between the two nearest values of `_ROUGHNESS`."""
    rho = rho[rho < 1 - 1e-14]
    place = _BINS_PER_E_FOLD / 2 * np.log((1 + rho) / (1 - rho))
    below = place.astype(int)
    above = np.bincount(below + 1, place - below, _ROUGHNESS.size)
    return np.asarray(np.bincount(below, 1 - (place - below), _ROUGHNESS.size) + above)


@cache
def _exits() -> Array:
    """Return the chance that a step starts inside each threshold and ends outside it."""
    q = _THRESHOLDS[:, None]
    return np.asarray(4 * (owens_t(q, _ROUGHNESS) + owens_t(q, 1 / _ROUGHNESS)) - 2 * ndtr(-q))


@lru_cache(maxsize=32)
def _step_hazards(memory: float) -> tuple[Array, Array]:
    """Return one step's hazard of a first exit, and that times the share of exits that repeat."""
    q = _THRESHOLDS[:, None]
    # The share of exits that are the first of their cluster, from a random walk's overshoot.
    drift = memory * q * _ROUGHNESS / np.sqrt(1 + _ROUGHNESS**2)
    first = drift / (drift * ndtr(drift) + np.exp(-(drift**2) / 2) / np.sqrt(2 * np.pi))
    hazards = -np.log1p(-np.clip(first * _exits() / (1 - 2 * ndtr(-q)), 0, 1 - 1e-12))
    return hazards, hazards * (1 - np.minimum(first, 1))


def _cut_clusters(span: Array) -> Array:
    """Return what clusters cut short by the ends add: E max exp(√2 B(t) - t) - 1 - span."""
    passed = np.sqrt(span / np.pi) * np.exp(-span / 4) - (2 + span) * ndtr(-np.sqrt(span / 2))
    return np.asarray(1 + passed)

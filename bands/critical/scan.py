"""The largest value of a standardised Gaussian sequence, from its neighbours' correlations.

The sequence leaves its limits either at the first point or in one step, and two neighbours'
correlation gives the chance of each exit exactly. A rough sequence that has crossed a limit
crosses it again and again, so only the first exit of each cluster counts.
"""

import numpy as np
from scipy.special import ndtr, owens_t

from wavecred.bayes.posterior import scale_nodes
from wavecred.wavelets.arrays import Array

_THRESHOLDS = np.linspace(0.02, 9.02, 91)
_CANDIDATES = np.geomspace(0.02, 200, 461)
_BINS_PER_E_FOLD = 6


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
    rho = np.abs(correlations)
    rho = rho[rho < 1 - 1e-14]
    roughness, counts = _binned(np.sqrt((1 - rho) / (1 + rho)))
    q = _THRESHOLDS[:, None]
    outside = 2 * ndtr(-q)
    exits = 4 * (owens_t(q, roughness) + owens_t(q, 1 / roughness)) - outside
    # The share of exits that are the first of their cluster, from a random walk's overshoot.
    drift = memory * q * roughness / np.sqrt(1 + roughness**2)
    first = drift / (drift * ndtr(drift) + np.exp(-(drift**2) / 2) / np.sqrt(2 * np.pi))
    steps = -np.log1p(-np.clip(first * exits / (1 - outside), 0, 1 - 1e-12)) * (repeats * counts)
    at_start, later = -np.log1p(-outside[:, 0]), steps.sum(axis=1)
    clustered = (steps * (1 - np.minimum(first, 1))).sum(axis=1) / np.maximum(later, 1e-300)
    log_hazard = np.log(at_start * (1 + clustered * _cut_clusters(later / at_start)) + later)

    scales, weights = scale_nodes(dof, 0.04)
    hazards = np.interp((_CANDIDATES[:, None] / scales) ** 2, _THRESHOLDS**2, log_hazard)
    leaves = -np.expm1(-np.exp(hazards)) @ weights
    return float(np.sqrt(np.interp(-np.log1p(-level), -np.log(leaves), _CANDIDATES**2)))


def _cut_clusters(span: Array) -> Array:
    """Return what clusters cut short by the ends add: E max exp(√2 B(t) - t) - 1 - span."""
    passed = np.sqrt(span / np.pi) * np.exp(-span / 4) - (2 + span) * ndtr(-np.sqrt(span / 2))
    return np.asarray(1 + passed)


def _binned(roughness: Array) -> tuple[Array, Array]:
    """Return the mean and the size of each group of nearly equal values."""
    groups = np.round(-_BINS_PER_E_FOLD * np.log(roughness)).astype(int)
    counts = np.bincount(groups)
    used = counts > 0
    return np.bincount(groups, roughness)[used] / counts[used], counts[used].astype(float)

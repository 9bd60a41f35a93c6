"""How the samples count in a local mean, and how well their noise is known there."""

import numpy as np

from wavecred.bands.curves.local_means import LocalMeans
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array

_MOST_WEIGHT = 1e12  # times the median
_VARYING_DOF = 100.0  # an sd that follows x is good to about 7% at each place


def sample_means(data: Observations, error_bars: bool) -> LocalMeans:
    """Return the weighted means of runs of the samples."""
    weights = sample_weights(data, error_bars)
    return LocalMeans(data.y, weights, data.noise.sd, data.noise.correlation)


def sample_weights(data: Observations, error_bars: bool) -> Array:
    """Weigh every row alike, or by its error bar. An estimated sd would tie weights to noise."""
    unit = np.median(data.noise.sd) if error_bars else data.row_sd
    return np.minimum((unit / data.noise.sd) ** 2, _MOST_WEIGHT)


def local_dof(data: Observations, error_bars: bool) -> float:
    """Return the degrees of freedom behind the noise's sd at any one place."""
    varying = not error_bars and data.row_sd.max() > 1.001 * data.row_sd.min()
    return min(data.noise.dof, _VARYING_DOF) if varying else data.noise.dof

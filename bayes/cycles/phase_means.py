"""The mean at each phase and its noise. For too few phases to smooth, that is the whole fit."""

from dataclasses import replace

import numpy as np

from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.sampling.observations import Observations
from wavecred.bayes.sampling.ties import Means, average_ties
from wavecred.bayes.shared import Unsmoothed
from wavecred.wavelets.arrays import Array

_FEWEST_DOF = 5
_PRECISION = 1e-12  # of the data's range


def infer_phase_means(x: Array, y: Array, sigma: Array | float | None) -> Inference:
    """Return the weighted mean at each distinct x, with noise from the scatter about them."""
    means = average_ties(x, y, np.broadcast_to(1.0 if sigma is None else sigma, y.shape))
    if sigma is None:
        noise = noise_between_periods(means)
    else:
        ratio = float(_squares(means).sum()) / max(x.size - means.x.size, 1)
        noise = Noise(means.sd * np.sqrt(max(ratio, 1)))
    row_sd = noise.sd * np.sqrt(means.counts)
    samples = Observations(means.x, means.y, noise, row_sd, np.zeros(0, dtype=int))
    posterior = Unsmoothed(means.y, noise.sd**2, noise.dof)
    return Inference(samples, posterior, means.x, error_bars=isinstance(sigma, np.ndarray))


def noise_between_periods(means: Means) -> Noise:
    """Return the noise of means whose rows were each given an sd of 1."""
    squares, dofs = _squares(means), means.counts - 1
    if (
        dofs.sum() < _FEWEST_DOF
        or squares.sum() <= (_PRECISION * np.ptp(means.y)) ** 2 * dofs.sum()
    ):
        raise ValueError("the periods show no noise to estimate; if you know its size, give sigma")
    return replace(_moderated(squares, dofs, means.counts), from_ties=True)


def _squares(means: Means) -> Array:
    """Return the rows' sum of squares about each mean, in units of their sds."""
    return means.scatter * (means.counts - 1) / means.sd**2


def _moderated(squares: Array, dofs: Array, counts: Array) -> Noise:
    """Return the means' noise; a phase's variance borrows from the others as far as they agree."""
    pooled, tied = squares.sum() / dofs.sum(), dofs > 0
    ratios, by_chance = squares[tied] / dofs[tied] / pooled, 2 / dofs[tied]
    spread = np.mean((ratios - 1) ** 2 - by_chance) / np.mean(1 + by_chance)
    if spread <= np.mean(by_chance) * np.sqrt(2 / ratios.size):  # within its own error
        return Noise(np.sqrt(pooled / counts), dof=float(dofs.sum()))
    borrowed = max(2 / float(spread), 1)
    variance = (squares + borrowed * pooled) / (dofs + borrowed)
    dof = float(np.clip(borrowed + dofs.mean(), _FEWEST_DOF, dofs.sum()))
    return Noise(np.sqrt(variance / counts), dof=dof, description="white, of a size for each phase")

"""The mean at each phase and its noise. For too few phases to smooth, that is the whole fit."""

import numpy as np

from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.sampling.observations import Observations
from wavecred.bayes.shared import Unsmoothed
from wavecred.wavelets.arrays import Array, Indices

_FEWEST_DOF = 5
_PRECISION = 1e-12  # of the data's range


def infer_phase_means(x: Array, y: Array, sigma: Array | float | None) -> Inference:
    """Return the weighted mean at each distinct x, with noise from the scatter about them."""
    phases, group, counts = np.unique(x, return_inverse=True, return_counts=True)
    weights = np.broadcast_to(1.0 if sigma is None else sigma, y.shape) ** -2.0
    total = np.bincount(group, weights)
    mean = np.bincount(group, weights * y) / total
    squares, dof = np.bincount(group, weights * (y - mean[group]) ** 2), x.size - phases.size
    if sigma is not None:
        noise = Noise(np.sqrt(max(squares.sum() / max(dof, 1), 1) / total))
    elif dof < _FEWEST_DOF or squares.sum() <= (_PRECISION * np.ptp(y)) ** 2 * y.size:
        raise ValueError("the periods show no noise to estimate; if you know its size, give sigma")
    else:
        noise = _moderated(squares * 1.0, counts - 1, total * 1.0)
    samples = Observations(phases, mean, noise, noise.sd * np.sqrt(counts), np.zeros(0, dtype=int))
    posterior = Unsmoothed(mean, noise.sd**2, noise.dof)
    return Inference(samples, posterior, phases, error_bars=isinstance(sigma, np.ndarray))


def _moderated(squares: Array, dofs: Indices, counts: Array) -> Noise:
    """Return the means' noise; a phase's variance borrows from the others as far as they agree."""
    pooled, tied = squares.sum() / dofs.sum(), dofs > 0
    ratios, by_chance = squares[tied] / dofs[tied] / pooled, 2 / dofs[tied]
    spread = np.mean((ratios - 1) ** 2 - by_chance) / np.mean(1 + by_chance)
    if spread <= np.mean(by_chance) * np.sqrt(2 / ratios.size):  # within its own error
        return Noise(np.sqrt(pooled / counts), dof=float(dofs.sum()))
    borrowed = max(2 / spread, 1)
    variance = (squares + borrowed * pooled) / (dofs + borrowed)
    dof = float(np.clip(borrowed + dofs.mean(), _FEWEST_DOF, dofs.sum()))
    return Noise(np.sqrt(variance / counts), dof=dof, description="white, of a size for each phase")

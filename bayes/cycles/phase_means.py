"""A cycle of too few phases to smooth, such as four quarters: the mean of each, by a flat prior."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.posterior import PosteriorDefaults, scale_draws
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array

_FEWEST_DOF = 3
_POOLED_DOF = 4  # how much the other phases count towards each one's own scatter


@dataclass(frozen=True, eq=False)
class Independent(PosteriorDefaults):
    """Independent normal values, but for a common Student scale."""

    mean: Array
    variance: Array
    dof: float
    description: str = "flat: each phase has its own mean"
    assumption: str = "nothing of its shape"

    @property
    def step_variance(self) -> Array:
        return self.variance[1:] + self.variance[:-1]

    def covariance(self, lag: int) -> Array:
        return self.variance[lag:] * (lag == 0)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        errors = np.sqrt(self.variance) * rng.standard_normal((count, self.mean.size))
        return self.mean + errors * scale_draws(self.dof, count, rng)


def infer_phase_means(x: Array, y: Array, sigma: Array | float | None) -> Inference:
    """Return the weighted mean at each distinct x, with noise from the scatter about them."""
    phases, group, counts = np.unique(x, return_inverse=True, return_counts=True)
    weights = np.broadcast_to(1.0 if sigma is None else sigma, y.shape) ** -2.0
    total = np.bincount(group, weights)
    mean = np.bincount(group, weights * y) / total
    squares, dof = np.bincount(group, weights * (y - mean[group]) ** 2), x.size - phases.size
    if sigma is None and (dof < 2 * _FEWEST_DOF or not squares.any()):
        raise ValueError("a cycle of so few phases needs more scatter at each, or a stated sigma")
    scatter = (squares + _POOLED_DOF * squares.sum() / max(dof, 1)) / (counts - 1 + _POOLED_DOF)
    known = np.inf if sigma is not None else min(dof, float(np.mean(counts - 1)) + _POOLED_DOF)
    variance = (scatter if sigma is None else np.maximum(scatter, 1)) / total
    noise = Noise(np.sqrt(variance), dof=known)
    samples = Observations(phases, mean, noise, noise.sd * np.sqrt(counts), np.zeros(0, dtype=int))
    posterior = Independent(mean, variance, known)
    return Inference(samples, posterior, phases, error_bars=isinstance(sigma, np.ndarray))

"""The area under a curve, from the observations themselves.

An area is linear in the curve, so under a flat prior its posterior is exact and so is its
coverage. A prior that shrinks gains next to nothing here, and moves area across the range's ends.
"""

import numpy as np

from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.pooling import student
from wavecred.bayes.posterior import Posterior
from wavecred.bayes.sampling.interpolation import bridge, narrowing
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array

_ONE_SIDED = 4  # unlike a Brownian bridge, a smooth curve bows to one side all along a gap


def area_limits(
    inference: Inference, start: float, end: float, level: float
) -> tuple[float, float, float]:
    """Return the area's estimate, and limits that span both readings of any outliers."""
    unseen = unseen_variance(inference.posterior, inference.posterior_x, start, end)
    samples = inference.samples
    readings = [samples.without_outliers()]
    if inference.spans_outliers and samples.outliers.size:
        readings.append(samples)
    found = np.array([area_interval(data, start, end, unseen, level) for data in readings])
    return float(found[0, 0]), float(found.min()), float(found.max())


def trapezoid_weights(x: Array, start: float, end: float) -> Array:
    """Return the w for which w @ f integrates the broken line through f, flat beyond its ends."""
    left, right = np.clip(x[:-1], start, end), np.clip(x[1:], start, end)
    along = ((left - x[:-1]) + (right - x[:-1])) / 2 / np.diff(x)
    weights = np.zeros(x.size)
    weights[:-1] += (right - left) * (1 - along)
    weights[1:] += (right - left) * along
    weights[0] += np.clip(x[0], start, end) - start
    weights[-1] += end - np.clip(x[-1], start, end)
    return weights


def area_interval(
    data: Observations, start: float, end: float, unseen: float, level: float
) -> tuple[float, float, float]:
    """Return the area's estimate and limits; `unseen` is the variance from between the samples."""
    weights = trapezoid_weights(data.x, start, end)
    variance, dof = data.noise.of_sums(weights[None])
    reach = student(dof, level) * np.sqrt(variance[0, 0] + unseen)
    area = float(weights @ data.y)
    return area, area - float(reach), area + float(reach)


def unseen_variance(posterior: Posterior, samples: Array, start: float, end: float) -> float:
    """Return the variance of the area between the curve and its chords, as `interpolate` has it."""
    lengths, covered = np.diff(samples), np.diff(np.clip(samples, start, end))
    points = np.union1d(samples, (samples[:-1] + lengths / 2)[covered > 0])
    if points.size == samples.size:
        return 0.0
    bridged = bridge(posterior, samples, points)
    gained = np.add.reduceat(bridged.increments[1:], bridged.knots[:-1])
    gained /= narrowing(posterior.dof) ** 2
    # A whole Brownian bridge's area, or for part of one a bound from its widest point.
    return _ONE_SIDED * float(gained @ np.minimum(lengths**2 / 12, covered**2 / 4))

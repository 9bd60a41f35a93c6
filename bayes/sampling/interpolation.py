"""A posterior carried from the samples to other x.

Between two samples the curve is their chord plus a Brownian bridge. The assumption sets the
bridge's size: inside a gap, the curve strays from its chord no more than the estimate does over
nearby stretches of about the same length, on a log scale if the samples are graded so. A bridge is
pinned at the samples, yet a jump may lie right beside one, so a sawtooth is added where the curve
changes abruptly.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from wavecred.bayes.posterior import Posterior, PosteriorDefaults, scale_draws
from wavecred.bayes.sampling.unseen import unseen_moves
from wavecred.wavelets.arrays import Array, Indices

_SD_PER_STRAY = 0.6
_SD_PER_JUMP = 0.4
_TAIL = 5e-3  # the most that a 95% band leaves outside at one point


@dataclass(frozen=True, eq=False)
class Interpolated(PosteriorDefaults):
    """`source`, known at some of these points, interpolated to all of them; see `interpolate`."""

    source: Posterior
    mean: Array
    variance: Array
    step_variance: Array | None
    left: Indices  # the sample that starts each point's interval
    fraction: Array  # how far along that interval it is
    knots: Indices  # where the samples are among the points
    increments: Array  # the variance that the Brownian motion gains before each point
    sawtooth: Array  # is multiplied by one standard normal for each interval

    @property
    def dof(self) -> float:
        return self.source.dof

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        steps = rng.standard_normal((count, self.mean.size)) * np.sqrt(self.increments)
        jumps = rng.standard_normal((count, self.knots.size))[:, self.left] * self.sawtooth
        walk = (np.cumsum(steps, axis=1) + jumps) * scale_draws(self.dof, count, rng)
        pinned = self.source.sample(count, rng) - walk[:, self.knots]
        return walk + _chord(pinned, self.left, self.fraction)


def interpolate(source: Posterior, samples: Array, x: Array) -> Posterior:
    """Return the posterior at the sorted distinct `x`, which include all of `samples`."""
    return source if x.size == samples.size else bridge(source, samples, x)


def bridge(source: Posterior, samples: Array, x: Array) -> Interpolated:
    """Return `interpolate` for an `x` that holds more than the samples."""
    knots = np.searchsorted(x, samples)
    left = np.clip(np.searchsorted(samples, x, "right") - 1, 0, samples.size - 2)
    fraction = np.clip((x - samples[left]) / np.diff(samples)[left], 0, 1)

    # Beyond the outermost samples the walk runs free, so the band opens like a trumpet.
    edges = np.unique(np.concatenate([x[:1], samples, x[-1:]]))
    interval = np.searchsorted(edges, x[:-1], "right") - 1
    gaps = np.flatnonzero(np.bincount(interval) > 1)
    rates = np.zeros(edges.size - 1)
    lengths = np.diff(edges)
    inner, jumps = unseen_moves(source.mean, samples, edges[gaps], lengths[gaps])
    gaussian = narrowing(source.dof)
    rates[gaps] = 4 * (gaussian * _SD_PER_STRAY * inner) ** 2 / lengths[gaps]
    for end, beyond in ((0, x[0] < samples[0]), (-1, x[-1] > samples[-1])):
        if beyond:
            rates[end] = _drift(source, samples, end, lengths[end]) ** 2 / lengths[end]
    increments = np.concatenate([[0], rates[interval] * np.diff(x)])

    rate = rates[np.append(interval, interval[-1])]
    outside = np.maximum(samples[0] - x, 0) + np.maximum(x - samples[-1], 0)
    bow = fraction * (1 - fraction)
    sawtooth = gaussian * _SD_PER_JUMP * jumps[left] * (1 - 2 * fraction) * (bow > 0)
    variance = _chord(source.variance, left, fraction) + sawtooth**2
    variance += rate * (bow * np.diff(samples)[left] + outside)
    step_variance = None
    if source.step_variance is not None:
        variance -= bow * source.step_variance[left]
        share = np.diff(left + fraction)
        step_variance = share**2 * source.step_variance[left[:-1]] + increments[1:] * (1 - share)
        step_variance += np.diff(sawtooth) ** 2
    mean = _chord(source.mean, left, fraction)
    return Interpolated(
        source, mean, variance, step_variance, left, fraction, knots, increments, sawtooth
    )


def narrowing(dof: float) -> float:
    """Return the factor on a bridge's sd that makes up for the Student scale's wider band."""
    return float(ndtri(_TAIL) / stdtrit(min(dof, 1e9), _TAIL))


def _chord(values: Array, left: Indices, fraction: Array) -> Array:
    return values[..., left] * (1 - fraction) + values[..., left + 1] * fraction


def _drift(source: Posterior, samples: Array, end: int, length: float) -> float:
    """Return the sd of the curve's change over `length` beyond an end."""
    near = np.abs(samples - samples[end]) <= 3.001 * length  # clear of a grid's points
    near[[end, 1 if end == 0 else -2]] = True
    covered = np.ptp(samples[near])
    change = np.ptp(source.mean[near]) + np.sqrt(source.variance[end])
    return float(_SD_PER_STRAY * change * max(1, length / covered))

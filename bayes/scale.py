"""The scale on which a curve is fitted, and the way back to its own units.

Both ways back, the exponential and the clip to known bounds, never reverse an order. So limits
that held the curve before them hold it after them, and a band keeps its coverage exactly.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bayes.derived import Derived, lagged_covariance
from wavecred.bayes.inference import Inference
from wavecred.bayes.posterior import Posterior, PosteriorDefaults
from wavecred.wavelets.arrays import Array

_LARGEST_LOG = 340.0  # its exponential can still be squared
_REACH = 3.0  # sds: about a simultaneous band's critical value
_NODES = 48


@dataclass(frozen=True)
class Scale:
    """Whether the fit is of logs, and the bounds of the curve in its own units."""

    log: bool = False
    lower: float = -np.inf
    upper: float = np.inf

    def forward(self, y: ArrayLike) -> Array:
        """Return values on the scale of the fit; in logs, what is not positive is -inf."""
        values = np.asarray(y, dtype=float)
        if not self.log:
            return values
        with np.errstate(divide="ignore"):
            return np.log(np.maximum(values, 0))

    def forward_sd(self, y: Array, sd: Array | float) -> Array | float:
        """Return the sd of `forward(y)`, to first order, from that of `y`."""
        return sd / y if self.log else sd

    def back(self, values: ArrayLike) -> Array:
        """Return values on the scale of the fit in their own units, within the bounds."""
        return self.clip(_exp(values) if self.log else values)

    def clip(self, values: ArrayLike) -> Array:
        """Return values in their own units, moved within the bounds."""
        floats = np.asarray(values, dtype=float)
        return floats.clip(self.lower, self.upper) if self.is_bounded else floats

    @property
    def is_bounded(self) -> bool:
        return self.lower > -np.inf or self.upper < np.inf

    def sd_back(self, mean: Array, sd: Array) -> Array:
        """Return the sd of `back` of normal variables, by quadrature."""
        low, high = self.forward([self.lower, self.upper])
        bent = self.log | (mean - 6 * sd < low) | (mean + 6 * sd > high)
        scores = np.linspace(-6, 6, _NODES)
        weights = np.exp(-(scores**2) / 2) / np.exp(-(scores**2) / 2).sum()
        centre, spread = mean[bent], sd[bent]
        middle = self.back(centre)
        first = second = np.zeros_like(middle)
        for score, weight in zip(scores, weights, strict=True):
            off = self.back(centre + score * spread) - middle
            first, second = first + weight * off, second + weight * off**2
        result = sd.copy()
        result[bent] = np.sqrt(np.maximum(second - first**2, 0))
        return result


def unlinked(x: Array, logs: Array, sd: Array) -> Array:
    """Return the sds of logs, freed of each value's own error.

    An error bar over its value is smaller where the value is high by chance, and weights like that
    would lift the curve. So the neighbours stand in for the value, as far as the two are linked.
    """
    if x.size < 3:
        return sd
    order = np.lexsort((logs, x))
    own, of_sd = (-np.diff(values[order], 2) / 2 for values in (logs, np.log(sd)))
    bent = np.flatnonzero(own)
    ratios = np.divide(of_sd[bent], own[bent])
    link = min(max(-float(np.median(ratios)), 0), 1) if ratios.size else 0
    inner, result = order[1:-1], sd.copy()
    limit = np.minimum(_REACH * sd[inner], 1)
    result[inner] *= np.exp(link * own.clip(-limit, limit))
    return result


@dataclass(frozen=True, eq=False)
class Exponentiated(PosteriorDefaults):
    """The law of exp(f). Its draws are exact, and its `mean` is their median.

    The moments are for symmetric limits, so they follow the upper side, which is the longer.
    """

    logs: Posterior
    description: str
    assumption: str

    @cached_property
    def mean(self) -> Array:
        return _exp(self.logs.mean)

    @cached_property
    def variance(self) -> Array:
        return self._gain**2 * self.logs.variance

    @cached_property
    def step_variance(self) -> Array | None:
        if self.logs.step_variance is None:
            return None
        gain, variance = self._gain, self.logs.variance
        unequal = np.diff(gain) * np.diff(gain * variance)
        return np.maximum(gain[1:] * gain[:-1] * self.logs.step_variance + unequal, 0)

    @property
    def dof(self) -> float:
        return self.logs.dof

    def covariance(self, lag: int) -> Array | None:
        of_logs, gain = lagged_covariance(self.logs, lag), self._gain
        return None if of_logs is None else gain[lag:] * gain[: gain.size - lag] * of_logs

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return _exp(self.logs.sample(count, rng))

    @cached_property
    def _gain(self) -> Array:
        """The slope of the exponential's chord from the mean to `_REACH` sds above it."""
        reach = np.clip(_REACH * np.sqrt(self.logs.variance), 1e-12, 30)
        return np.asarray(self.mean * np.expm1(reach) / reach)


def exponentiated(logs: Inference) -> Inference:
    """Return what a fit of logs says of the curve itself, with samples unbiased for it."""
    data = logs.samples
    level = logs.observed.mean.copy()
    level[data.outliers] = data.y[data.outliers]
    # A log-normal value's mean is above its median. Error bars describe the values themselves.
    excess = 0.0 if logs.error_bars else np.minimum(logs.noise.sd, 1) ** 2 / 2
    gain = _exp(level + excess / 2)
    noise = replace(data.noise, sd=gain * data.noise.sd)
    samples = replace(data, y=_exp(data.y - excess), noise=noise, row_sd=gain * data.row_sd)
    return Derived.like(logs, samples, logs.posterior_x, partial(_exponentiated_at, logs))


def _exponentiated_at(logs: Inference, points: Array) -> Exponentiated:
    words = logs.posterior.description, logs.posterior.assumption
    return Exponentiated(logs.at(points)[0].first_reading, *words)


def _exp(values: ArrayLike) -> Array:
    return np.exp(np.minimum(values, _LARGEST_LOG))

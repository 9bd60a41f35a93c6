"""Many draws of a long curve for the price of a few.

If the rows of D are independent centred Gaussian draws and u is any unit vector, uD is such a draw
too. So random unit vectors turn some dozens of draws into thousands by one product of matrices.
Each has the right law, but they are not independent: a mass that is counted on them is about as
precise as one from several hundred independent draws. A Student scale is first read off each parent
and taken out, which is approximate, and then drawn afresh.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from wavecred.bands.sets.draws import Batch
from wavecred.bands.sets.metrics import Metric
from wavecred.bayes.posterior import Posterior, batch_sizes, scale_draws, stream
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.basis import Basis

_FEWEST_PARENTS = 80
_AFFORDABLE_VALUES = 320_000
_MOST_STORED_VALUES = 30_000_000
_FEWEST_FREE_STEPS = 100  # independent steps, from which a draw's own scale can be read
_REACH = 6.0  # in sds; no draw goes further


@dataclass(frozen=True, eq=False)
class Recombination:
    """Draws that are weighted sums of `rows`: first the parents, then a spike for each outlier."""

    posterior: Posterior
    parents: int
    rows: Array  # in single precision, and so in multiples of `unit`
    unit: float
    coefficients: Array  # of the rows
    mean: Array  # the posterior mean's coefficients
    _prepared: dict[Metric, tuple[Array, Array, Array]] = field(default_factory=dict)

    def batches(self, count: int, rng: np.random.Generator) -> Iterator[Batch]:
        real = self.posterior.second_readings
        apart = (real.values - self.posterior.mean[real.points]) / self.unit
        for size in batch_sizes(count, min(self.mean.size // 2, 20_000)):
            scales = scale_draws(self.posterior.dof, size, rng)
            weights = rng.standard_normal((size, self.parents))
            weights *= scales / np.linalg.norm(weights, axis=1, keepdims=True)
            # Half the draws move to an outlier's observed value.
            moves = apart + real.sd / self.unit * rng.standard_normal((size, apart.size))
            moves -= weights @ self.rows[: self.parents, real.points]
            moves *= rng.random(moves.shape) < 0.5
            yield _Sums(self, np.hstack([weights, moves]))

    def distances(self, weights: Array, metric: Metric) -> Array:
        if metric not in self._prepared:
            self._prepared[metric] = self._prepare(metric)
        offset, rows, gram = self._prepared[metric]
        if metric.kind == "multiscale":
            values = weights.astype(np.float32) @ rows
            values += offset
            return self.unit * np.abs(values, out=values).max(axis=1).astype(float)
        squares = offset + 2 * weights @ rows + np.sum(weights @ gram * weights, axis=1)
        return np.asarray(self.unit * np.sqrt(np.maximum(squares, 0)))

    def _prepare(self, metric: Metric) -> tuple[Array, Array, Array]:
        offset = (self.mean - metric.centre) / metric.scale / self.unit
        rows = self.coefficients / metric.scale
        if metric.kind != "multiscale":
            return offset @ offset, rows @ offset, rows @ rows.T
        # Most fine coefficients are too sure ever to be the largest.
        sd = np.sqrt(np.mean(rows[: self.parents] ** 2, axis=0))
        reach = np.abs(offset) + _REACH * sd
        live = (reach >= np.max(np.abs(offset) / 2 + sd)) | rows[self.parents :].any(axis=0)
        return offset[live].astype(np.float32), rows[:, live].astype(np.float32), np.zeros(0)


@dataclass(frozen=True, eq=False)
class _Sums:
    source: Recombination
    weights: Array

    @property
    def count(self) -> int:
        return len(self.weights)

    def distances(self, metric: Metric) -> Array:
        return self.source.distances(self.weights, metric)

    def deviations(self) -> Array:
        sums, unit = self.weights.astype(np.float32) @ self.source.rows, self.source.unit
        return np.asarray(sums * (np.float32(unit) if 1e-25 < unit < 1e25 else np.float64(unit)))


def recombination(
    posterior: Posterior, basis: Basis, count: int, rng: np.random.Generator
) -> Recombination | None:
    """Return a cheap source of `count` draws, if the law is Gaussian and much is saved."""
    gaussian, outliers = posterior.first_reading, posterior.second_readings.points
    parents = max(_FEWEST_PARENTS, _AFFORDABLE_VALUES // basis.points)
    rows = parents + outliers.size
    if rows > count / 2 or rows * basis.points > _MOST_STORED_VALUES:
        return None
    # A law that needs its own rule for its largest error has more than one Student scale.
    if gaussian.step_variance is None or gaussian.largest_error(0.95) is not None:
        return None
    deviations = np.vstack(list(stream(gaussian, parents, rng))) - gaussian.mean
    if np.isfinite(gaussian.dof) and not _remove_scales(deviations, gaussian.step_variance):
        return None
    unit = float(np.sqrt(gaussian.variance.mean()))
    curves = np.vstack([deviations / unit, outliers[:, None] == np.arange(basis.points)])
    coefficients, mean = basis.analyse(curves), basis.analyse(gaussian.mean)
    return Recombination(posterior, parents, curves.astype(np.float32), unit, coefficients, mean)


def _remove_scales(deviations: Array, step_variance: Array) -> bool:
    """Divide each draw by its Student scale, as its steps show it; say whether they can."""
    steps = np.diff(deviations) / np.sqrt(
        np.maximum(step_variance, 1e-6 * np.median(step_variance))
    )
    sizes = np.sqrt(np.mean(steps**2, axis=1, keepdims=True))
    deviations /= sizes
    # Two draws' steps have a squared correlation of one over the number of independent ones.
    some = steps[:20] / sizes[:20]
    correlations = (some @ some.T / some.shape[1])[np.triu_indices(len(some), 1)]
    return bool(np.mean(correlations**2) < 1 / _FEWEST_FREE_STEPS)

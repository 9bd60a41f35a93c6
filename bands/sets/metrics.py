"""The three norms on coefficients, and the radii that give their balls a posterior mass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.critical.norm_laws import EuclideanLaw, MaximumLaw, NormLaw
from wavecred.bayes.priors.coefficients import NoisyCoefficients, finite_vector
from wavecred.wavelets.arrays import Array

KINDS = ("l2", "ellipsoid", "multiscale")


@dataclass(frozen=True, eq=False)
class Metric:
    """The distance from `centre`: a norm of (θ - centre) / scale, the maximum or the Euclidean."""

    kind: str
    centre: Array
    weights: Array  # as the user gives them: per coordinate, or per level
    scale: Array

    def distance(self, theta: Array) -> Array:
        """Return the distance of each sequence on the last axis."""
        scaled = (theta - self.centre) / self.scale
        if self.kind == "multiscale":
            return np.asarray(np.abs(scaled).max(axis=-1))
        return np.asarray(np.sqrt(np.einsum("...k,...k", scaled, scaled)))

    def law(self, mean: Array, sd: Array, dof: float = np.inf) -> NormLaw:
        """Return the law of the distance of independent normals."""
        family = MaximumLaw if self.kind == "multiscale" else EuclideanLaw
        return family(sd / self.scale, (mean - self.centre) / self.scale, dof)


def metric(
    kind: str, data: NoisyCoefficients, mean: Array, weights: ArrayLike | None, centre: str
) -> Metric:
    """Return the metric of a kind of ball, around the posterior `mean` or the data."""
    if kind not in KINDS:
        raise ValueError(f"unknown ball {kind!r}: choose from {', '.join(KINDS)}")
    if not isinstance(centre, str) or centre not in ("mean", "data"):
        raise ValueError("centre must be 'mean' (the posterior mean) or 'data' (Y)")
    if kind == "l2" and weights is not None:
        raise ValueError("the l2 ball has no weights: use the ellipsoid")
    if kind == "l2" and centre == "data":
        raise ValueError("the l2 ball cannot be centred on the data, whose l2 error has no bound")
    middle = mean if centre == "mean" else data.estimates
    if kind == "multiscale":
        w = level_weights(data) if weights is None else _checked(weights, data.levels[-1] + 1, kind)
        return Metric(kind, middle, w, w[data.levels])
    if kind == "l2":
        w = np.ones(mean.size)
    else:
        w = ellipsoid_weights(data) if weights is None else _checked(weights, mean.size, kind)
    return Metric(kind, middle, w, np.sqrt(w))


def ellipsoid_weights(data: NoisyCoefficients) -> Array:
    """Return w_k = k log²(k + 1), times the coefficient's relative noise variance.

    On a curve, k and the noise are means over the level, so that neither end is favoured.
    """
    k, noise = np.arange(1.0, data.z.size + 1), _noise_variances(data)
    if data.from_curve:
        k, noise = (_level_means(data, values)[data.levels] for values in (k, noise))
    return np.asarray(k * np.log(k + 1) ** 2 * noise / noise[0])


def level_weights(data: NoisyCoefficients) -> Array:
    """Return w_l = 1 + l/12, times the level's relative noise sd.

    w_l/√l grows without bound, as the theory asks, yet under pure noise each of the first ten
    levels takes a similar share of the 5%.
    """
    noise = np.sqrt(_level_means(data, _noise_variances(data)))
    return np.asarray((1 + np.arange(noise.size) / 12) * noise / noise[0])


def draw_count(size: int, level: float, draws: int | None) -> int:
    """Return how many draws of `size` values a radius is taken from."""
    if draws is None:
        if level > 1 - 1e-5:
            raise ValueError(f"a level of {level} is too close to 1 to be taken from draws")
        return max(min(2000, 20_000_000 // size), round(10 / (1 - level)))
    if not isinstance(draws, int | np.integer) or (draws + 1) * (1 - level) < 1:
        raise ValueError(
            f"draws must be a whole number, at least {1 / (1 - level):.0f} at this level, "
            f"not {draws!r}"
        )
    return int(draws)


def sampled_radii(metrics: Sequence[Metric], batches: Iterable[Array], level: float) -> Array:
    """Return the order statistics of the draws' distances that hold `level` on average."""
    distances = np.hstack([[m.distance(batch) for m in metrics] for batch in batches])
    count = distances.shape[1]
    return np.sort(distances)[:, min(int(np.ceil(level * (count + 1))), count) - 1]


def _noise_variances(data: NoisyCoefficients) -> Array:
    """Relative to the least, and finite even where an inverse problem's κ is zero."""
    return np.asarray(1 / np.maximum(data.precision / data.precision.max(), 1e-100))


def _level_means(data: NoisyCoefficients, values: Array) -> Array:
    return np.asarray(np.bincount(data.levels, values) / np.bincount(data.levels))


def _checked(weights: ArrayLike, size: int, kind: str) -> Array:
    w = finite_vector("weights", weights)
    if w.size != size:
        each = "level" if kind == "multiscale" else "coefficient"
        raise ValueError(f"the {kind} ball needs {size} weights, one per {each}, not {w.size}")
    if w.min() <= 0:
        raise ValueError("weights must be above zero")
    return w

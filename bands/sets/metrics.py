"""The norms on coefficients, and their default weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.critical.norm_laws import EuclideanLaw, MaximumLaw, NormLaw
from wavecred.bayes.priors.coefficients import NoisyCoefficients, finite_vector
from wavecred.wavelets.arrays import Array

KINDS = ("l2", "ellipsoid", "multiscale")
_ORDER_GAP = 4.0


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
        if weights is None or (isinstance(weights, str) and weights == "steep"):
            w = level_weights(data, steep=weights is not None)
        else:
            w = _checked(weights, data.levels[-1] + 1, kind)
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


def level_weights(data: NoisyCoefficients, steep: bool = False) -> Array:
    """Return w_l = 1 + l/12, or √(l + 1) log(l + e), times the level's relative noise sd.

    With the first, each of the first ten levels takes a similar share of the 5% under pure noise;
    w_l/√l falls until level 12, and then grows without bound. With the steep ones it rises from
    the start, but level 0 takes nearly all of the 5%.
    """
    noise = np.sqrt(_level_means(data, _noise_variances(data)))
    level = np.arange(noise.size)
    w = np.sqrt(level + 1) * np.log(level + np.e) if steep else 1 + level / 12
    return np.asarray(w * noise / noise[0])


def smoothness_metric(data: NoisyCoefficients, mean: Array, gamma: float) -> tuple[Metric, float]:
    """Return the Sobolev norm √Σ k^(2s) d_k² that makes a weak ball small, and its radius' factor.

    An estimate of γ errs by the order of 1/log n, so s stays that far below it. The factor √log n
    leaves the bound next to no posterior mass to cut off. It is cheap: the ℓ2 diameter grows only
    as its power 1/(1 + 2s).
    """
    log_n = max(data.log_n, 4.0)
    order = max(gamma - _ORDER_GAP / log_n, gamma / 2)
    scale = np.exp(-np.minimum(order * data.log_rank, 100))
    return Metric("ellipsoid", mean, scale**2, scale), float(np.sqrt(log_n))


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

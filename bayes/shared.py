"""A posterior widened by noise that looks like signal, and whose size few curves tell.

The prior takes the curve and that noise together for the signal. Taking the noise off again leaves
the estimate as it is, and adds a Student process to the posterior.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.special import stdtr

from wavecred.bayes.noise.pooling import (
    MANY_DOF,
    USUAL_LEVEL,
    ever_wider_means,
    nearby_mean,
    student,
)
from wavecred.bayes.noise.spread import Spread
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.posterior import FittedPosterior, PosteriorDefaults, scale_draws
from wavecred.wavelets.arrays import Array

_FEWEST_DOF = 2.2  # a posterior needs a finite sd
_POOLED_ROWS = 96
_THRESHOLDS = np.geomspace(0.01, 1e7, 200)
# A pooled variance is at least this share of any narrower window's, so that a peak or a stretch
# where the curves differ more keeps its own spread.
_OWN_SHARE = 0.9
_DOUBTFUL_DOF = 4.0  # with so few, a window's independent pieces count half, being estimated too
_HIDDEN_TURN = 1.0  # radians
_NEARLY_LONE = 0.7  # sds
_MOSTLY_STEADY = 0.7  # the correlation across a stretch, if its wiggles are small
_USUAL_THRESHOLD = 4.0
_COVERED_POINTS = 75  # percent, at which one critical value gives each point all that it needs


@dataclass(frozen=True)
class Field:
    """A standardised process at `points` points, whose path on the sphere is `length` radians.

    Its sd was estimated with `dof` degrees of freedom: pooled along x, or else at each point alone.
    """

    length: float
    points: int
    dof: float
    pooled: bool = True

    def threshold(self, level: float) -> float:
        """Return what its size stays below with probability `level`.

        That comes from the expected number of exits: Rice's formula, or Worsley's for a t field.
        """
        dof, q = min(self.dof, MANY_DOF), _THRESHOLDS
        outside = 2 * stdtr(dof, -q)
        exits = self.length / np.pi * (1 + q**2 / dof) ** ((1 - self.pooled - dof) / 2)
        hazard = np.minimum(exits, (self.points - 1) * outside) - np.log1p(-outside) + 1e-300
        return float(np.exp(np.interp(-np.log(-np.log(level)), -np.log(hazard), np.log(q))))

    def normal_threshold(self, level: float) -> float:
        """Return `threshold`, were the sd known."""
        return Field(self.length, self.points, np.inf).threshold(level)


def arc_steps(variance: Array, neighbours: Array) -> Array:
    """Return the angle between each standardised point and the next, from their covariance."""
    sd = np.sqrt(variance)
    both = sd[1:] * sd[:-1]
    cosines = np.divide(neighbours, both, out=np.ones(both.size), where=both > 0)
    return np.arccos(cosines.clip(-1, 1))


def pool(spread: Spread, beside: Array) -> tuple[Spread, Field]:
    """Pool a spread along x, over the window that gives the narrowest band.

    `beside` is the variance of the rest of the error. Where that dominates, this part counts less.
    """
    own, dof = spread.variance, spread.dof
    nearby = np.maximum(own, nearby_mean(own, 2))
    weights = np.sqrt(nearby / (beside + nearby))
    length = float(arc_steps(own, spread.covariance(1)) @ (weights[1:] + weights[:-1]) / 2)
    # Two curves show a turn only where they cross, so they can hide one.
    field = Field(length + _HIDDEN_TURN * (dof < 1.5), own.size, dof, pooled=False)
    if dof >= _POOLED_ROWS / 2:
        return spread, field
    alike = _squared_correlations(spread, own / (own + beside))
    reach, variance, field = best_window(own, field, alike, beside)
    field = _shortened(field, dof, *alike)
    return (_shifted(spread, reach, variance, field.dof) if reach else spread), field


def best_window(
    own: Array, field: Field, alike: tuple[Array, Array], beside: Array
) -> tuple[int, Array, Field]:
    """Return the reach, the variance and the field of the pooling that gives the narrowest band.

    `own` is each point's variance, and `alike` some lags with the squared correlation at each.
    """
    options, highest = [(0, own, field)], own
    trust = field.dof / (field.dof + _DOUBTFUL_DOF)
    for octave, pooled in islice(enumerate(ever_wider_means(own)), 1, None):
        reach = min(3 << octave >> 2, own.size)  # of a box that averages as much as the triangle
        apart = np.arange(1, min(2 * reach + 1, own.size))
        overlap = 1 - apart / (apart.size + 1)
        pieces = (apart.size + 1) / (1 + 2 * float(overlap @ np.interp(apart, *alike)))
        wider = Field(field.length, own.size, field.dof * (1 + trust * (pieces - 1)))
        options.append((reach, np.maximum(pooled, _OWN_SHARE * highest), wider))
        highest = np.maximum(highest, pooled)

    def width(option: tuple[int, Array, Field]) -> float:
        squares = option[2].threshold(USUAL_LEVEL) ** 2 * option[1]
        return breadth(np.sqrt(squares + _USUAL_THRESHOLD**2 * beside))

    return min(options, key=width)


def _shortened(field: Field, dof: float, lags: Array, alike: Array) -> Field:
    """Discount the length that small wiggles on a large offset or gain add to a field's path.

    Their exits come all together. So bound the field by a few stretches, each with one Student
    value, plus the wiggles within them, and return the length that gives that threshold.
    """
    normal, least = field.normal_threshold(USUAL_LEVEL), field.threshold(USUAL_LEVEL)
    bounds = [least]
    for stretches in (4, 8):
        steady = np.sqrt(alike[lags <= max(field.points / stretches, 1)].min())
        if steady < _MOSTLY_STEADY:
            continue
        each = USUAL_LEVEL ** (1 / stretches)
        wiggles = np.sqrt((1 - steady) * max(normal**2 - student(np.inf, each) ** 2, 4))
        bound = np.sqrt(steady) * student(dof, each) + wiggles * student(dof) / student(np.inf)
        bounds.append(float(bound))
    if min(bounds) >= least:
        return field
    lengths = field.length * np.geomspace(0.02, 1, 6)
    thresholds = [replace(field, length=length).threshold(USUAL_LEVEL) for length in lengths]
    return replace(field, length=float(np.interp(min(bounds), thresholds, lengths)))


def breadth(reach: Array) -> float:
    """Return a measure of a band's width in which its narrow and its wide stretches both count."""
    return float(np.log(reach).mean() + np.log(reach.mean()))


def usual_breadth(posterior: FittedPosterior) -> float:
    """Approximate the `breadth` of a posterior's usual band."""
    return breadth(_field(posterior).threshold(USUAL_LEVEL) * np.sqrt(posterior.variance))


def _steps(posterior: FittedPosterior) -> Array:
    steps, variance = posterior.step_variance, posterior.variance
    return variance[1:] + variance[:-1] if steps is None else steps


def _field(posterior: FittedPosterior) -> Field:
    variance = posterior.variance
    arcs = arc_steps(variance, (variance[1:] + variance[:-1] - _steps(posterior)) / 2)
    return Field(float(arcs.sum()), variance.size, posterior.dof)


def _squared_correlations(spread: Spread, weights: Array) -> tuple[Array, Array]:
    """Return some lags, and the mean squared correlation at each."""
    dof, points = spread.dof, weights.size
    unit = Spread(spread.rows / np.sqrt(spread.variance + 1e-300), dof)
    lags = np.unique(np.geomspace(1, points / 2, 14).astype(int))
    alike = []
    for lag in lags:
        rho, pairs = unit.covariance(lag), np.sqrt(weights[lag:] * weights[:-lag]) + 1e-300
        # Chance alone gives a sample correlation a mean square of 1 / dof.
        square = (dof * np.average(rho**2, weights=pairs) - 1) / (dof - 1) if dof > 1.5 else 0
        alike.append(max(square, np.average(rho, weights=pairs) ** 2))
    return lags.astype(float), np.array(alike)


def _shifted(spread: Spread, reach: int, variance: Array, dof: float) -> Spread:
    """Return copies of the rows, shifted by up to `reach` and scaled to `variance`."""
    points, copies = variance.size, max(_POOLED_ROWS // len(spread.rows) // 2, 1)
    padded = np.pad(spread.rows, ((0, 0), (reach, reach)), "symmetric")
    starts = np.unique(np.linspace(0, 2 * reach, 2 * copies + 1).round().astype(int))
    rows = np.concatenate([padded[:, start : start + points] for start in starts])
    return Spread(rows * np.sqrt(variance / (Spread(rows, dof).variance + 1e-300)), dof)


def with_texture(
    posterior: FittedPosterior, y: Array, sd: Array, texture: Array
) -> WithPointOffsets:
    """Allow for fine detail that every curve has, such as a detector's pattern or a hot pixel.

    Smoothing takes it from `y` along with the noise `sd`. `texture` is its variance.
    """
    taken = (y - posterior.mean) / sd
    # From 0 to 1 as a point comes to stand out further than any of the noise's would.
    lone = (np.abs(taken) - np.sqrt(2 * np.log(y.size)) + _NEARLY_LONE).clip(0, 1)
    variance = texture + lone * (1 + (taken / _USUAL_THRESHOLD) ** 2) * sd**2
    # These variances are known, so they must not bear the posterior's doubt about its scale.
    field = Field(y.size * np.pi / 2, y.size, posterior.dof)
    relief = field.normal_threshold(USUAL_LEVEL) / field.threshold(USUAL_LEVEL)
    return WithPointOffsets(posterior, lone**2 * taken * sd / 2, variance * relief**2)


@dataclass(frozen=True, eq=False)
class Unsmoothed(PosteriorDefaults):
    """The samples as they are, with independent errors."""

    mean: Array
    variance: Array
    dof: float = np.inf
    description: str = "flat: the means as they are, unsmoothed"
    assumption: str = "nothing of the curve"

    @property
    def step_variance(self) -> Array:
        return self.variance[1:] + self.variance[:-1]

    def covariance(self, lag: int) -> Array:
        return np.zeros_like(self.variance[lag:]) if lag else self.variance

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        errors = np.sqrt(self.variance) * rng.standard_normal((count, self.mean.size))
        return self.mean + errors * scale_draws(self.dof, count, rng)


@dataclass(frozen=True, eq=False)
class WithShared(PosteriorDefaults):
    """The law of a curve from `inner`, less an independent Student process."""

    inner: FittedPosterior
    shared: Spread
    field: Field

    @staticmethod
    def of(inner: FittedPosterior, shared: Spread) -> WithShared:
        return WithShared(inner, *pool(shared, inner.variance))

    @property
    def mean(self) -> Array:
        return self.inner.mean

    @property
    def description(self) -> str:
        return self.inner.description

    @property
    def assumption(self) -> str:
        return self.inner.assumption.partition("; slow drift")[0]

    @property
    def dof(self) -> float:
        return max(min(self.field.dof, self.inner.dof), _FEWEST_DOF)

    @cached_property
    def variance(self) -> Array:
        inner, shared = self._weights
        return inner * self.inner.variance + shared * self.shared.variance

    @cached_property
    def step_variance(self) -> Array:
        inner, shared = self._weights
        steps = Spread(np.diff(self.shared.rows), self.shared.dof).variance
        return inner * _steps(self.inner) + shared * steps

    def covariance(self, lag: int) -> Array | None:
        (inner, shared), own = self._weights, self.inner.covariance(lag)
        return None if own is None else inner * own + shared * self.shared.covariance(lag)

    def largest_error(self, level: float) -> float:
        """Add the two parts' largest errors, as far as they can meet.

        The smoother part's crest is only a share of the range, so there the rougher part has fewer
        chances to be large. A squared normal threshold is twice the log of such a count.
        """
        parts = [
            (field.normal_threshold(level), field.threshold(level), np.sqrt(part.variance))
            for field, part in ((self._inner_field, self.inner), (self.field, self.shared))
        ]
        (few, few_student, smooth), (many, many_student, rough) = sorted(parts, key=lambda p: p[0])
        on_crest = np.minimum(few, many * smooth / np.hypot(smooth, rough))
        first, second = on_crest * smooth, np.sqrt(many**2 - on_crest**2) * rough
        # The two scales are in doubt independently, so what each doubt adds is added in squares.
        doubts = np.hypot((few_student / few - 1) * first, (many_student / many - 1) * second)
        reach = first + second + doubts
        return float(np.percentile(reach / np.sqrt(self.variance), _COVERED_POINTS))

    def breadth(self) -> float:
        """Return the `breadth` of the usual band."""
        return breadth(self.largest_error(USUAL_LEVEL) * np.sqrt(self.variance))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        weights = rng.standard_normal((count, len(self.shared.rows)))
        weights *= scale_draws(self.field.dof, count, rng)
        return self.inner.sample(count, rng) + weights @ self.shared.rows

    @cached_property
    def _inner_field(self) -> Field:
        return _field(self.inner)

    @cached_property
    def _weights(self) -> tuple[float, float]:
        """What each part's variance counts for on the one Student scale that a posterior has.

        The better known part counts for less: enough for its pointwise interval and its band.
        """
        fields = self._inner_field, self.field
        pointwise = np.array([student(field.dof) for field in fields]) / student(self.dof)
        reaches = np.array([field.threshold(USUAL_LEVEL) for field in fields])
        relative = reaches / (reaches / pointwise)[pointwise.argmax()]
        inner, shared = np.maximum(pointwise, np.minimum(relative, 1)) ** 2
        return float(inner), float(shared)

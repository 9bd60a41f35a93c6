"""Credible balls, on a sequence or on a curve's wavelet coefficients."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.bands.critical.values import check_level
from wavecred.bands.sets.metrics import Metric, draw_count, metric, sampled_radii
from wavecred.bayes.posterior import CoefficientLaw, batch_sizes
from wavecred.bayes.priors.coefficients import NoisyCoefficients, positive_number
from wavecred.progress import progress
from wavecred.results.base import Result
from wavecred.view import View
from wavecred.wavelets.arrays import Array, Indices, Mask, Seed, read_only
from wavecred.wavelets.basis import Basis

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, kw_only=True)
class Ball(Result):
    """The sequences within `radius` of a centre. It is no band, and has no lower and upper.

    Attributes
    ----------
    radius : float
        Including any blow-up.
    level : float
    draws : int
        How many posterior draws the radius was taken from; 0 if it was computed.
    levels : (K,) int array
        Each coefficient's level.
    """

    radius: float
    level: float
    draws: int
    levels: Indices = field(repr=False)
    metric: Metric = field(repr=False)

    @property
    def kind(self) -> str:
        """One of "l2", "ellipsoid" and "multiscale"."""
        return self.metric.kind

    @property
    def centre(self) -> Array:
        """The centre's coefficients, shape (K,)."""
        return read_only(self.metric.centre)

    @property
    def weights(self) -> Array:
        """w_k per coefficient, or w_l per level for the multiscale ball."""
        return read_only(self.metric.weights)

    @property
    def limits(self) -> tuple[Array, Array]:
        """Simultaneous lower and upper limits for the coefficients.

        They are the multiscale ball itself. For the others they are the box around the ball.
        """
        reach = self.radius * self.metric.scale
        return self.centre - reach, self.centre + reach

    @property
    def nonzero(self) -> Mask:
        """The coefficients whose limits exclude zero."""
        lower, upper = self.limits
        return (lower > 0) | (upper < 0)

    @property
    def positions(self) -> NDArray[Any]:
        """Where each coefficient sits: in the unit interval, or for a curve on its x."""
        return np.asarray((np.arange(self.levels.size) + 1.5) / 2.0**self.levels - 1)

    def distance(self, f: ArrayLike) -> Any:
        """Return the distance of `f` from the centre in the ball's norm; of each row, if 2-D."""
        values = np.asarray(f, dtype=float)
        if values.ndim not in (1, 2):
            raise ValueError(f"expected one sequence or curve, or rows of them, not {values.shape}")
        if not np.isfinite(values).all():
            raise ValueError("the values to compare with the ball must be finite")
        return self.metric.distance(self._coefficients(values))[()]

    def contains(self, f: ArrayLike) -> Any:
        """Return whether `f` lies in the ball; for a 2-D `f`, whether each row does."""
        inside = self.distance(f) <= self.radius
        return inside if inside.ndim else bool(inside)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Mark, by position and level, the coefficients that the limits show to be non-zero."""
        from wavecred.plots.sets import plot_coefficients

        return plot_coefficients(self, self._x_name, ax)

    def __str__(self) -> str:
        source = f"from {self.draws} draws" if self.draws else "computed"
        return (
            f"{100 * self.level:g}% {self.kind} ball: radius {self.radius:.4g} ({source}); "
            f"{self.nonzero.sum()} of {self.levels.size} coefficients shown to be non-zero"
        )

    @property
    def _x_name(self) -> str:
        return "position"

    def _coefficients(self, values: Array) -> Array:
        if values.shape[-1] != self.levels.size:
            raise ValueError(f"expected {self.levels.size} coefficients, not {values.shape[-1]}")
        return values


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveBall(Ball):
    """A `Ball` of curves, through their coefficients in one orthonormal wavelet basis.

    `contains` and `distance` take a curve on the fit's x, and judge it at the observed points.
    The radius is in the data's units; that of the l2 ball is a root mean square.

    Attributes
    ----------
    basis : Basis
        Its ``analyse`` and ``synthesise`` go between curves and coefficients.
    """

    basis: Basis = field(repr=False)
    view: View = field(repr=False)

    @property
    def positions(self) -> NDArray[Any]:
        x = self.view.inference.samples.x
        return self.view.axis.values(np.interp(self.basis.positions, np.arange(x.size), x))

    def __str__(self) -> str:
        return f"{super().__str__()}, in the {self.basis.wavelet} basis"

    @property
    def _x_name(self) -> str:
        return self.view.curve.x_name

    def _coefficients(self, values: Array) -> Array:
        return self.basis.analyse(np.apply_along_axis(self.view.observed_values, -1, values))


@dataclass(frozen=True, eq=False)
class BallMaker:
    """What balls need of a posterior on coefficients."""

    data: NoisyCoefficients
    mean: Array
    sample: Callable[[int, np.random.Generator], Array]
    normal: CoefficientLaw | None = None  # the law, if its radii can be computed
    result: Callable[..., Ball] = Ball

    @classmethod
    def of_law(
        cls, data: NoisyCoefficients, law: CoefficientLaw, result: Callable[..., Ball] = Ball
    ) -> "BallMaker":
        return cls(data, law.mean, law.sample, law if law.is_normal else None, result)

    def balls(
        self,
        kinds: Mapping[str, ArrayLike | None],
        level: float,
        *,
        centre: str = "mean",
        blow_up: float = 1.0,
        draws: int | None = None,
        rng: Seed = 0,
    ) -> list[Ball]:
        """Return a ball for each kind, with its weights, from one set of draws."""
        check_level(level)
        factor = positive_number("blow_up", blow_up)
        metrics = [metric(kind, self.data, self.mean, w, centre) for kind, w in kinds.items()]
        if self.normal is None:
            count = draw_count(self.mean.size, level, draws)
            batches = with_progress(self.sample, count, self.mean.size, rng)
            radii = list(sampled_radii(metrics, batches, level))
        else:
            count, sd = 0, np.sqrt(self.normal.variance)
            radii = [m.law(self.mean, sd, self.normal.dof).quantile(level) for m in metrics]
        shared = {"level": level, "draws": count, "levels": self.data.levels}
        return [
            self.result(metric=m, radius=factor * float(radius), **shared)
            for m, radius in zip(metrics, radii, strict=True)
        ]


def with_progress(
    sample: Callable[[int, np.random.Generator], Array], count: int, size: int, rng: Seed
) -> Iterator[Array]:
    """Yield `count` draws of `size` values in batches of bounded memory, under a progress bar."""
    generator = np.random.default_rng(rng)
    with progress(count, "draws") as bar:
        for batch in batch_sizes(count, size):
            yield sample(batch, generator)
            bar.update(batch)

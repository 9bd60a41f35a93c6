"""Credible balls, on a sequence or on a curve's wavelet coefficients."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from matplotlib.axes import Axes

from wavecred.bands.sets.draws import draw_count, tally
from wavecred.bands.sets.metrics import Metric
from wavecred.bands.sets.regions import Region
from wavecred.bayes.priors.coefficients import Functions
from wavecred.plots.look import Look
from wavecred.sets.shown import PrintedResult, with_progress
from wavecred.sets.spaces import Space
from wavecred.wavelets.arrays import Array, Indices, Mask, read_only
lazy from wavecred.plots.sets import Clouds, plot_cloud, plot_coefficients


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Ball(PrintedResult):
    """The sequences or curves within `radius` of a centre. It is no band: no lower and upper.

    A fit's ball lives in one orthonormal wavelet basis. `contains` and `distance` take a curve on
    the fit's x, and judge it at the observed points. Sizes are in the data's units, or in logs if
    the fit is; the l2 ball's radius is a root mean square.

    Attributes
    ----------
    level : float
    draws : int
        How many posterior draws the radius was taken from; 0 if it was computed.
    gamma : float or None
        The smoothness that a small ball was cut down to.

    References
    ----------
    Equations (5), (7) and (8) of R. Nickl's discussion, Ann. Statist. 2015,
    doi:10.1214/14-AOS1270.
    """

    level: float
    draws: int
    gamma: float | None
    region: Region
    space: Space

    @property
    def metric(self) -> Metric:
        return self.region.metrics[0]

    @property
    def kind(self) -> str:
        """One of "l2", "ellipsoid" and "multiscale"."""
        return self.metric.kind

    @property
    def name(self) -> str:
        """The kind, after "small " if the ball was cut down."""
        return self.kind if self.gamma is None else f"small {self.kind}"

    @property
    def radius(self) -> float:
        """In the ball's own norm, including any blow-up."""
        return self.region.radii[0]

    @property
    def centre(self) -> Array:
        """The centre's coefficients, shape (K,)."""
        return read_only(self.metric.centre)

    @property
    def weights(self) -> Array:
        """w_k per coefficient, or w_l per level for the multiscale ball."""
        return read_only(self.metric.weights)

    @property
    def basis(self) -> Functions:
        """Its ``synthesise`` gives the curve of some coefficients; a fit's has ``analyse`` too."""
        return self.space.functions

    @property
    def levels(self) -> Indices:
        """Each coefficient's level."""
        return read_only(self.space.data.levels)

    @property
    def positions(self) -> NDArray[Any]:
        """Where each coefficient sits: in the unit interval, or for a curve on its x."""
        return self.space.positions

    @property
    def limits(self) -> tuple[Array, Array]:
        """Simultaneous lower and upper limits for the coefficients.

        They are the multiscale ball itself. For the others they are the box around the ball.
        """
        return self.region.limits

    @property
    def nonzero(self) -> Mask:
        """The coefficients whose limits exclude zero."""
        lower, upper = self.limits
        return (lower > 0) | (upper < 0)

    @cached_property
    def l2_diameter(self) -> float:
        """The largest ℓ2 distance between two members: for curves, a root mean square."""
        return self.region.l2_diameter()

    @cached_property
    def sup_diameter(self) -> float:
        """The most that two members differ at one x; for a small ball, an upper bound."""
        return self.region.sup_diameter(self.space.sup_functions)

    def distance(self, f: ArrayLike) -> Any:
        """Return the distance of `f` from the centre in the ball's norm; of each row, if 2-D.

        A small ball's norm is the larger of its two, scaled so that `radius` is the boundary.
        """
        return self.region.distance(self.space.coefficients(f))[()]

    def contains(self, f: ArrayLike) -> Any:
        """Return whether `f` lies in the ball; for a 2-D `f`, whether each row does."""
        inside = self.distance(f) <= self.radius
        return inside if inside.ndim else bool(inside)

    def table(self) -> dict[str, Any]:
        """Return a row for each coefficient: its level, position, centre and limits."""
        lower, upper = self.limits
        place = {"level": self.levels, "position": self.positions, "centre": self.centre}
        return place | {"lower": lower, "upper": upper, "nonzero": self.nonzero}

    def plot(
        self, ax: Axes | None = None, *, cloud: bool | None = None, **look: Unpack[Look]
    ) -> Axes:
        """Draw the cloud of the posterior draws that the ball keeps, or a map of its coefficients.

        The map marks, by position and level, those that the limits show to be non-zero. It is the
        default for the multiscale ball alone.
        """
        space = self.space
        if not (self.kind != "multiscale" if cloud is None else cloud):
            return plot_coefficients(self, space.names[0], ax, look)
        count, rng = draw_count(space.mean.size, 0.95, None), np.random.default_rng(0)
        batches = with_progress(space.source(count, rng, independent=False), count, rng)
        mean = space.functions.synthesise(space.mean)
        kept = tally(batches, [self.region], mean)
        return plot_cloud(Clouds((self.name,), space.x, mean, *space.names, kept), 0, ax, look)

    def __str__(self) -> str:
        source = f"from {self.draws} draws" if self.draws else "computed"
        small = "" if self.gamma is None else f" at γ = {self.gamma:.3g}"
        text = (
            f"{100 * self.level:g}% {self.name} ball{small}: radius {self.radius:.4g} ({source}), "
            f"l2 diameter {self.l2_diameter:.4g}"
        )
        if self.kind == "multiscale":
            text += (
                f"; {self.nonzero.sum()} of {self.levels.size} coefficients shown to be non-zero"
            )
        return text + self.space.remark

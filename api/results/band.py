"""Bands as users hold them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from matplotlib.axes import Axes

from wavecred.alignment import on_x
from wavecred.curve import Curve
from wavecred.plots.look import Look
from wavecred.results.base import Result
from wavecred.wavelets.arrays import Array, Indices
lazy from wavecred.plots.band import plot_band


@dataclass(frozen=True, eq=False, kw_only=True)
class Band(Result):
    """Lower and upper limits for a curve.

    Attributes
    ----------
    x, estimate, lower, upper : (n,) arrays
    level : float
    kind : str
        What the limits are, such as "simultaneous band".
    critical_value : float or None
        The number of standard deviations from the estimate to each limit.
    curve : Curve or None
        The data, for plots.
    outliers : int array
        Rows of `curve` that were taken as lone far-out points.
    """

    x: NDArray[Any]
    estimate: Array
    lower: Array
    upper: Array
    level: float
    kind: str
    critical_value: float | None = None
    curve: Curve | None = None
    outliers: Indices = field(default_factory=lambda: np.zeros(0, dtype=int))
    x_name: str = "x"
    y_name: str = "y"

    def contains(self, f: ArrayLike) -> Any:
        """Say whether `f`, given at `x`, lies within the limits at every point.

        One number stands for a flat line. Rows of a 2-D array get one answer each.
        """
        aligned = on_x(f, self.x, self.curve, "the curve") if np.ndim(f) == 1 else f
        values = np.asarray(aligned, dtype=float)
        if values.ndim and values.shape[-1] != self.x.size:
            raise ValueError(f"the curve has {values.shape[-1]} values, the band {self.x.size}")
        if np.isnan(values).any():
            raise ValueError("the curve has missing values")
        inside = ((self.lower <= values) & (values <= self.upper)).all(axis=-1)
        return inside if inside.ndim else bool(inside)

    def table(self) -> dict[str, NDArray[Any]]:
        """Return the columns x, estimate, lower and upper, as ``pandas.DataFrame`` takes them."""
        return {"x": self.x, "estimate": self.estimate, "lower": self.lower, "upper": self.upper}

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the data, the estimate and the band, and return the axes."""
        return plot_band(self, ax, **look)

    def _caption(self) -> str:
        return f"{self.y_name} against {self.x_name}: {repr(self)[1:-1]}"

    def __repr__(self) -> str:
        width = np.mean(self.upper - self.lower)
        return f"<{100 * self.level:g}% {self.kind}: {self.x.size} points, mean width {width:.3g}>"

"""Limits for one number, as users hold them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes

from wavecred.axis import spell
from wavecred.plots.look import Look
from wavecred.results.base import Result
from wavecred.results.listings import rounded
lazy from wavecred.plots.quantities import plot_interval

SUFFIXES = "", "_lower", "_upper"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Interval(Result):
    """Limits for one number.

    Attributes
    ----------
    name : str
    estimate, lower, upper : numbers, or dates for a position among dates
    level : float
    draws : array
        The number's value in each posterior draw; empty if the limits took no draws.
    remark : str
        A caution, or nothing.
    """

    name: str
    estimate: Any
    lower: Any
    upper: Any
    level: float
    draws: NDArray[Any] = field(default_factory=lambda: np.empty(0))
    remark: str = ""

    @classmethod
    def of(cls, name: str, limits: NDArray[Any], level: float, **more: Any) -> Self:
        """Return the interval with this estimate, lower and upper limit."""
        estimate, lower, upper = limits.tolist() if limits.dtype.kind == "f" else limits
        return cls(name=name, estimate=estimate, lower=lower, upper=upper, level=level, **more)

    def contains(self, value: Any) -> bool:
        """Say whether `value` lies within the limits."""
        return bool(self.lower <= value <= self.upper)

    def table(self) -> dict[str, NDArray[Any]]:
        """Return one row, with the columns quantity, estimate, lower and upper."""
        names = "quantity", "estimate", "lower", "upper"
        cells = self.name, self.estimate, self.lower, self.upper
        return {name: np.array([cell]) for name, cell in zip(names, cells, strict=True)}

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the limits, over a histogram of any draws, and return the axes."""
        return plot_interval(self, ax, **look)

    def __repr__(self) -> str:
        values = rounded(np.array([self.estimate, self.lower, self.upper]), self.upper - self.lower)
        text = "{}, {level:g}% interval {} to {}".format(*spell(values), level=100 * self.level)
        return f"{self.name}: {text}" + f" ({self.remark})" * bool(self.remark)


def joined_table(**intervals: Interval) -> dict[str, NDArray[Any]]:
    """Return one row, with the columns NAME, NAME_lower and NAME_upper for each interval."""
    return {
        name + suffix: np.array([cell])
        for name, one in intervals.items()
        for suffix, cell in zip(SUFFIXES, (one.estimate, one.lower, one.upper), strict=True)
    }

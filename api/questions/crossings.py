"""Where a curve takes a value."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Unpack

import numpy as np
lazy from matplotlib.axes import Axes

from wavecred.bands.critical.values import (
    check_level,
    pointwise_critical_value,
    simultaneous_critical_value,
    standard_deviation,
)
from wavecred.bands.features.crossing import first_crossing
from wavecred.plots.look import Look
from wavecred.questions.bands import simultaneous_band
from wavecred.results.interval import Interval
from wavecred.view import View
lazy from wavecred.plots.quantities import plot_crossings


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Crossing(Interval):
    """An `Interval` for the x at which the curve equals `value`.

    If no crossing is `established`, it is false, and its estimate and limits are NaN or NaT.
    """

    value: float
    established: bool
    view: View

    def __bool__(self) -> bool:
        return self.established

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the fit with the value and the interval, and return the axes."""
        band = simultaneous_band(self.view, self.level)
        return plot_crossings(band, [(self.value, self)], ax, **look)

    def __repr__(self) -> str:
        return super().__repr__() if self else f"{self.name}: none is established ({self.remark})"


def crossing(view: View, value: float, level: float, last: bool) -> Crossing:
    """See `Fit.crossing`."""
    level = check_level(level)
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise ValueError(f"the value to cross must be a finite number, not {value!r}")
    inference, way = view.fitted.inference, -1 if last else 1
    posterior, x = inference.posterior, inference.posterior_x
    offset = posterior.mean - view.scale.forward(np.array(float(value)))
    sd, q = standard_deviation(posterior), simultaneous_critical_value(posterior, level)
    pointwise = pointwise_critical_value(posterior, level)
    found = first_crossing(way * x[::way], offset[::way], sd[::way], pointwise, q)
    if found is None:
        sides = {"above": offset > q * sd, "below": offset < -q * sd}
        never = " or ".join(side for side, there in sides.items() if not there.any())
        remark = f"the band is nowhere wholly {never} it"
        limits = np.full(3, np.nan) if view.axis.origin is None else np.full(3, "NaT", view.x.dtype)
    else:
        numbers = way * np.array(found)
        numbers[1:].sort()
        remark = f"it may lie {'after' if last else 'before'} the data" * bool(
            found[1] <= way * x[::way][0]
        )
        limits = view.axis.values(numbers)
    name = f"{'last' if last else 'first'} crossing of {value:g}"
    more = {"value": float(value), "established": found is not None, "view": view}
    return Crossing.of(name, limits, level, remark=remark, **more)

"""The slope of a curve, and where it is steepest."""

from __future__ import annotations

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes

from wavecred.axis import spell
from wavecred.bands.critical.values import check_level
from wavecred.bands.curves.sample_means import local_dof, sample_weights
from wavecred.bands.features.extreme import USUAL_DRAWS, extreme
from wavecred.bands.features.inflection import sharpened
from wavecred.bands.features.rates import Gradient, Slopes, carried, posterior_slopes
from wavecred.bands.features.window_slopes import SlopeWindows
from wavecred.plots.look import Look
from wavecred.questions.arguments import Place, Values, Width, range_in_x, values_at, width_in_x
from wavecred.questions.departures import Departures, departures
from wavecred.questions.quantities import extreme_position, points_within
from wavecred.results.band import Band
from wavecred.results.base import Result
from wavecred.results.interval import Interval, joined_table
from wavecred.view import View
from wavecred.wavelets.arrays import Array, read_only
lazy from wavecred.plots.quantities import plot_quantities


@dataclass(frozen=True, eq=False, repr=False)
class Derivative(Result):
    """The slope of a fitted curve. Slopes against dates and durations are per day.

    Attributes
    ----------
    x : (m,) array
        The fit's x; with a width, less those that have under two samples within half of it.
    width : float or None
    name : str
    """

    x: NDArray[Any]
    width: float | None
    name: str
    _view: View
    _slopes: Slopes
    _windows: SlopeWindows | None

    @property
    def mean(self) -> Array:
        """The estimate on `x`."""
        return read_only(self._on_x(0)[0])

    def band(self, level: float = 0.95) -> Band:
        """Return the band that holds the slope at every x at once; see `of`."""
        q = self._slopes.critical_value(check_level(level))
        estimate, reach = self._on_x(q)
        days = " days" * (self._view.axis.origin is not None)
        over = "" if self.width is None else f" for the slope over {self.width:.4g}{days}"
        return Band(
            x=self.x,
            estimate=estimate,
            lower=estimate - reach,
            upper=estimate + reach,
            level=float(level),
            kind=f"simultaneous band{over}",
            critical_value=q,
            x_name=self._view.curve.x_name,
            y_name=self.name,
        )

    def of(self, f: Values) -> Array:
        """Return what the band covers if the curve is `f`: a function, or values on the fit's x.

        That is ``np.gradient(f, x)``, passing over neighbours that all but coincide; or with a
        width, the least-squares slope in each window. For a growth rate, give the logarithm.
        """
        view = self._view
        x, values = view.axis.numbers(view.x), values_at(f, view.x, "the curve", view.curve)
        if self._windows is None:
            return Gradient.on(x)(values)
        return self._windows.slopes(np.interp(view.inference.possibly_real.x, x, values))

    def departures(self, reference: Values = 0.0, level: float = 0.95) -> Departures:
        """Return the stretches where the slope is above or below a number, array or function."""
        values = values_at(reference, self.x, "the reference")
        name = f"{values[0]:g}" if (values == values[0]).all() else "the reference"
        return departures(self.band(level), values, name)

    def table(self, level: float = 0.95) -> dict[str, NDArray[Any]]:
        """Return the band's columns x, estimate, lower and upper."""
        return self.band(level).table()

    def plot(self, ax: Axes | None = None, *, level: float = 0.95, **look: Unpack[Look]) -> Axes:
        """Draw the band, with bars where the curve rises and falls, and return the axes."""
        return self.departures(0, level).plot(ax, **look)

    def _on_x(self, q: float) -> tuple[Array, Array]:
        slopes, view = self._slopes, self._view
        if self._windows is not None:
            return slopes.mean, q * slopes.sd
        grid = view.axis.numbers(self.x)
        return carried(slopes.mean, q * slopes.sd, view.inference.posterior_x, grid)

    def __repr__(self) -> str:
        return repr(self.departures())


@dataclass(frozen=True, eq=False, repr=False)
class Steepest(Result):
    """An `Interval` each for the greatest `slope`, negative in a fall, and its `position`."""

    slope: Interval
    position: Interval
    _view: View
    _relative: bool

    def table(self) -> dict[str, NDArray[Any]]:
        """Return one row: slope and position, each also as NAME_lower and NAME_upper."""
        return joined_table(slope=self.slope, position=self.position)

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the slope's band with the two intervals as a cross, and return the axes."""
        band = derivative(self._view, None, self._relative).band(self.slope.level)
        top = SimpleNamespace(position=self.position, height=self.slope)
        return plot_quantities(band, [], [top], ax, **look)

    def __repr__(self) -> str:
        return f"{self.slope}\n{self.position}"


def derivative(view: View, width: Width | None, relative: bool) -> Derivative:
    """See `Fit.derivative`."""
    per_day = " per day" * (view.axis.origin is not None)
    name = f"{'growth rate' if relative else 'slope'} of {view.curve.y_name}{per_day}"
    view = _on_scale(view, relative)
    inference = view.inference
    if width is None:
        slopes = posterior_slopes(inference.posterior, inference.posterior_x)
        return Derivative(view.x, None, name, view, slopes, None)
    span, data = width_in_x(view, width), inference.possibly_real
    weights = sample_weights(data, inference.error_bars)
    windows = SlopeWindows.around(view.axis.numbers(view.x), data.x, span, weights)
    if windows.used.size == 0:
        raise ValueError(f"a slope needs two samples, and no window of width {span:.4g} holds two")
    slopes = windows.law(data, local_dof(data, inference.error_bars))
    return Derivative(view.x[windows.used], span, name, view, slopes, windows)


def steepest(
    view: View, start: Place, end: Place, level: float, falling: bool | None, relative: bool
) -> Steepest:
    """See `Fit.steepest`."""
    level, (low, high) = check_level(level), range_in_x(view, start, end)
    inference = _on_scale(view, relative).inference
    posterior, x = inference.posterior, inference.posterior_x
    inside = points_within(x, low, high)
    if falling is None:
        slopes = Gradient.on(x)(posterior.mean)[inside]
        falling = bool(-slopes.min() > slopes.max())
    sign, rng = -1 if falling else 1, np.random.default_rng(0)
    found = extreme(posterior, x, inside, sign, level, USUAL_DRAWS, rng, of_slope=True)
    found = sharpened(inference, found, x[inside], sign, level)
    ends = spell(view.axis.values(np.array([low, high])))
    where = "steepest {} in {} to {}".format("fall" if falling else "rise", *ends)
    slope = Interval.of(
        f"{'growth rate' if relative else 'slope'} at the {where}",
        np.array(found.size),
        level,
        draws=found.sizes,
        remark="per day" * (view.axis.origin is not None),
    )
    position = extreme_position(view, f"position of the {where}", found, x[inside], level)
    return Steepest(slope, position, view, relative)


def _on_scale(view: View, relative: bool) -> View:
    if relative and not view.scale.log:
        raise ValueError("a relative slope, or growth rate, needs a fit with log=True (--log)")
    return view.fitted if relative else view

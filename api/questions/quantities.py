"""Intervals for single numbers that describe a curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wavecred.axis import spell
from wavecred.bands.critical.values import check_level
from wavecred.bands.features.area import area_limits
from wavecred.bands.features.draws import central, draws_for_interval
from wavecred.bands.features.extreme import extreme
from wavecred.bayes.posterior import batch_sizes
from wavecred.progress import progress
from wavecred.questions.arguments import Place, range_in_x
from wavecred.questions.bands import simultaneous_band
from wavecred.results.base import Result
from wavecred.view import View
from wavecred.wavelets.arrays import Array, Seed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    draws: NDArray[Any]
    remark: str = ""

    def contains(self, value: Any) -> bool:
        """Say whether `value` lies within the limits."""
        return bool(self.lower <= value <= self.upper)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw a histogram of the draws with the limits, and return the axes."""
        from wavecred.plots.quantities import plot_interval

        return plot_interval(self, ax)

    def __repr__(self) -> str:
        values = np.array([self.estimate, self.lower, self.upper])
        if values.dtype.kind == "f" and self.upper > self.lower:
            values = values.round(2 - int(np.floor(np.log10(self.upper - self.lower))))
        text = "{}, {level:g}% interval {} to {}".format(*spell(values), level=100 * self.level)
        return f"{self.name}: {text}" + f" ({self.remark})" * bool(self.remark)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Area(Interval):
    """An `Interval` for the area under the curve from `start` to `end`."""

    start: Any
    end: Any
    view: View

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the fit with the area shaded, and return the axes."""
        from wavecred.plots.quantities import plot_quantities

        return plot_quantities(simultaneous_band(self.view, self.level), [self], [], ax)


@dataclass(frozen=True, eq=False, repr=False)
class Peak(Result):
    """An `Interval` each for the `height` and the `position` of an extreme in `start` to `end`."""

    height: Interval
    position: Interval
    start: Any
    end: Any
    view: View

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the fit with the two intervals as a cross, and return the axes."""
        from wavecred.plots.quantities import plot_quantities

        return plot_quantities(simultaneous_band(self.view, self.height.level), [], [self], ax)

    def __repr__(self) -> str:
        return f"{self.height}\n{self.position}"


def interval(
    view: View, function: Callable[[Array], Any], level: float, draws: int | None, rng: Seed
) -> Interval:
    """See `Fit.interval`."""
    level = check_level(level)
    if not callable(function):
        raise ValueError(f"give a function from a curve to a number, not {function!r}")

    def measure(curves: Array) -> Array:
        results = [np.asarray(function(curve)) for curve in curves]
        for result in results:
            if result.ndim or result.dtype.kind not in "biuf" or not np.isfinite(result):
                got = f"shape {result.shape}" if result.ndim else repr(result.item())
                raise ValueError(f"the function must return one finite number, but gave {got}")
        return np.array(results, dtype=float)

    at_estimate = measure(view.mean[None].copy())[0]
    values = _measured_draws(view, measure, level, draws, rng)
    lower, upper = central(values, level)
    name = getattr(function, "__name__", "")
    caution = f"the estimated curve gives {at_estimate:.4g}: the draws' roughness may bias this"
    return Interval(
        name=name if name.isidentifier() else "quantity",
        estimate=float(np.median(values)),
        lower=lower,
        upper=upper,
        level=level,
        draws=values,
        remark="" if lower <= at_estimate <= upper else caution,
    )


def area(view: View, start: Place, end: Place, level: float) -> Area:
    """See `Fit.area`."""
    level, (low, high) = check_level(level), range_in_x(view, start, end)
    estimate, lower, upper = area_limits(view.inference, low, high, level)
    ends = view.axis.values(np.array([low, high]))
    return Area(
        name="area from {} to {}".format(*spell(ends)),
        estimate=estimate,
        lower=lower,
        upper=upper,
        level=level,
        draws=np.empty(0),
        remark="x counts in days" * (view.axis.origin is not None),
        start=ends[0],
        end=ends[1],
        view=view,
    )


def peak(
    view: View, start: Place, end: Place, level: float, dip: bool, draws: int | None, rng: Seed
) -> Peak:
    """See `Fit.peak`."""
    level, (low, high) = check_level(level), range_in_x(view, start, end)
    x = view.axis.numbers(view.x)
    inside = np.flatnonzero((x >= low) & (x <= high))
    if inside.size < 3:
        raise ValueError(f"a peak needs a range that holds 3 or more points, not {inside.size}")
    posterior, shown = view.reported
    found = extreme(
        posterior, shown, inside, dip, level, lambda m: _measured_draws(view, m, level, draws, rng)
    )
    best, first, last = found.best, found.first, found.last
    ends = view.axis.values(np.array([low, high]))
    name = "{} {{}} in {} to {}".format("dip" if dip else "peak", *spell(ends))
    height = Interval(
        name=name.format("height"),
        estimate=float(view.mean[best]),
        lower=found.lower,
        upper=found.upper,
        level=level,
        draws=found.heights,
    )
    position = Interval(
        name=name.format("position"),
        estimate=view.x[best],
        lower=view.x[first],
        upper=view.x[last],
        level=level,
        draws=view.x[found.places],
        remark="it may lie at the range's end" * bool(first == inside[0] or last == inside[-1]),
    )
    return Peak(height, position, ends[0], ends[1], view)


def _measured_draws(
    view: View, measure: Callable[[Array], Array], level: float, draws: int | None, rng: Seed
) -> Array:
    """Apply `measure` to batches of posterior curves, and join the results."""
    points = max(view.x.size, view.inference.posterior_x.size)
    draws = draws_for_interval(points, level, draws)
    generator, results = np.random.default_rng(rng), []
    with progress(draws, "draws") as bar:
        for count in batch_sizes(draws, points):
            results.append(measure(view.sample(count, generator)))
            bar.update(count)
    return np.concatenate(results)

"""Intervals for single numbers that describe a curve."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes

from wavecred.axis import spell
from wavecred.bands.critical.values import check_level
from wavecred.bands.features.area import area_limits
from wavecred.bands.features.draws import MOST_DRAWS, central, draws_for_interval
from wavecred.bands.features.extreme import USUAL_DRAWS, Extreme, extreme
from wavecred.bayes.posterior import batch_sizes
from wavecred.plots.look import Look
from wavecred.progress import progress
from wavecred.questions.arguments import Place, range_in_x
from wavecred.questions.bands import simultaneous_band
from wavecred.results.base import Result
from wavecred.results.interval import Interval, joined_table
from wavecred.view import View
from wavecred.wavelets.arrays import Array, Seed
lazy from wavecred.plots.quantities import plot_quantities


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Area(Interval):
    """An `Interval` for the area under the curve from `start` to `end`."""

    start: Any
    end: Any
    view: View

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the fit with the area shaded, and return the axes."""
        return plot_quantities(simultaneous_band(self.view, self.level), [self], [], ax, **look)


@dataclass(frozen=True, eq=False, repr=False)
class Peak(Result):
    """An `Interval` each for the `height` and the `position` of an extreme in `start` to `end`."""

    height: Interval
    position: Interval
    start: Any
    end: Any
    view: View

    def table(self) -> dict[str, NDArray[Any]]:
        """Return one row: height and position, each also as NAME_lower and NAME_upper."""
        return joined_table(height=self.height, position=self.position)

    def plot(self, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
        """Draw the fit with the two intervals as a cross, and return the axes."""
        band = simultaneous_band(self.view, self.height.level)
        return plot_quantities(band, [], [self], ax, **look)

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
    found = np.array(area_limits(view.inference, low, high, level))
    if view.scale.is_bounded:
        found = view.scale.clip(found / (high - low)) * (high - low)
    estimate, lower, upper = found.tolist()
    ends = view.axis.values(np.array([low, high]))
    return Area(
        name="area from {} to {}".format(*spell(ends)),
        estimate=estimate,
        lower=lower,
        upper=upper,
        level=level,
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
    draws = USUAL_DRAWS if draws is None else draws
    if not isinstance(draws, Integral) or not USUAL_DRAWS <= draws <= MOST_DRAWS:
        limits = f"from {USUAL_DRAWS} to {MOST_DRAWS:,}"
        raise ValueError(f"draws must be a whole number {limits}, not {draws!r}")
    inference = view.fitted.inference
    x = np.union1d(inference.samples.x, inference.posterior_x)
    inside, sign = points_within(x, low, high), -1 if dip else 1
    generator = np.random.default_rng(rng)
    found = extreme(inference.at(x)[0], x, inside, sign, level, int(draws), generator)
    ends = view.axis.values(np.array([low, high]))
    name = "{} {{}} in {} to {}".format("dip" if dip else "peak", *spell(ends))
    sizes = view.scale.back(np.array(found.size))
    height = Interval.of(name.format("height"), sizes, level, draws=view.scale.back(found.sizes))
    position = extreme_position(view, name.format("position"), found, x[inside], level)
    return Peak(height, position, ends[0], ends[1], view)


def points_within(x: Array, low: float, high: float) -> slice:
    """Return the samples in a range, which must be enough to have a top between them."""
    start, stop = int(x.searchsorted(low)), int(x.searchsorted(high, "right"))
    if stop - start < 3:
        raise ValueError(f"the range must hold 3 or more points, not {stop - start}")
    return slice(start, stop)


def extreme_position(view: View, name: str, found: Extreme, x: Array, level: float) -> Interval:
    """Return the position of an extreme among the samples `x`, in the user's terms."""
    at_end = found.position[1] <= x[0] or found.position[2] >= x[-1]
    return Interval.of(
        name,
        view.axis.values(np.array(found.position)),
        level,
        draws=view.axis.values(found.positions),
        remark="it may lie at the range's end" * bool(at_end),
    )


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

"""Intervals for single numbers that describe a curve."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wavecred.bands.critical.values import check_level
from wavecred.bands.features.area import area_interval, unseen_variance
from wavecred.bayes.posterior import batch_sizes
from wavecred.progress import progress
from wavecred.questions.arguments import Place, range_in_x
from wavecred.results.summary import spell
from wavecred.wavelets.arrays import Array, Seed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wavecred.fitting import Fit

_USUAL_DRAWS, _MOST_DRAWS = 2000, 10_000_000
_USUAL_VALUES = 5_000_000  # in all draws together
_DRAWS_OUTSIDE = 10  # by default, at least


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Interval:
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
    fit: "Fit"

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the fit with the area shaded, and return the axes."""
        from wavecred.plots.quantities import plot_quantities

        return plot_quantities(self.fit, [self], ax)


@dataclass(frozen=True, eq=False, repr=False)
class Peak:
    """An `Interval` each for the `height` and the `position` of an extreme in `start` to `end`."""

    height: Interval
    position: Interval
    start: Any
    end: Any
    fit: "Fit"

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the fit with the two intervals as a cross, and return the axes."""
        from wavecred.plots.quantities import plot_quantities

        return plot_quantities(self.fit, [self], ax)

    def __repr__(self) -> str:
        return f"{self.height}\n{self.position}"


def interval(
    fit: "Fit", function: Callable[[Array], Any], level: float, draws: int | None, rng: Seed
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

    at_estimate = measure(fit.mean[None].copy())[0]
    values = _measured_draws(fit, measure, level, draws, rng)
    lower, upper = _central(values, level)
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


def area(fit: "Fit", start: Place, end: Place, level: float) -> Area:
    """See `Fit.area`."""
    level, (low, high) = check_level(level), range_in_x(fit, start, end)
    unseen = unseen_variance(fit.model, fit.model_x, low, high)
    readings = [fit.data.without_outliers()]
    if fit.spans_outliers and fit.data.outliers.size:
        readings.append(replace(fit.data, outliers=fit.data.outliers[:0]).without_outliers())
    found = np.array([area_interval(data, low, high, unseen, level) for data in readings])
    ends = fit.to_x(np.array([low, high]))
    return Area(
        name="area from {} to {}".format(*spell(ends)),
        estimate=float(found[0, 0]),
        lower=float(found.min()),
        upper=float(found.max()),
        level=level,
        draws=np.empty(0),
        remark="x counts in days" * (fit.axis.origin is not None),
        start=ends[0],
        end=ends[1],
        fit=fit,
    )


def peak(
    fit: "Fit", start: Place, end: Place, level: float, dip: bool, draws: int | None, rng: Seed
) -> Peak:
    """See `Fit.peak`."""
    level, (low, high) = check_level(level), range_in_x(fit, start, end)
    x, sign = fit.axis.numbers(fit.x), -1 if dip else 1
    inside = np.flatnonzero((x >= low) & (x <= high))
    if inside.size < 3:
        raise ValueError(f"a peak needs a range that holds 3 or more points, not {inside.size}")
    best = int(inside[np.argmax(sign * fit.mean[inside])])
    beats_best = np.zeros(inside.size)

    def measure(curves: Array) -> Array:
        lead = sign * (curves[:, inside] - curves[:, [best]])
        beats_best[:] += (lead >= 0).sum(axis=0)
        top = inside[lead.argmax(axis=1)]
        return np.column_stack([top, curves[np.arange(top.size), top], curves[:, best]])

    tops, heights, at_best = _measured_draws(fit, measure, level, draws, rng).T
    # Draws peak where they are least certain, so also take every point that may be as high as the
    # best. The true peak lies between samples, up to a step further.
    places = np.append(_central(tops, level), inside[beats_best >= (1 - level) * tops.size])
    first = max(int(places.min()) - 1, inside[0])
    last = min(int(np.ceil(places.max())) + 1, inside[-1])
    # Draws are rougher than the curve, so their maxima are too high. A draw's value at any one
    # point is at most its maximum, and is free of that bias: it sets the inner limit.
    limits = [*_central(heights, level), *_central(at_best, level)]
    # The prior blunts a sharp peak, so the outer limit reaches a band over its possible places.
    band = fit.pointwise(level ** (1 / (last + 1 - first)))
    limits.append(band.lower[first : last + 1].min() if dip else band.upper[first : last + 1].max())
    ends = fit.to_x(np.array([low, high]))
    name = "{} {{}} in {} to {}".format("dip" if dip else "peak", *spell(ends))
    height = Interval(
        name=name.format("height"),
        estimate=float(fit.mean[best]),
        lower=float(min(limits)),
        upper=float(max(limits)),
        level=level,
        draws=heights,
    )
    position = Interval(
        name=name.format("position"),
        estimate=fit.x[best],
        lower=fit.x[first],
        upper=fit.x[last],
        level=level,
        draws=fit.x[tops.astype(int)],
        remark="it may lie at the range's end" * bool(first == inside[0] or last == inside[-1]),
    )
    return Peak(height, position, ends[0], ends[1], fit)


def _measured_draws(
    fit: "Fit", measure: Callable[[Array], Array], level: float, draws: int | None, rng: Seed
) -> Array:
    """Apply `measure` to batches of posterior curves, and join the results."""
    points = max(fit.x.size, fit.model_x.size)
    fewest = round(2 / (1 - level))
    if draws is None:
        usual = min(_USUAL_DRAWS, _USUAL_VALUES // points)
        draws = min(max(usual, round(_DRAWS_OUTSIDE / (1 - level))), _MOST_DRAWS)
    if not isinstance(draws, Integral) or not fewest <= draws <= _MOST_DRAWS:
        raise ValueError(
            f"a level of {level} needs a whole number of draws of at least {fewest:,}, "
            f"and the limit is {_MOST_DRAWS:,}; got {draws!r}"
        )
    generator, results = np.random.default_rng(rng), []
    with progress(draws, "draws") as bar:
        for count in batch_sizes(draws, points):
            results.append(measure(fit.sample(count, generator)))
            bar.update(count)
    return np.concatenate(results)


def _central(values: Array, level: float) -> tuple[float, float]:
    # These plotting positions hold a share `level` of the law on average, however few the draws.
    lower, upper = np.quantile(values, [(1 - level) / 2, (1 + level) / 2], method="weibull")
    return float(lower), float(upper)

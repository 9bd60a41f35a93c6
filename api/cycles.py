"""The options `period=` and `season=`: the views of a folded curve, a trend and a cycle."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.axis import Axis
from wavecred.bayes.cycles.circle import Infer, Sigma, infer_on_circle
from wavecred.bayes.cycles.opening import turns_to_open, unrolled
from wavecred.bayes.cycles.phases import Folding, rise_about
from wavecred.bayes.cycles.seasons import infer_seasons
from wavecred.bayes.inference import Inference
from wavecred.bayes.scale import Scale
from wavecred.curve import Curve
from wavecred.questions.arguments import Place
from wavecred.view import View
from wavecred.wavelets.arrays import Array

_FIRST_DAY = np.datetime64("2001-01-01")  # starts a year and a week


def folded_view(
    infer: Infer, curve: Curve, scale: Scale, rows: tuple[Array, Array, Sigma], period: float
) -> View:
    """Return the view of a curve that repeats, from its `rows` on the scale of the fit."""
    folding = _folding(curve, rows[0], period)
    view = _on_phases(infer_on_circle(infer, folding, *rows)[0], curve, scale, folding)
    return replace(view, notes=(("period", _length(curve, folding)),))


def seasonal_view(
    infer: Infer,
    infer_cycle: Infer,
    curve: Curve,
    scale: Scale,
    rows: tuple[Array, Array, Sigma],
    period: float,
) -> View:
    """Return the view of a whole series, whose `parts` are those of its trend and its cycle."""
    folding = _folding(curve, rows[0], period)
    seasons = infer_seasons(infer, infer_cycle, folding, *rows)
    unbounded, name = Scale(scale.log), curve.y_name
    adjusted = _with_values(curve, unbounded, seasons.without_cycle, f"trend of {name}")
    cycle_name = f"cycle of {name}" + ", as a factor" * scale.log
    detrended = _with_values(curve, unbounded, seasons.without_trend, cycle_name)
    note = _length(curve, folding)
    if np.ptp(seasons.gain):
        low, high = seasons.gain.min(), seasons.gain.max()
        note += f"; the cycle's size drifts, between {low:.2f} and {high:.2f} times its mean"
    notes = (("season", note + "; its timing drifts" * seasons.timing_drifts),)
    trend = replace(View.of(seasons.trend, adjusted, scale), notes=notes)
    cycle = replace(_on_phases(seasons.cycle, detrended, unbounded, folding), notes=notes)
    return replace(View.of(seasons.whole, curve, scale), notes=notes, parts=(trend, cycle))


def opened(
    view: View, start: Place, end: Place, lowest: bool | None, *, slope: bool = False
) -> View:
    """Return a folded view with its seam away from the extreme that is sought in all of it.

    `lowest` says which extreme, of the curve or its `slope`; None is the more pronounced. Any
    other view is returned as it is.
    """
    if view.period is None or start is not None or end is not None:
        return view
    circle, axis, period = view.fitted.inference, view.axis, view.period
    x, score = circle.posterior_x, circle.posterior.mean
    if slope:
        score = rise_about(x, score, period, period / 48)
    score = score - (0 if slope else np.median(score))
    lowest = bool(-score.min() > score.max()) if lowest is None else lowest
    cut, stays = turns_to_open(x, -score if lowest else score, period)
    if cut == 0:
        return view

    def moved(phases: NDArray[Any]) -> NDArray[Any]:
        turns = stays - (axis.numbers(phases) >= cut)
        return np.asarray(phases + axis.values(period * turns))

    known = np.unique(view.curve.x)
    where, first = np.unique(axis.numbers(moved(known)), return_index=True)
    line = unrolled(circle, Folding(period, where, axis.numbers(known)[first]))
    return View.of(line, replace(view.curve, x=moved(view.curve.x)), view.scale, axis)


def _phase_axis(curve: Curve) -> Axis:
    return Axis(np.timedelta64(0, "us") if curve.x.dtype.kind in "mM" else None)


def _folding(curve: Curve, x: Array, period: float) -> Folding:
    zero = {"M": _FIRST_DAY, "m": np.timedelta64(0, "D")}.get(curve.x.dtype.kind, 0.0)
    folding = Folding.of(x, period, float(Axis.of(curve.x).numbers(np.array([zero]))[0]))
    axis = _phase_axis(curve)
    # The user's durations must turn back into exactly the floats that were fitted.
    return replace(folding, phases=axis.numbers(axis.values(folding.phases)))


def _on_phases(inference: Inference, curve: Curve, scale: Scale, folding: Folding) -> View:
    axis = _phase_axis(curve)
    phases = axis.values(folding.at(Axis.of(curve.x).numbers(curve.x)))
    name = (
        f"{curve.x_name} mod {folding.period:.8g}" if axis.origin is None else "time in the period"
    )
    view = View.of(inference, replace(curve, x=phases, x_name=name), scale, axis)
    return replace(view, x=axis.values(np.unique(folding.phases)), period=folding.period)


def _with_values(curve: Curve, scale: Scale, values: Array, name: str) -> Curve:
    y = curve.y.copy()
    y[~np.isnan(y)] = scale.back(values)
    error = curve.error * y / curve.y if scale.log and curve.error is not None else curve.error
    return replace(curve, y=y, error=error, y_name=name)


def _length(curve: Curve, folding: Folding) -> str:
    days = " days" * (curve.x.dtype.kind in "mM")
    return f"{folding.period:.8g}{days}, which the data span {folding.periods:,.1f} times"

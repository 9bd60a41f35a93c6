"""Plots of areas, extremes, crossings and other quantities."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes

from wavecred.plots import style
from wavecred.plots.band import plot_band
from wavecred.plots.drawn import Band, Interval, Peak, Stretch
from wavecred.plots.look import Look
from wavecred.plots.overlay import layers
from wavecred.plots.thinning import extremes
from wavecred.wavelets.arrays import Array


def plot_interval(interval: Interval, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
    """Draw a quantity's estimate and limits, over a histogram of any draws."""
    ax = style.axes_with(ax, look)
    colour, (estimate, lower, upper) = style.colour(ax, look), _places(ax, interval)
    if drawn := interval.draws.size > 0:
        ax.hist(style.positions(ax, interval.draws), bins="sqrt", color=style.GREY, alpha=0.6)
    else:
        ax.set_yticks([])
        ax.margins(x=0.5)
    label = f"{100 * interval.level:g}% interval"
    ax.axvspan(lower, upper, facecolor=style.shade(colour), zorder=0, label=label)
    ax.axvline(estimate, color=colour, label=style.shown(look.get("label") or "estimate"))
    style.label_axes(ax, interval.name, "posterior draws" * drawn)
    style.legend_above(ax)
    return ax


def plot_quantities(
    band: Band,
    areas: Sequence[Stretch],
    peaks: Sequence[Peak],
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Axes:
    """Draw the band, with each area shaded and each peak's two intervals as a cross."""
    ax = plot_band(band, ax, **look)
    x, view = style.positions(ax, band.x), ax.get_ylim()
    kept = x[extremes(x, band.estimate)]
    for area in areas:
        start, end = style.positions(ax, np.array([area.start, area.end]))
        outline = np.concatenate([[start], kept[(kept > start) & (kept < end)], [end]])
        shade = ax.fill_between(outline, np.interp(outline, x, band.estimate), zorder=0)
        shade.set(facecolor=(layers(ax)[-1].line.get_color(), 0.15), label="area")
    if areas:
        ax.set_ylim(view)  # zero may be far below the data
    for position, size in ((peak.position, peak.height) for peak in peaks):
        (at, left, right), height = _places(ax, position), size.estimate
        across = [at, left, right, np.nan, at, at]
        _mark(ax, across, [height] * 3 + [np.nan, size.lower, size.upper], "size and position")
    style.legend_above(ax)
    return ax


def plot_crossings(
    band: Band,
    crossings: Sequence[tuple[float, Interval]],
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Axes:
    """Draw the band, a line at each value, and on it the interval for its crossing."""
    ax = plot_band(band, ax, **look)
    for value, crossing in crossings:
        if band.lower.min() <= value <= band.upper.max():
            ax.axhline(value, color=style.GREY, linestyle="--", linewidth=0.8)
        if crossing:
            _mark(ax, _places(ax, crossing).tolist(), [value] * 3, "crossing")
    style.legend_above(ax)
    return ax


def _mark(ax: Axes, x: list[float], y: list[float], label: str) -> None:
    """Draw intervals, with a dot at the first point in case they are too short to see."""
    ax.plot(x, y, "o-", color=style.RED, ms=3.5, markevery=[0], lw=1.5, zorder=5, label=label)


def _places(ax: Axes, interval: Interval) -> Array:
    return style.positions(ax, np.array([interval.estimate, interval.lower, interval.upper]))

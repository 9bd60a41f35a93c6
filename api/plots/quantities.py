"""Plots of areas, peaks and other quantities."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from wavecred.plots import style
from wavecred.plots.band import extremes, plot_band
from wavecred.plots.drawn import Band, Interval, Peak, Stretch


def plot_interval(interval: Interval, ax: Axes | None = None) -> Axes:
    """Draw a histogram of a quantity's draws, with its estimate and limits."""
    ax = style.axes_or_new(ax)
    estimate, lower, upper = _places(ax, interval)
    ax.hist(style.positions(ax, interval.draws), bins=40, color=style.GREY, alpha=0.7)
    label = f"{100 * interval.level:g}% interval"
    ax.axvspan(lower, upper, facecolor=(style.SKY, 0.4), zorder=0, label=label)
    ax.axvline(estimate, color=style.BLUE, label="estimate")
    style.label_axes(ax, interval.name, "posterior draws")
    style.legend_above(ax)
    return ax


def plot_quantities(
    band: Band, areas: Sequence[Stretch], peaks: Sequence[Peak], ax: Axes | None = None
) -> Axes:
    """Draw the band, with each area shaded and each peak's two intervals as a cross."""
    ax = plot_band(band, ax)
    x, view = style.positions(ax, band.x), ax.get_ylim()
    kept = x[extremes(x, band.estimate)]
    for area in areas:
        start, end = style.positions(ax, np.array([area.start, area.end]))
        outline = np.concatenate([[start], kept[(kept > start) & (kept < end)], [end]])
        shade = ax.fill_between(outline, np.interp(outline, x, band.estimate), zorder=0)
        shade.set(facecolor=(style.GREEN, 0.25), label="area" if area is areas[0] else None)
    ax.set_ylim(view)  # zero may be far below the data
    for peak in peaks:
        (at, left, right), (height, low, high) = (
            _places(ax, peak.position),
            _places(ax, peak.height),
        )
        ax.plot(
            [at, left, right, np.nan, at, at],
            [height, height, height, np.nan, low, high],
            marker="o",  # a cross can be too small to see
            markersize=3.5,
            markevery=[0],
            color=style.RED,
            linewidth=1.5,
            zorder=5,
            label="height and position" if peak is peaks[0] else None,
        )
    style.legend_above(ax)
    return ax


def _places(ax: Axes, interval: Interval) -> list[float]:
    values = np.array([interval.estimate, interval.lower, interval.upper])
    return [float(value) for value in style.positions(ax, values)]

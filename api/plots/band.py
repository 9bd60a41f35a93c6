"""The plot of a band with its data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from wavecred.curve import Curve
from wavecred.plots import style
from wavecred.plots.drawn import Band
from wavecred.wavelets.arrays import Array, Indices

_STRIPS = 2000  # more than a printed figure has pixel columns
_MOST_VERTICES = 4 * _STRIPS


def plot_band(band: Band, ax: Axes | None = None) -> Axes:
    """Draw the data, the estimate and the band, with outliers marked.

    A long curve is thinned to the resolution of print, in a way that never narrows the band
    or loses a spike.

    Parameters
    ----------
    band : Band
    ax : matplotlib Axes, optional
        Where to draw. By default, a new pyplot figure.

    Returns
    -------
    matplotlib Axes
    """
    ax = style.axes_or_new(ax)
    _draw(ax, band)
    style.legend_above(ax)
    return ax


def _draw(ax: Axes, band: Band) -> None:
    x = style.positions(ax, band.x)
    if band.curve is not None:
        _draw_data(ax, band.curve, np.asarray(band.outliers, dtype=int))
    kept = extremes(x, band.estimate)
    ax.plot(x[kept], band.estimate[kept], color=style.BLUE, lw=1.0, zorder=3, label="estimate")
    ax.fill_between(
        *envelope(x, band.lower, band.upper),
        facecolor=(style.SKY, 0.5),
        edgecolor=(style.SKY, 0.7),
        linewidth=0.3,
        zorder=2,
        label=f"{100 * band.level:g}% {band.kind}",
    )
    ax.margins(x=0.01)
    style.label_axes(ax, band.x_name, band.y_name)


def plot_panels(bands: Mapping[str, Band]) -> Figure:
    """Return a figure with one panel for each named band, under one legend."""
    if len(bands) == 1:
        return _figure_of_one(next(iter(bands.values())))
    columns = 1 + (len(bands) > 3) + (len(bands) > 8)
    rows = -(-len(bands) // columns)
    figure = style.new_figure((max(style.SIZE[0], 4.0 * columns), 0.4 + 2.2 * rows))
    entries: dict[str, Any] = {}
    for place, (name, band) in enumerate(bands.items(), 1):
        ax = figure.add_subplot(rows, columns, place)
        _draw(ax, band)
        if name != band.y_name:
            title = name if len(name) < 45 else f"...{name[-42:]}"
            ax.set_title(title, fontsize="medium", parse_math=False)
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    placement: dict[str, Any] = {"loc": "outside upper center", "ncols": 4, "frameon": False}
    figure.legend(entries.values(), entries, **placement)
    return figure


def _figure_of_one(band: Band) -> Figure:
    """Add a magnified panel when a wild stretch, such as a spectrum's end, flattens the rest."""
    width = band.upper - band.lower
    quiet = width <= 5 * np.median(width)
    low, high = band.lower[quiet].min(), band.upper[quiet].max()
    flattened = bool(0 < 8 * (high - low) < band.upper.max() - band.lower.min())
    figure = style.new_figure((style.SIZE[0], 5.4) if flattened else style.SIZE)
    whole = plot_band(band, figure.add_subplot(1 + flattened, 1, 1))
    if flattened:
        detail = figure.add_subplot(2, 1, 2, sharex=whole)
        _draw(detail, band)
        detail.set_ylim(low - 0.1 * (high - low), high + 0.1 * (high - low))
        detail.set_title("The same, magnified", loc="left", fontsize="small")
        whole.set_xlabel("")
    return figure


def envelope(x: Array, lower: Array, upper: Array) -> tuple[Array, Array, Array]:
    """Return a band with few vertices that contains the given one. `x` is sorted."""
    if x.size <= _MOST_VERTICES:
        return x, lower, upper
    starts = _strip_starts(x)
    ends = np.append(starts[1:], x.size) - 1
    return (
        np.column_stack([x[starts], x[ends]]).ravel(),
        np.minimum.reduceat(lower, starts).repeat(2),
        np.maximum.reduceat(upper, starts).repeat(2),
    )


def extremes(x: Array, y: Array) -> Indices:
    """Return the indices of each strip's first, lowest, highest and last point. `x` is sorted."""
    if x.size <= _MOST_VERTICES:
        return np.arange(x.size)
    starts = _strip_starts(x)
    kept = [
        start + np.array([0, strip.argmin(), strip.argmax(), strip.size - 1])
        for start, strip in zip(starts, np.split(y, starts[1:]), strict=True)
    ]
    return np.unique(kept)


def _strip_starts(x: Array) -> Indices:
    return np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], _STRIPS, endpoint=False)))


def _draw_data(ax: Axes, curve: Curve, outliers: Indices) -> None:
    x, y = style.positions(ax, curve.x), curve.y
    ordinary = np.isfinite(y)
    ordinary[outliers] = False
    size = float(np.clip(14 / y.size**0.3, 1.0, 3.5))
    ax.plot(
        *_visible(x[ordinary], y[ordinary]),
        "o",
        color=style.GREY if y.size <= _MOST_VERTICES else "0.7",  # a dense cloud looks darker
        alpha=0.7,
        markersize=size,
        markeredgewidth=0,
        zorder=1,
        label="data",
        rasterized=y.size > _MOST_VERTICES,
    )
    if curve.error is not None and y.size <= _STRIPS:
        # They explain far points, but the longest must not set the scale.
        ends = np.column_stack([x, y - curve.error, x, y + curve.error]).reshape(-1, 2, 2)
        bars = LineCollection(list(ends), color=style.GREY, alpha=0.25, linewidth=0.4, zorder=0.5)
        ax.add_collection(bars, autolim=False)
    if outliers.size:
        ax.plot(
            *_visible(x[outliers], y[outliers]),
            "x",
            color=style.RED,
            markersize=4,
            zorder=4,
            label="possible outlier",
            rasterized=outliers.size > _MOST_VERTICES,
        )


def _visible(x: Array, y: Array) -> tuple[Array, Array]:
    """Keep one point in each cell of a grid finer than the markers."""
    if x.size <= _MOST_VERTICES:
        return x, y
    column, row = (
        ((v - v.min()) / (np.ptp(v) or 1.0) * (cells - 1)).astype(int)
        for v, cells in ((x, 800), (y, 400))
    )
    kept = np.unique(column * 400 + row, return_index=True)[1]
    return x[kept], y[kept]

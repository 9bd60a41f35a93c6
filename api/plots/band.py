"""The plot of a band with its data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wavecred.curve import Curve
from wavecred.plots import style
from wavecred.plots.drawn import Band
from wavecred.plots.look import Look
from wavecred.plots.overlay import Layer, add_layer, layers
from wavecred.wavelets.arrays import Array, Indices

_STRIPS = 2000  # more than a printed figure has pixel columns
_MOST_VERTICES = 4 * _STRIPS
_MOST_REPLICATES = 200
_THIN = 0.025  # of the axes' height: about five times the estimate's line
_TALL = 5.4  # inches, for a figure of two panels


def plot_band(band: Band, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
    """Draw the data, the estimate and the band, with outliers marked.

    A long curve is thinned to the resolution of print, in a way that never narrows the band
    or loses a spike.

    Parameters
    ----------
    band : Band
    ax : matplotlib Axes, optional
        Where to draw, over any bands that are there. By default, a new pyplot figure.
    **look
        See `Look`.

    Returns
    -------
    matplotlib Axes
    """
    return _plot(band, style.axes_with(ax, look), look, own_figure=ax is None)


def plot_panels(bands: Mapping[str, Band], **look: Unpack[Look]) -> Figure:
    """Return a figure with one panel for each named band, under one legend."""
    if len(bands) == 1:
        figure = style.new_figure()
        ax = style.axes_with(figure.add_subplot(), look)
        _plot(next(iter(bands.values())), ax, look, own_figure=True)
        return figure
    columns = 1 + (len(bands) > 3) + (len(bands) > 8)
    rows = -(-len(bands) // columns)
    figure = style.new_figure((max(style.SIZE[0], 4.0 * columns), 0.4 + 2.2 * rows))
    entries: dict[str, Any] = {}
    for place, (name, band) in enumerate(bands.items(), 1):
        ax = style.axes_with(figure.add_subplot(rows, columns, place), look)
        _draw(ax, band, look)
        if name != band.y_name:
            title = name if len(name) < 45 else f"...{name[-42:]}"
            ax.set_title(title, fontsize="medium", parse_math=False)
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    placement: dict[str, Any] = {"loc": "outside upper center", "ncols": 4, "frameon": False}
    figure.legend(entries.values(), entries, **placement)
    return figure


def _plot(band: Band, ax: Axes, look: Look, *, own_figure: bool) -> Axes:
    """Draw the band, and under it a second panel if one is asked for, or needed to see it."""
    look = look | {"color": style.colour(ax, look)}
    below: _Panel | None = vars(ax).get("_wavecred_panel") if layers(ax) else None
    _draw(ax, band, look)
    automatic = own_figure and look.get("residuals") is None
    if below is None:
        limits = _quiet_limits(band) if automatic and ax.get_yscale() == "linear" else None
        if look.get("residuals") or limits or (automatic and _is_thin(band, ax)):
            below = vars(ax)["_wavecred_panel"] = _Panel(_split(ax, own_figure), limits)
    if below is not None:
        below.draw(band, look, ax)
    style.legend_above(ax)
    return ax


@dataclass(frozen=True)
class _Panel:
    """The axes under a band's: magnified to `limits`, or without them, of the residuals."""

    ax: Axes
    limits: tuple[float, float] | None

    def draw(self, band: Band, look: Look, above: Axes) -> None:
        above.set_xlabel("")
        if self.limits:
            _draw(self.ax, band, look)
            self.ax.set_ylim(self.limits)
            self.ax.set_title("The same, magnified", loc="left", fontsize="small")
            return
        relative = above.get_yscale() == "log" and bool((band.estimate > 0).all())
        _draw(
            self.ax, band, look, _Baseline(style.positions(above, band.x), band.estimate, relative)
        )
        style.label_axes(self.ax, band.x_name, "relative residual" if relative else "residual")


@dataclass(frozen=True)
class _Baseline:
    """A curve that is taken off all that is drawn."""

    x: Array
    y: Array
    relative: bool

    def off(self, x: Array, y: Array) -> Array:
        base = np.interp(x, self.x, self.y, left=np.nan, right=np.nan)
        return y / base - 1 if self.relative else y - base


def _off(baseline: _Baseline | None, x: Array, y: Array) -> Array:
    return y if baseline is None else baseline.off(x, y)


def _split(ax: Axes, own_figure: bool) -> Axes:
    """Give the lower part of the room that `ax` has to new axes, and return those."""
    place = ax.get_subplotspec()
    if place is None:
        raise ValueError("a panel of residuals needs axes in a grid, as plt.subplots makes them")
    if own_figure and isinstance(ax.figure, Figure):
        ax.figure.set_figheight(_TALL)
        grid: Any = ax.figure.add_gridspec(2, 1, height_ratios=(3, 2))
    else:
        grid = place.subgridspec(2, 1, height_ratios=(3, 2))
    ax.set_subplotspec(grid[0])
    ax.tick_params(axis="x", which="both", labelbottom=False)
    ax.xaxis.get_offset_text().set_visible(False)
    return ax.figure.add_subplot(grid[1], sharex=ax)


def _is_thin(band: Band, ax: Axes) -> bool:
    scale = ax.yaxis.get_transform().transform
    height = np.ptp(scale(np.array(ax.get_ylim())))
    thin = np.median(scale(band.upper) - scale(band.lower)) < _THIN * height
    return bool(thin and band.curve is not None)


def _quiet_limits(band: Band) -> tuple[float, float] | None:
    """Return limits for y if a wild stretch, such as a spectrum's end, flattens the rest."""
    width = band.upper - band.lower
    quiet = width <= 5 * np.median(width)
    low, high = band.lower[quiet].min(), band.upper[quiet].max()
    if not 0 < 8 * (high - low) < band.upper.max() - band.lower.min():
        return None
    return low - 0.1 * (high - low), high + 0.1 * (high - low)


def _draw(ax: Axes, band: Band, look: Look, baseline: _Baseline | None = None) -> None:
    x, log = style.positions(ax, band.x), ax.get_xscale() == "log"
    colour, curve, earlier = style.colour(ax, look), band.curve, layers(ax)
    leftwards = style.reads_leftwards(band.x_name, band.x if curve is None else curve.x)
    if leftwards and look.get("reverse_x") is None and not earlier:
        ax.xaxis.set_inverted(True)
    dots = None
    if curve is not None and not any(layer.curve is curve for layer in earlier):
        if curve.replicates is None:
            dots = _draw_data(ax, curve, np.asarray(band.outliers, dtype=int), baseline)
        else:
            dots = _draw_replicates(ax, curve.x, curve.replicates, baseline)
    estimate, lower, upper = (_off(baseline, x, y) for y in (band.estimate, band.lower, band.upper))
    kept = extremes(x, estimate, log)
    (line,) = ax.plot(x[kept], estimate[kept], color=colour, lw=1.0, zorder=3)
    shade, alpha = style.shade(colour)
    fill = ax.fill_between(
        *envelope(x, lower, upper, log),
        facecolor=(shade, alpha),
        edgecolor=(shade, alpha + 0.2),
        linewidth=0.3,
        zorder=2,
    )
    kind = f"{100 * band.level:g}% {band.kind}"
    add_layer(ax, Layer(line, fill, dots, curve, look.get("label"), band.y_name, kind))
    ax.margins(x=0.01)
    y_names = dict.fromkeys(layer.y_name for layer in layers(ax))
    style.label_axes(ax, band.x_name, ", ".join(y_names))


def envelope(x: Array, lower: Array, upper: Array, log: bool = False) -> tuple[Array, Array, Array]:
    """Return a band with few vertices that contains the given one. `x` is sorted."""
    if x.size <= _MOST_VERTICES:
        return x, lower, upper
    starts = _strip_starts(x, log)
    ends = np.append(starts[1:], x.size) - 1
    return (
        np.column_stack([x[starts], x[ends]]).ravel(),
        np.minimum.reduceat(lower, starts).repeat(2),
        np.maximum.reduceat(upper, starts).repeat(2),
    )


def extremes(x: Array, y: Array, log: bool = False) -> Indices:
    """Return the indices of each strip's first, lowest, highest and last point. `x` is sorted."""
    if x.size <= _MOST_VERTICES:
        return np.arange(x.size)
    starts = _strip_starts(x, log)
    kept = [
        start + np.array([0, strip.argmin(), strip.argmax(), strip.size - 1])
        for start, strip in zip(starts, np.split(y, starts[1:]), strict=True)
    ]
    return np.unique(kept)


def _strip_starts(x: Array, log: bool) -> Indices:
    if log and x[-1] > 0:
        edges = np.append(x[0], np.geomspace(x[x > 0][0], x[-1], _STRIPS, endpoint=False))
    else:
        edges = np.linspace(x[0], x[-1], _STRIPS, endpoint=False)
    return np.unique(np.searchsorted(x, edges))


def _draw_replicates(ax: Axes, where: Any, rows: Array, baseline: _Baseline | None) -> Line2D:
    """Draw the single curves faintly, as one broken line."""
    x, log = style.positions(ax, where), ax.get_xscale() == "log"
    order = np.argsort(x, kind="stable")
    shown = rows[:: -(-len(rows) // _MOST_REPLICATES)]
    pieces = []
    for row in shown:
        y = _off(baseline, x, row)
        seen = order[np.isfinite(y[order])]
        kept = seen[extremes(x[seen], y[seen], log)]
        pieces += [np.array([x[kept], y[kept]]), np.full((2, 1), np.nan)]
    points = np.hstack(pieces)
    count = len(rows) if len(shown) == len(rows) else f"{len(shown)} of {len(rows)}"
    return ax.plot(
        *points,
        color=style.GREY,
        alpha=0.35,
        linewidth=0.4,
        zorder=1,
        label=f"{count} replicates",
        rasterized=points.shape[1] > _MOST_VERTICES,
    )[0]


def _draw_data(ax: Axes, curve: Curve, outliers: Indices, baseline: _Baseline | None) -> Line2D:
    x = style.positions(ax, curve.x)
    y = _off(baseline, x, curve.y)
    ordinary = np.isfinite(y)
    outliers = outliers[ordinary[outliers]]
    ordinary[outliers] = False
    (dots,) = ax.plot(
        *_visible(ax, x[ordinary], y[ordinary]),
        "o",
        color=style.GREY if y.size <= _MOST_VERTICES else "0.7",  # a dense cloud looks darker
        alpha=0.7,
        markersize=float(np.clip(14 / y.size**0.3, 1.0, 3.5)),
        markeredgewidth=0,
        zorder=1,
        label="data",
        rasterized=y.size > _MOST_VERTICES,
    )
    if curve.error is not None and y.size <= _STRIPS:
        # They explain far points, but the longest must not set the scale.
        low, high = (_off(baseline, x, curve.y + sign * curve.error) for sign in (-1, 1))
        ends = np.column_stack([x, low, x, high]).reshape(-1, 2, 2)
        bars = LineCollection(list(ends), color=style.GREY, alpha=0.25, linewidth=0.4, zorder=0.5)
        ax.add_collection(bars, autolim=False)
    if outliers.size:
        ax.plot(
            *_visible(ax, x[outliers], y[outliers]),
            "x",
            color=style.RED,
            markersize=4,
            zorder=4,
            label="possible outlier",
            rasterized=outliers.size > _MOST_VERTICES,
        )
    return dots


def _visible(ax: Axes, x: Array, y: Array) -> tuple[Array, Array]:
    """Keep one point in each cell of a grid finer than the markers."""
    if x.size <= _MOST_VERTICES:
        return x, y
    column, row = _cells(x, ax.get_xscale(), 800), _cells(y, ax.get_yscale(), 400)
    kept = np.unique(column * 400 + row, return_index=True)[1]
    return x[kept], y[kept]


def _cells(values: Array, scale: str, count: int) -> Indices:
    if scale == "log" and values.max() > 0:
        values = np.log(np.maximum(values, values[values > 0].min()))
    return ((values - values.min()) / (np.ptp(values) or 1.0) * (count - 1)).astype(int)

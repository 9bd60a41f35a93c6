"""The plot of a band with its data."""

import re
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

from wavecred.plots import style
from wavecred.plots.data import Baseline, draw_data, draw_replicates, less
from wavecred.plots.drawn import Band
from wavecred.plots.look import Look
from wavecred.plots.overlay import Layer, add_layer, layers
from wavecred.plots.panels import add_panel, quiet_limits, wants_residuals
from wavecred.plots.thinning import envelope, extremes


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
    own_figure, ax = ax is None, style.axes_with(ax, look)
    look = look | {"color": style.colour(ax, look)}
    panel: Axes | None = vars(ax).get("_wavecred_residuals") if layers(ax) else None
    if layers(ax):
        ax.autoscale(axis="y")  # an earlier plot's limits must not cut this curve off
    _draw(ax, band, look)
    if panel is None and wants_residuals(band, ax, look, by_default=own_figure):
        panel = vars(ax)["_wavecred_residuals"] = add_panel(ax, own_figure=own_figure)
    if panel is not None:
        _draw_residuals(panel, band, look, relative=ax.get_yscale() == "log")
    style.legend_above(ax)
    return ax


def plot_panels(bands: Mapping[str, Band], **look: Unpack[Look]) -> Figure:
    """Return a figure with one panel for each named band, under one legend."""
    if len(bands) == 1:
        return _figure_of_one(next(iter(bands.values())), look)
    columns = 1 + (len(bands) > 3) + (len(bands) > 8)
    return _grid([(name, band, look) for name, band in bands.items()], columns)


def plot_seasons(series: Mapping[str, tuple[Band, Band, Band]], **look: Unpack[Look]) -> Figure:
    """Return a figure with three panels for each named series: the whole, its trend, its cycle."""
    panels = []
    for name, (whole, trend, cycle) in series.items():
        title = name if len(series) > 1 else ""
        panels += [(title, whole, look), ("", trend, look), ("", cycle, Look())]
    return _grid(panels, 3 if len(series) > 1 else 1)


def _grid(panels: list[tuple[str, Band, Look]], columns: int) -> Figure:
    rows = -(-len(panels) // columns)
    figure = style.new_figure((max(style.SIZE[0], 4.0 * columns), 0.4 + 2.2 * rows))
    entries: dict[str, Any] = {}
    for place, (name, band, look) in enumerate(panels, 1):
        ax = style.axes_with(figure.add_subplot(rows, columns, place), look)
        _draw(ax, band, look)
        ticks = ax.xaxis.get_major_locator()
        if columns > 1 and isinstance(ticks, AutoLocator):  # or years would run together
            ticks.set_params(nbins=5, steps=[1, 2, 5, 10])
        if name != band.y_name:
            title = name if len(name) < 45 else f"...{name[-42:]}"
            ax.set_title(title, fontsize="medium", parse_math=False)
        handles, labels = ax.get_legend_handles_labels()
        # Groups differ in size, and the legend serves them all.
        labels = [re.sub(r"^\d+ replicates$", "replicates", label) for label in labels]
        entries.update(zip(labels, handles, strict=True))
    placement: dict[str, Any] = {"loc": "outside upper center", "ncols": 4, "frameon": False}
    figure.legend(entries.values(), entries, **placement)
    return figure


def _figure_of_one(band: Band, look: Look) -> Figure:
    """Add a magnified panel when a wild stretch, such as a spectrum's end, flattens the rest."""
    figure = style.new_figure()
    whole = detail = plot_band(band, figure.add_subplot(), **look | {"residuals": False})
    limits = None if look.get("logy") else quiet_limits(band.lower, band.upper)
    if limits:
        detail = add_panel(whole, own_figure=True, below=True)
        _draw(detail, band, look)
        detail.set_ylim(limits)
        detail.set_title("The same, magnified", loc="left", fontsize="small")
    if wants_residuals(band, detail, look, by_default=True):
        panel = add_panel(whole, own_figure=True)
        _draw_residuals(panel, band, look, relative=whole.get_yscale() == "log")
    for ax in figure.axes:
        ax.label_outer()
    return figure


def _draw_residuals(ax: Axes, band: Band, look: Look, *, relative: bool) -> None:
    x, relative = style.positions(ax, band.x), relative and bool((band.estimate > 0).all())
    baseline = Baseline(x, band.estimate, relative)
    _draw(ax, band, look, baseline)
    style.label_axes(ax, "", "relative residual" if relative else "residual")
    ax.tick_params(axis="x", which="both", labelbottom=False)
    ax.xaxis.get_offset_text().set_visible(False)
    if limits := quiet_limits(baseline.off(x, band.lower), baseline.off(x, band.upper)):
        ax.set_ylim(limits)


def _draw(ax: Axes, band: Band, look: Look, baseline: Baseline | None = None) -> None:
    x, log = style.positions(ax, band.x), ax.get_xscale() == "log"
    colour, curve, earlier = style.colour(ax, look), band.curve, layers(ax)
    leftwards = style.reads_leftwards(band.x_name, band.x if curve is None else curve.x)
    if leftwards and look.get("reverse_x") is None and not earlier:
        ax.xaxis.set_inverted(True)
    dots = None
    if curve is not None and not any(layer.curve is curve for layer in earlier):
        if curve.replicates is None:
            dots = draw_data(ax, curve, np.asarray(band.outliers, dtype=int), baseline)
        else:
            dots = draw_replicates(ax, curve.x, curve.replicates, baseline)
    estimate, lower, upper = (less(baseline, x, y) for y in (band.estimate, band.lower, band.upper))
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

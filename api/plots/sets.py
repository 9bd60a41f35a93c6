"""Plots of balls: their non-zero coefficients, and the clouds of draws that they keep."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wavecred.plots import style
from wavecred.plots.band import envelope, extremes
from wavecred.plots.drawn_sets import Ball, Comparison
from wavecred.wavelets.arrays import Array

_TITLES = {"l2": "ℓ2 ball", "ellipsoid": "ellipsoid", "multiscale": "multiscale ball"}
_PANELS_SIZE = (9.0, 5.6)
_MANY = 2000  # marks or vertices; more are drawn as pixels, to keep vector files small


def plot_coefficients(ball: Ball, x_name: str, ax: Axes | None) -> Axes:
    """Mark the coefficients whose limits exclude zero, larger the further they are from it."""
    ax = style.axes_or_new(ax)
    x = style.positions(ax, ball.positions)
    lower, upper = ball.limits
    strength = np.abs(lower + upper) / (upper - lower)
    # The scaling functions of a curve all span the whole range, so their marks are stacked.
    rows, scaling = ball.levels.astype(float), np.flatnonzero(ball.levels == 0)
    rows[scaling] = 0.35 * (scaling - scaling.mean())
    ax.hlines(np.unique(ball.levels), x.min(), x.max(), color="0.9", lw=0.8, zorder=0)
    for shown, marker, colour, label in (
        (lower > 0, "^", style.RED, "positive"),
        (upper < 0, "v", style.BLUE, "negative"),
    ):
        ax.scatter(
            x[shown],
            rows[shown],
            s=np.minimum(14 + 18 * np.log2(strength[shown]), 90),
            marker=marker,
            color=colour,
            linewidths=0,
            label=f"{label}, at {100 * ball.level:g}%",
            rasterized=shown.sum() > _MANY,
        )
    ax.set_ylim(ball.levels[-1] + 0.5, -0.8)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    style.label_axes(ax, x_name, "level (coarse to fine)")
    style.legend_above(ax)
    return ax


def plot_comparison(
    comparison: Comparison, ax: Axes | None, only: str | None, truth: Array | None
) -> Any:
    """Draw one set's cloud, all the outlines on one Axes, or a panel for each set."""
    if only is None and ax is None:
        import matplotlib.pyplot as plt

        return _panels(comparison, plt.figure(figsize=_PANELS_SIZE, layout="constrained"), truth)
    ax = style.axes_or_new(ax)
    if only is None:
        _outlines(comparison, ax, truth)
    else:
        _cloud(comparison, comparison.names.index(only), ax, truth)
    return ax


def comparison_figure(comparison: Comparison) -> Figure:
    """Return a figure with a panel for each set, for saving to a file."""
    figure = style.new_figure(_PANELS_SIZE)
    _panels(comparison, figure, None)
    return figure


def _panels(comparison: Comparison, figure: Figure, truth: Array | None) -> Any:
    axes = figure.subplots(2, 2, sharex=True, sharey=True)
    for index, ax in enumerate(axes.flat):
        _cloud(comparison, index, ax, truth)
        ax.label_outer()
    entries = axes[1, 1].get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=4, frameon=False)
    return axes


def _cloud(comparison: Comparison, index: int, ax: Axes, truth: Array | None) -> None:
    name, band = comparison.names[index], comparison.band
    x, zero = _mean_and_truth(comparison, ax, truth)
    lower, upper = comparison.cloud_lower[index] - zero, comparison.cloud_upper[index] - zero
    ax.fill_between(*envelope(x, lower, upper), color="0.8", lw=0, label="draws kept")
    for draw in comparison.examples[comparison.examples_kept[index]]:
        _line(ax, x, draw - zero, color="0.55", lw=0.3, rasterized=x.size > _MANY)
    if name == "band":
        edges, lower, upper = envelope(x, band.lower - zero, band.upper - zero)
        ax.plot(edges, lower, color=style.BLUE, lw=0.7, label="band")
        ax.plot(edges, upper, color=style.BLUE, lw=0.7)
    share = f"keeps {comparison.mass[index]:.1%} of {comparison.draws:,} draws"
    ax.set_title(f"{_TITLES.get(name, name)}: {share}", fontsize="medium")


def _outlines(comparison: Comparison, ax: Axes, truth: Array | None) -> None:
    x, zero = _mean_and_truth(comparison, ax, truth)
    colours = (style.GREY, style.GREEN, style.SKY, style.BLUE)
    lowers, uppers = comparison.cloud_lower - zero, comparison.cloud_upper - zero
    for name, colour, *cloud in zip(comparison.names, colours, lowers, uppers, strict=True):
        label = _TITLES.get(name, name)
        ax.fill_between(*envelope(x, *cloud), fc="none", ec=colour, lw=0.7, label=label)
    style.legend_above(ax, columns=6)


def _mean_and_truth(comparison: Comparison, ax: Axes, truth: Array | None) -> tuple[Array, Array]:
    """Draw them, and return the positions and the curve to subtract from whatever else is drawn."""
    band = comparison.band
    x = style.positions(ax, band.x)
    # Clouds too thin to see beside the curve's range are drawn around the mean.
    thin = truth is None and np.mean(band.upper - band.lower) < 0.08 * np.ptp(band.estimate)
    zero = band.estimate if thin else np.zeros(x.size)
    _line(ax, x, band.estimate - zero, color="red", lw=1.1, zorder=3, label="posterior mean")
    if truth is not None:
        _line(ax, x, truth, color="black", lw=1.1, zorder=4, label="truth")
    ax.margins(x=0.01)
    style.label_axes(ax, band.x_name, f"{band.y_name} − posterior mean" if thin else band.y_name)
    return x, zero


def _line(ax: Axes, x: Array, y: Array, **look: Any) -> None:
    kept = extremes(x, y)
    ax.plot(x[kept], y[kept], **look)

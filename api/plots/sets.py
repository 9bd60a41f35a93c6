"""Plots of balls: their non-zero coefficients, and the clouds of draws that they keep."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
lazy import matplotlib.pyplot as plt

from wavecred.plots import style
from wavecred.plots.drawn_sets import Ball
from wavecred.plots.look import Look
from wavecred.plots.thinning import envelope, extremes
from wavecred.wavelets.arrays import Array, Mask

_PANELS_SIZE = (9.0, 5.6)
_MANY = 2000  # marks or vertices; more are drawn as pixels, to keep vector files small


@dataclass(frozen=True, eq=False)
class Clouds:
    """The draws that some sets keep, as `tally` gives them, and the curves on top."""

    names: tuple[str, ...]
    x: NDArray[Any]
    mean: Array
    x_name: str
    y_name: str
    kept: Mapping[str, Any]
    band: tuple[Array, Array] | None = None
    truth: Array | None = None
    candidate: Array | None = None
    holds_candidate: Mask | None = None


def plot_coefficients(ball: Ball, x_name: str, ax: Axes | None, look: Look) -> Axes:
    """Mark the coefficients whose limits exclude zero, larger the further they are from it."""
    ax = style.axes_with(ax, look)
    x = style.positions(ax, ball.positions)
    lower, upper = ball.limits
    strength = np.abs(lower + upper) / (upper - lower)
    # The scaling functions of a curve all span the whole range, so their marks are stacked.
    rows, scaling = ball.levels.astype(float), np.flatnonzero(ball.levels == 0)
    rows[scaling] = 0.35 * (scaling - scaling.mean())
    ax.hlines(np.unique(ball.levels), x.min(), x.max(), color="0.9", lw=0.8, zorder=0)
    of = f"{style.shown(look['label'])}: " if look.get("label") else ""
    for shown, marker, colour, label in (
        (lower > 0, "^", style.RED, "positive"),
        (upper < 0, "v", style.BLUE, "negative"),
    ):
        ax.scatter(
            x[shown],
            rows[shown],
            s=np.minimum(14 + 18 * np.log2(strength[shown]), 90),
            marker=marker,
            color=look.get("color") or colour,
            linewidths=0,
            label=f"{of}{label}, at {100 * ball.level:g}%",
            rasterized=shown.sum() > _MANY,
        )
    ax.set_ylim(ball.levels[-1] + 0.5, -0.8)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    style.label_axes(ax, x_name, "level (0 is coarse)")
    style.legend_above(ax)
    return ax


def plot_cloud(clouds: Clouds, index: int, ax: Axes | None, look: Look) -> Axes:
    """Draw one set's cloud."""
    own_figure = ax is None
    ax = style.axes_with(ax, look)
    _cloud(clouds, index, ax, look)
    if own_figure:
        _legend(ax, "outside lower center")
    return ax


def plot_clouds(clouds: Clouds, ax: Axes | None, look: Look) -> Any:
    """Draw all the outlines on one Axes, or else a panel for each set."""
    if ax is None:
        return _panels(clouds, plt.figure(figsize=_PANELS_SIZE, layout="constrained"), look)
    ax = style.axes_with(ax, look)
    x, zero = _curves(clouds, ax, look)
    colours = (style.GREY, style.GREEN, style.SKY, style.BLUE)
    lowers, uppers = clouds.kept["cloud_lower"] - zero, clouds.kept["cloud_upper"] - zero
    for name, colour, *cloud in zip(clouds.names, colours, lowers, uppers, strict=True):
        ax.fill_between(*_envelope(ax, x, *cloud), fc="none", ec=colour, lw=0.7, label=_title(name))
    style.legend_above(ax, columns=6)
    return ax


def clouds_figure(clouds: Clouds, look: Look) -> Figure:
    """Return a figure with a panel for each set, for saving to a file."""
    figure = style.new_figure(_PANELS_SIZE)
    _panels(clouds, figure, look)
    return figure


def _panels(clouds: Clouds, figure: Figure, look: Look) -> Any:
    axes = figure.subplots(2, 2, sharex=True, sharey=True)
    for index, ax in enumerate(axes.flat):
        _cloud(clouds, index, style.axes_with(ax, look), look)
        ax.label_outer()
    _legend(axes[1, 1], "outside upper center")
    return axes


def _legend(ax: Axes, place: Any) -> None:
    """Give the figure the axes' legend, clear of their title."""
    legend = ax.figure.legend(*ax.get_legend_handles_labels(), loc=place, ncols=5, frameon=False)
    for text in legend.get_texts():
        text.set(parse_math=False, usetex=False)


def _cloud(clouds: Clouds, index: int, ax: Axes, look: Look) -> None:
    name, kept = clouds.names[index], clouds.kept
    x, zero = _curves(clouds, ax, look)
    lower, upper = kept["cloud_lower"][index] - zero, kept["cloud_upper"][index] - zero
    shade = "0.8" if look.get("color") is None else (look["color"], 0.25)
    ax.fill_between(*_envelope(ax, x, lower, upper), facecolor=shade, lw=0, label="draws kept")
    for draw in kept["examples"][kept["examples_kept"][index]]:
        _line(ax, x, draw - zero, color="0.55", lw=0.3, rasterized=x.size > _MANY)
    if name == "band" and clouds.band is not None:
        edges, lower, upper = _envelope(ax, x, clouds.band[0] - zero, clouds.band[1] - zero)
        ax.plot(edges, lower, color=style.BLUE, lw=0.7, label="band")
        ax.plot(edges, upper, color=style.BLUE, lw=0.7)
    title = f"{_title(name)}: keeps {kept['overlap'][index, index]:.1%} of {kept['draws']:,} draws"
    if clouds.holds_candidate is not None:
        title += "\ncandidate " + ("inside" if clouds.holds_candidate[index] else "outside")
    ax.set_title(title, fontsize="medium")


def _curves(clouds: Clouds, ax: Axes, look: Look) -> tuple[Array, Array]:
    """Draw the mean and any other curves; return x, and what to subtract from all that is drawn."""
    x = style.positions(ax, clouds.x)
    if look.get("reverse_x") is None and style.reads_leftwards(clouds.x_name, clouds.x):
        ax.xaxis.set_inverted(True)
    # Clouds too thin to see beside the curve's range are drawn around the mean.
    around_mean = look.get("residuals")
    if around_mean is None:
        width = np.mean(clouds.kept["cloud_upper"][-1] - clouds.kept["cloud_lower"][-1])
        thin = bool(width < 0.08 * np.ptp(clouds.mean))
        around_mean = thin and clouds.truth is None and not look.get("logy")
    zero = clouds.mean if around_mean else np.zeros(x.size)
    colour, label = look.get("color") or "red", style.shown(look.get("label") or "posterior mean")
    _line(ax, x, clouds.mean - zero, color=colour, lw=1.1, zorder=3, label=label)
    for curve, name, dashes in (
        (clouds.truth, "truth", "-"),
        (clouds.candidate, "candidate", "--"),
    ):
        if curve is not None:
            _line(ax, x, curve - zero, color="black", ls=dashes, lw=1.1, zorder=4, label=name)
    ax.margins(x=0.01)
    style.label_axes(ax, clouds.x_name, clouds.y_name + " − posterior mean" * around_mean)
    return x, zero


def _title(name: str) -> str:
    return {"l2": "ℓ2 ball"}.get(name, name.replace("multiscale", "multiscale ball"))


def _envelope(ax: Axes, x: Array, lower: Array, upper: Array) -> tuple[Array, Array, Array]:
    return envelope(x, lower, upper, ax.get_xscale() == "log")


def _line(ax: Axes, x: Array, y: Array, **look: Any) -> None:
    kept = extremes(x, y, ax.get_xscale() == "log")
    ax.plot(x[kept], y[kept], **look)

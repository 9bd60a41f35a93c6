"""Plots against the index of a sequence."""

import numpy as np
from matplotlib.axes import Axes

from wavecred.plots import style
from wavecred.plots.drawn_sets import Condition, HonestBall
from wavecred.plots.look import Look
from wavecred.plots.thinning import extremes


def plot_condition(condition: Condition, ax: Axes | None, look: Look) -> Axes:
    """Draw each block's constant. An empty block's, zero or infinite, is marked on the edge."""
    ax = style.axes_with(ax, look)
    colour, label = style.colour(ax, look), look.get("label")
    kept = extremes(np.log(condition.N), condition.constants)
    N, constants = condition.N[kept], condition.constants[kept]
    shown = (constants > 0) & (constants < np.inf)
    ax.axhline(condition.required, color=style.GREY, ls="--", label="required")
    name, marker = style.shown(label or condition.name.lower()), "o" if N.size < 30 else ""
    ax.loglog(N, np.where(shown, constants, np.nan), marker=marker, ms=3, color=colour, label=name)
    if not shown.all():
        edge = np.where(constants[~shown] > 0, 0.98, 0.02)
        on_edge = ax.get_xaxis_transform()
        ax.scatter(N[~shown], edge, s=6, color=style.RED, transform=on_edge, label="empty block")
        ax.set_xlim(N[0] / 1.2, N[-1] * 1.2)
    ax.margins(y=0.1)
    style.label_axes(ax, "N", f"best {condition.symbol} of the block")
    style.legend_above(ax)
    return ax


def plot_honest_ball(ball: HonestBall, ax: Axes | None, look: Look) -> Axes:
    """Draw the sizes of the centre's coefficients, the radius, and how far the loss was tested."""
    ax = style.axes_with(ax, look)
    colour, label = style.colour(ax, look), look.get("label")
    kept, of = np.flatnonzero(ball.centre), f"{style.shown(label)}: " if label else ""
    ax.loglog(kept + 1, np.abs(ball.centre[kept]), ".", color=colour, label=f"{of}centre")
    ax.axhline(ball.radius, color=colour, label=f"{of}radius")
    ax.axvline(ball.tested, color=style.GREY, ls="--", label="last coordinate tested")
    style.label_axes(ax, "k", "size of the coefficient")
    style.legend_above(ax)
    return ax

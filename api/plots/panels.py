"""A further panel beside a band's: when one is needed, and where it goes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wavecred.plots.drawn import Band
from wavecred.plots.look import Look
from wavecred.wavelets.arrays import Array

_THIN = 0.035  # of the axes' height: about eight times the estimate's line
_PANEL_HEIGHT = 1.5  # inches


def add_panel(ax: Axes, *, own_figure: bool, below: bool = False) -> Axes:
    """Return new axes that share the x of `ax`: in a taller figure, or else in its own room."""
    figure, place = ax.figure, ax.get_subplotspec()
    if place is None:
        raise ValueError("a panel of residuals needs axes in a grid, as plt.subplots makes them")
    stack = list(figure.axes) if own_figure else [ax]
    heights = [2 if below else 1] + [2] * len(stack)
    grid: Any
    if own_figure and isinstance(figure, Figure):
        figure.set_figheight(figure.get_figheight() + _PANEL_HEIGHT)
        grid = figure.add_gridspec(len(heights), 1, height_ratios=heights)
    else:
        grid = place.subgridspec(len(heights), 1, height_ratios=heights)
    for row, each in enumerate(stack, not below):
        each.set_subplotspec(grid[row])
    panel: Axes = figure.add_subplot(grid[-1 if below else 0], sharex=ax)
    figure.sca(ax)  # for pyplot's next call
    return panel


def wants_residuals(band: Band, ax: Axes, look: Look, *, by_default: bool) -> bool:
    if look.get("residuals") is not None or not by_default or band.curve is None:
        return bool(look.get("residuals"))
    scale = ax.yaxis.get_transform().transform
    height = np.ptp(scale(np.array(ax.get_ylim())))
    return bool(np.median(scale(band.upper) - scale(band.lower)) < _THIN * height)


def quiet_limits(lower: Array, upper: Array) -> tuple[float, float] | None:
    """Return limits for y that leave out a wild stretch, if it flattens the rest."""
    width = upper - lower
    quiet = width <= 5 * np.median(width)
    low, high = float(lower[quiet].min()), float(upper[quiet].max())
    if not 0 < 8 * (high - low) < upper.max() - lower.min():
        return None
    return low - 0.1 * (high - low), high + 0.1 * (high - low)

"""The plot of a fit's noise: its size along x, and its correlation."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from wavecred.plots import style
from wavecred.plots.look import Look
from wavecred.plots.thinning import extremes
from wavecred.wavelets.arrays import Array

_MOST_DOTS = 4000
_FEWEST_LAGS = 10
_SHARE = 0.68  # of the room, for the size along x


def plot_noise(
    x: NDArray[Any],
    sd: Array,
    residuals: Array,
    correlation: Array,
    names: tuple[str, str],
    ax: Axes | None,
    look: Look,
) -> Axes:
    """Draw the size on `ax`, and the correlation on a panel that takes part of its room."""
    ax = style.axes_with(ax, look)
    colour, beside = style.colour(ax, look), _panel_beside(ax)
    where, dots = style.positions(ax, x), slice(None, None, 1 + x.size // _MOST_DOTS)
    faint: dict[str, Any] = {"color": style.GREY, "alpha": 0.5, "markeredgewidth": 0}
    sizes = np.abs(residuals[dots])
    ax.plot(where[dots], sizes, "o", markersize=2.5, label="size of a residual", **faint)
    kept = extremes(where, sd)
    ax.plot(where[kept], sd[kept], color=colour, label=style.shown(look.get("label") or "noise"))
    least, most = float(sd.min()), float(sd.max())
    if "logy" not in look and most > 30 * least:
        ax.set_yscale("log")
    if ax.get_yscale() == "log":
        ax.set_ylim(least / 10, 5 * most)
    else:
        ax.set_ylim(0, max(1.1 * most, min(1.05 * float(sizes.max()), 4 * most)))
    style.label_axes(ax, names[0], f"sd of {names[1]}")
    style.legend_above(ax)

    lags = max(2 * int(np.flatnonzero(np.abs(correlation) > 0.05)[-1]), _FEWEST_LAGS)
    lags = min(lags, x.size // 2) + 1
    power = np.abs(np.fft.rfft(residuals / sd, 2 * x.size)) ** 2
    found = np.fft.irfft(power)[:lags]
    beside.axhline(0, color=style.GREY, linewidth=0.5)
    beside.plot(found / (found[0] or 1), "o", markersize=3, **faint)
    beside.plot(np.pad(correlation, (0, lags))[:lags], color=colour)
    beside.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    style.label_axes(beside, "lag, in points", "correlation")
    return ax


def _panel_beside(ax: Axes) -> Axes:
    if "_wavecred_beside" not in vars(ax):
        if (cell := ax.get_subplotspec()) is None:
            panel = ax.inset_axes((_SHARE, _SHARE, 1 - _SHARE, 1 - _SHARE))
        else:
            grid = cell.subgridspec(1, 2, width_ratios=(_SHARE, 1 - _SHARE))
            ax.set_subplotspec(grid[0])
            panel = ax.figure.add_subplot(grid[1])
        vars(ax)["_wavecred_beside"] = panel
    beside: Axes = vars(ax)["_wavecred_beside"]
    return beside

"""The plot of a peak table."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from wavecred.plots import style
from wavecred.plots.band import plot_band
from wavecred.plots.drawn import Band
from wavecred.plots.look import Look
from wavecred.plots.overlay import layers
from wavecred.wavelets.arrays import Array

_MOST_LABELS = 12
_LABEL_POINTS = 7
_ROOM_PER_LETTER = 0.028  # of the axes' height


def plot_peaks(
    band: Band,
    table: Mapping[str, NDArray[Any]],
    baselines: tuple[NDArray[Any], Array],
    labels: Sequence[str],
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Axes:
    """Draw the fit, each line's baseline and top, and the positions of the largest.

    `baselines` holds the x and the y of their two ends, a row for each line.
    """
    plain: Look = {"residuals": False}
    ax = plot_band(band, ax, **plain | look)
    if not labels:
        return ax
    ends, base = style.positions(ax, baselines[0]), baselines[1]
    x, heights = style.positions(ax, table["position"]), table["height"]
    tops = heights + base[:, 0] + np.diff(base)[:, 0] * (x - ends[:, 0]) / np.diff(ends)[:, 0]
    broken = (np.column_stack([pairs, np.full(x.size, np.nan)]).ravel() for pairs in (ends, base))
    ax.plot(*broken, color=style.GREY, linewidth=0.7, zorder=4, label="baseline")
    narrow, up = table["narrow"], heights > 0
    size = float(np.clip(12 / x.size**0.3, 2.0, 4.0))
    for rows, marker, colour, name in (
        (up & ~narrow, "v", "black", "peak"),
        (~up & ~narrow, "^", "black", "dip"),
        (narrow, "x", style.RED, "possible glitch"),
    ):
        if rows.any():
            ax.plot(x[rows], tops[rows], marker, color=colour, ms=size, zorder=5, label=name)
    _label_largest(ax, x, tops, heights, labels)
    style.legend_above(ax, columns=6)
    return ax


def _label_largest(ax: Axes, x: Array, tops: Array, heights: Array, labels: Sequence[str]) -> None:
    """Label lines from the largest down, passing over any whose label would touch another."""
    ax.autoscale_view()
    points = ax.transData.transform(np.column_stack([x, tops]))[:, 0] * 72 / ax.figure.dpi
    taken: list[float] = vars(ax).setdefault("_wavecred_labelled", [])
    rows: list[int] = []
    for row in np.argsort(-np.abs(heights))[: 2 * _MOST_LABELS]:
        if len(rows) < _MOST_LABELS and all(abs(points[row] - p) > _LABEL_POINTS for p in taken):
            taken.append(points[row])
            rows.append(row)
    for row in rows:
        up = heights[row] > 0
        ax.annotate(
            labels[row],
            (x[row], tops[row]),
            xytext=(0, 5 if up else -5),
            textcoords="offset points",
            rotation=90,
            ha="center",
            va="bottom" if up else "top",
            fontsize=_LABEL_POINTS,
            color=layers(ax)[-1].line.get_color() if len(layers(ax)) > 1 else "black",
            zorder=6,
        )
    room = _ROOM_PER_LETTER * max((len(labels[row]) for row in rows), default=0)
    below, above = room * (heights[rows] < 0).any(), room * (heights[rows] > 0).any()
    to_data = ax.transAxes + ax.transData.inverted()
    ax.set_ylim(*to_data.transform([(0, -below), (0, 1 + above)])[:, 1])

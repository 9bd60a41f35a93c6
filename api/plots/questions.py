"""Plots of features, and of departures from a reference."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes

from wavecred.plots import style
from wavecred.plots.band import plot_band
from wavecred.plots.drawn import Band, Departures, Finding
from wavecred.plots.look import Look
from wavecred.plots.overlay import layers
from wavecred.plots.thinning import extremes
from wavecred.wavelets.arrays import Array

_BAR_HEIGHTS = 0.05, 0.02  # in the axes' height
_ROOM_FOR_BARS = 0.07
_LIFT_PER_CURVE = 0.06
_MOST_VECTOR_MARKS = 2000


def plot_features(
    band: Band, found: Sequence[Finding], ax: Axes | None = None, **look: Unpack[Look]
) -> Axes:
    """Draw the fit, with bars under it for rises and falls, and marks on it for peaks and dips."""
    rises, falls, peaks, dips = (
        [f for f in found if f.kind == kind] for kind in ("rise", "fall", "peak", "dip")
    )
    ax = plot_band(band, ax, **look)
    bottom, top = ax.get_ylim()
    ax.set_ylim(bottom - 0.03 * (top - bottom), top + 0.03 * (top - bottom))
    x, lift = style.positions(ax, band.x), 0.04 * (top - bottom)
    for turns, marker, offset in ((peaks, "^", lift), (dips, "v", -lift)):
        if turns:
            start, end, position = _places(ax, turns)
            height = np.interp(position, x, band.estimate) + offset
            pen: dict[str, Any] = {"color": "black", "zorder": 5}
            pen["rasterized"] = len(turns) > _MOST_VECTOR_MARKS
            ax.plot(*_segments(start, end, height), linewidth=0.8, **pen)
            ax.plot(position, height, marker, ms=3.5, label=turns[0].kind, **pen)
    _draw_bars(ax, rises, falls)
    style.legend_above(ax)
    return ax


def plot_departures(departures: Departures, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
    """Draw the band and the reference, with bars under them where the band is above or below."""
    ax = plot_band(departures.band, ax, **look)
    known = ~np.isnan(departures.reference)
    x, reference = style.positions(ax, departures.band.x)[known], departures.reference[known]
    kept = extremes(x, reference)
    ax.plot(x[kept], reference[kept], "k--", lw=0.9, zorder=4, label=departures.reference_name)
    _draw_bars(
        ax, *([f for f in departures.found if f.kind == kind] for kind in ("above", "below"))
    )
    style.legend_above(ax)
    return ax


def _draw_bars(ax: Axes, ups: Sequence[Finding], downs: Sequence[Finding]) -> None:
    if not ups and not downs:
        return
    bottom, top = ax.get_ylim()
    lift = _LIFT_PER_CURVE * (len(layers(ax)) - 1)
    ax.set_ylim(bottom - _ROOM_FOR_BARS * (top - bottom), top)
    for found, colour, height in zip(
        (ups, downs), (style.GREEN, style.RED), _BAR_HEIGHTS, strict=True
    ):
        if found:
            start, end, _ = _places(ax, found)
            ax.plot(
                *_segments(start, end, np.full(start.size, height + lift)),
                color=colour,
                linewidth=4,
                solid_capstyle="butt",
                marker="|",  # keeps a stretch of one point visible
                markersize=4,
                markeredgewidth=0.6,
                transform=ax.get_xaxis_transform(),
                label=found[0].kind,
                rasterized=start.size > _MOST_VECTOR_MARKS,
            )


def _places(ax: Axes, found: Sequence[Finding]) -> Array:
    """Return the starts, the ends and the positions, as numbers to draw at."""
    return style.positions(ax, np.array([(f.start, f.end, f.position) for f in found])).T


def _segments(start: Array, end: Array, height: Array) -> tuple[Array, Array]:
    """Return horizontal segments as one broken line, which draws far faster than many lines."""
    return np.column_stack([start, end, start * np.nan]).ravel(), height.repeat(3)

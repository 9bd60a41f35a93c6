"""The data under a band: points with their error bars and outliers, or single replicates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from wavecred.curve import Curve
from wavecred.plots import style
from wavecred.plots.thinning import MOST_VERTICES, STRIPS, extremes, visible
from wavecred.wavelets.arrays import Array, Indices

_MOST_REPLICATES = 200


@dataclass(frozen=True)
class Baseline:
    """A curve that is taken off all that is drawn."""

    x: Array
    y: Array
    relative: bool

    def off(self, x: Array, y: Array) -> Array:
        base = np.interp(x, self.x, self.y, left=np.nan, right=np.nan)
        return y / base - 1 if self.relative else y - base


def less(baseline: Baseline | None, x: Array, y: Array) -> Array:
    return y if baseline is None else baseline.off(x, y)


def draw_replicates(ax: Axes, where: Any, rows: Array, baseline: Baseline | None) -> Line2D:
    """Draw the single curves faintly, as one broken line."""
    x, log = style.positions(ax, where), ax.get_xscale() == "log"
    order = np.argsort(x, kind="stable")
    shown = rows[:: -(-len(rows) // _MOST_REPLICATES)]
    pieces = []
    for row in shown:
        y = less(baseline, x, row)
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
        rasterized=points.shape[1] > MOST_VERTICES,
    )[0]


def draw_data(ax: Axes, curve: Curve, outliers: Indices, baseline: Baseline | None) -> Line2D:
    x = style.positions(ax, curve.x)
    y = less(baseline, x, curve.y)
    ordinary = np.isfinite(y)
    outliers = outliers[ordinary[outliers]]
    ordinary[outliers] = False
    (dots,) = ax.plot(
        *visible(ax, x[ordinary], y[ordinary]),
        "o",
        color=style.GREY if y.size <= MOST_VERTICES else "0.7",  # a dense cloud looks darker
        alpha=0.7,
        markersize=float(np.clip(14 / y.size**0.3, 1.0, 3.5)),
        markeredgewidth=0,
        zorder=1,
        label="data",
        rasterized=y.size > MOST_VERTICES,
    )
    if curve.error is not None and y.size <= STRIPS:
        # They explain far points, but the longest must not set the scale.
        low, high = (less(baseline, x, curve.y + sign * curve.error) for sign in (-1, 1))
        ends = np.column_stack([x, low, x, high]).reshape(-1, 2, 2)
        bars = LineCollection(list(ends), color=style.GREY, alpha=0.25, linewidth=0.4, zorder=0.5)
        ax.add_collection(bars, autolim=False)
    if outliers.size:
        ax.plot(
            *visible(ax, x[outliers], y[outliers]),
            "x",
            color=style.RED,
            markersize=4,
            zorder=4,
            label="possible outlier",
            rasterized=outliers.size > MOST_VERTICES,
        )
    return dots

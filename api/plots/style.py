"""What every figure shares: colours, labels, legends and saving."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from numpy.typing import NDArray

from wavecred.wavelets.arrays import Array

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072B2"
SKY = "#56B4E9"
RED = "#D55E00"
GREEN = "#009E73"
GREY = "#555555"
SIZE = (7.0, 3.8)  # inches: the text width of a two-column page


def new_figure(size: tuple[float, float] = SIZE) -> Figure:
    """Return a figure for saving to a file. It needs no display and leaves pyplot alone."""
    return Figure(figsize=size, layout="constrained")


def axes_or_new(ax: Axes | None) -> Axes:
    """Return `ax`, or the axes of a new pyplot figure, which ``plt.show()`` will display."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=SIZE, layout="constrained")[1]


def positions(ax: Axes, x: NDArray[Any]) -> Array:
    """Return x as the numbers to draw at, and make the axis a date axis if x holds dates."""
    if x.dtype.kind != "M":
        return np.asarray(x, dtype=float)
    ax.xaxis_date()
    locator = AutoDateLocator()  # type: ignore[no-untyped-call]
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    return np.asarray(date2num(x))  # type: ignore[no-untyped-call]


def label_axes(ax: Axes, x_name: str, y_name: str) -> None:
    """Label the axes with the names as typed: dollar signs start no mathematics."""
    ax.set_xlabel(x_name, parse_math=False, usetex=False)
    ax.set_ylabel(y_name, parse_math=False, usetex=False)
    ax.spines[["top", "right"]].set_visible(False)


def legend_above(ax: Axes, columns: int = 4) -> None:
    """Put the legend above the axes, where it hides no data."""
    legend = ax.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=columns,
        frameon=False,
        fontsize="small",
        borderaxespad=0.2,
        columnspacing=1.4,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


def save(figure: Figure, path: Path) -> None:
    """Save in the format of the path's suffix, with fonts that journals accept."""
    with mpl.rc_context({"pdf.fonttype": 42}):
        figure.savefig(path, dpi=200)

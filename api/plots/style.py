"""What every figure shares: colours, labels, legends and saving."""

import re
import textwrap
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like, to_hex
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from numpy.typing import NDArray
lazy import matplotlib.pyplot as plt

from wavecred.axis import time_unit
from wavecred.plots.look import Look
from wavecred.wavelets.arrays import Array

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072B2"
SKY = "#56B4E9"
RED = "#D55E00"
GREEN = "#009E73"
ORANGE = "#E69F00"
PURPLE = "#CC79A7"
GREY = "#555555"
CYCLE = BLUE, ORANGE, GREEN, PURPLE, "black", RED, SKY
SIZE = (7.0, 3.8)  # inches: the text width of a two-column page

_LETTERS_PER_INCH = 12.5  # at matplotlib's default size
_SHIFT = re.compile(r"chemical.?shift|(shift|δ|delta)\W+ppm", re.I)
_WAVENUMBER = re.compile(r"wave.?number|(?<!\w)(1/cm|cm\^?[-−⁻][1¹])", re.I)


def new_figure(size: tuple[float, float] = SIZE) -> Figure:
    """Return a figure for saving to a file. It needs no display and leaves pyplot alone."""
    return Figure(figsize=size, layout="constrained")


def axes_or_new(ax: Axes | None) -> Axes:
    """Return `ax`, or the axes of a new pyplot figure, which ``plt.show()`` will display."""
    if ax is not None:
        return ax
    return plt.subplots(figsize=SIZE, layout="constrained")[1]


def axes_with(ax: Axes | None, look: Look) -> Axes:
    """Return `axes_or_new`, with the scales and the direction that `look` asks for."""
    if unknown := look.keys() - Look.__annotations__.keys():
        known = ", ".join(Look.__annotations__)
        raise ValueError(f"a plot takes {known}, but not {', '.join(sorted(unknown))}")
    if look.get("color") is not None and not is_color_like(look["color"]):
        raise ValueError(f"color must be a matplotlib colour, not {look['color']!r}")
    ax = axes_or_new(ax)
    if look.get("logx"):
        ax.set_xscale("log")
    if look.get("logy"):
        ax.set_yscale("log")
    if look.get("reverse_x") is not None:
        ax.xaxis.set_inverted(bool(look["reverse_x"]))
    return ax


def colour(ax: Axes, look: Look) -> Any:
    """Return the colour that `look` asks for, or else the first that no line on `ax` has."""
    if look.get("color") is not None:
        return look["color"]
    used = [to_hex(line.get_color()) for line in ax.lines if line.get_linestyle() != "None"]
    return min(CYCLE, key=lambda candidate: used.count(to_hex(candidate)))


def shade(colour: Any) -> tuple[Any, float]:
    """Return the colour of the band around a line of this colour."""
    return (SKY, 0.5) if to_hex(colour) == to_hex(BLUE) else (colour, 0.3)


def reads_leftwards(x_name: str, x: NDArray[Any]) -> bool:
    """Say whether custom has this x fall from left to right, as in NMR and infrared spectra."""
    # A bare "ppm" may be a concentration, but those are not stored in falling order.
    shift = _SHIFT.search(x_name) or (x_name.strip().lower() == "ppm" and x[0] > x[-1])
    return bool(shift or (_WAVENUMBER.search(x_name) and "raman" not in x_name.lower()))


def positions(ax: Axes, x: NDArray[Any]) -> Array:
    """Return x as the numbers to draw at, and make the axis a date axis if x holds dates.

    Durations are drawn in one unit, which the first call on an axis chooses.
    """
    if x.dtype.kind == "m":
        if ax.xaxis.get_units() is None:  # type: ignore[no-untyped-call]
            ax.xaxis.set_units(time_unit(x))
        return np.asarray(x / ax.xaxis.get_units()[1])  # type: ignore[no-untyped-call]
    if x.dtype.kind != "M":
        return np.asarray(x, dtype=float)
    if ax.get_xscale() == "log":
        raise ValueError("dates cannot go on a logarithmic axis")
    ax.xaxis_date()
    locator = AutoDateLocator()  # type: ignore[no-untyped-call]
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    return np.asarray(date2num(x))  # type: ignore[no-untyped-call]


def label_axes(ax: Axes, x_name: str, y_name: str) -> None:
    """Label the axes with the names as typed: dollar signs start no mathematics."""
    unit = ax.xaxis.get_units()  # type: ignore[no-untyped-call]
    if x_name and isinstance(unit, tuple):
        x_name = f"{x_name} ({unit[0]})"
    across, up = _room(ax)
    ax.set_xlabel(_wrapped(x_name, across), parse_math=False, usetex=False)
    ax.set_ylabel(_wrapped(y_name, up), parse_math=False, usetex=False)
    ax.spines[["top", "right"]].set_visible(False)


def shown(label: object) -> str:
    """Return a user's name as a legend's label; matplotlib hides one that starts with "_"."""
    return re.sub("^_", " _", str(label))


def legend_above(ax: Axes, columns: int = 4) -> None:
    """Put the legend above the axes, where it hides no data. Each label stands once."""
    entries: dict[str, Any] = {}
    room = int(1.4 * _room(ax)[0])  # its letters are small
    for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
        entries.setdefault(label, handle)
    labels = [_wrapped(label, room - 8) for label in entries]
    while columns > 1 and _legend_width(labels, columns) > room:
        columns -= 1
    legend = ax.legend(
        entries.values(),
        labels,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=columns,
        frameon=False,
        fontsize="small",
        borderaxespad=0.2,
        columnspacing=1.4,
    )
    for text in legend.get_texts():
        text.set(parse_math=False, usetex=False)
    for line in legend.get_lines():
        line.set_markersize(max(line.get_markersize(), 3))  # a dense cloud's dots are tiny


def _legend_width(labels: list[str], columns: int) -> int:
    lengths = np.array([len(label) + 7 for label in labels], dtype=int)  # 7 for the handle
    return sum(column.max(initial=0) for column in np.array_split(lengths, columns))


def _room(ax: Axes) -> tuple[int, int]:
    """Return how many letters fit along the axes' width and height."""
    across, up = np.array(ax.bbox.size) / ax.figure.dpi * _LETTERS_PER_INCH
    return max(int(across), 20), max(int(up), 20)


def _wrapped(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def save(figure: Figure, path: Path) -> None:
    """Save in the format of the path's suffix, with fonts that journals accept."""
    with mpl.rc_context({"pdf.fonttype": 42}):
        figure.savefig(path, dpi=200)

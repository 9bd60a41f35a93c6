"""The plot of two curves in two colours, above their difference."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
lazy import matplotlib.pyplot as plt

from wavecred.plots import style
from wavecred.plots.band import plot_band
from wavecred.plots.drawn import Band
from wavecred.plots.look import Look

SIZE = (style.SIZE[0], 5.8)


def plot_groups(
    bands: Sequence[Band],
    names: Sequence[str],
    draw_difference: Callable[..., Axes],
    figure: Figure | None,
    look: Look,
) -> Axes:
    """Draw both panels, on a new pyplot figure by default, and return the lower one."""
    if figure is None:
        figure = plt.figure(figsize=SIZE, layout="constrained")
    top, bottom = figure.subplots(2, sharex=True)
    axis: Any = {key: value for key, value in look.items() if key in ("logx", "logy", "reverse_x")}
    bare: Any
    for bare, name in zip(bands, names, strict=True):
        # Two clouds of data would hide the bands.
        plot_band(replace(bare, curve=None), top, label=name, **axis)
    top.set_xlabel("")
    defaults = {"color": "black", "label": " - ".join(names), "residuals": False}
    return draw_difference(bottom, **defaults | look | {"logy": False})

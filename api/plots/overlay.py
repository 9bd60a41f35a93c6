"""Several curves on one Axes: a colour and a name for each, under one legend."""

from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from wavecred.curve import Curve
from wavecred.plots import style

_HIDDEN = "_nolegend_"


@dataclass(frozen=True)
class Layer:
    """The artists of one band, and the names that it may go by."""

    line: Line2D
    fill: Artist
    dots: Line2D | None
    curve: Curve | None
    label: str | None
    y_name: str
    kind: str


def layers(ax: Axes) -> list[Layer]:
    """Return the bands that stand on `ax`."""
    return [layer for layer in vars(ax).get("_wavecred_layers", ()) if layer.line in ax.lines]


def add_layer(ax: Axes, layer: Layer) -> None:
    """Note a band on `ax`, and name all of its bands so that the legend tells them apart."""
    drawn = vars(ax)["_wavecred_layers"] = [*layers(ax), layer]
    several_curves = len({id(each.curve or each) for each in drawn}) > 1
    names = [each.y_name for each in drawn]
    kinds = [each.kind for each in drawn]
    for place, each in enumerate(drawn):
        name = "estimate"
        if several_curves:
            name = each.y_name if names.count(each.y_name) == 1 else f"{each.y_name} {place + 1}"
        each.line.set_label(style.shown(each.label or name))
        each.fill.set_label(each.kind if each.kind not in kinds[place + 1 :] else _HIDDEN)
        if each.dots is not None and several_curves:
            each.dots.set(color=each.line.get_color(), alpha=0.45, label=_HIDDEN)

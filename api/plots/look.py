"""The keywords that every plot takes. Importing this module does not load matplotlib."""

from typing import Any, TypedDict


class Look(TypedDict, total=False):
    """How a result is drawn.

    Attributes
    ----------
    color : matplotlib colour
        By default blue, and the next colour for each further curve on the same axes.
    label : str
        The curve's name in the legend.
    logx, logy : bool
        A logarithmic axis.
    reverse_x : bool
        Let x fall from left to right. By default, for chemical shifts and wavenumbers.
    residuals : bool
        Add a panel of the data and the band, less the estimate. By default, if no axes are
        given and the band is too thin to see.
    """

    color: Any
    label: str | None
    logx: bool
    logy: bool
    reverse_x: bool | None
    residuals: bool | None

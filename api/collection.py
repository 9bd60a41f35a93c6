"""Many curves as users hold them: the rows of an array, the columns of a DataFrame, a dict."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.curve import Curve
from wavecred.inputs import columns, counts_rows, index_positions


def curves_of(curves: Any, x: Any = None) -> list[Any]:
    """Return one input of `fit` for each curve. `x` helps to tell a DataFrame's direction."""
    if is_frame(curves):
        frame = curves if runs_down(curves, x) else curves.T
        return [_column(frame, place) for place in range(frame.shape[1])]
    if isinstance(curves, Mapping):
        curves = curves.values()
    elif hasattr(curves, "get_columns"):  # polars
        curves = curves.get_columns()
    elif hasattr(curves, "__array__") and not (hasattr(curves, "dims") or np.ma.isMA(curves)):
        curves = np.asarray(curves)  # the rows of those two keep their coordinates and masks
    found = list(curves) if np.iterable(curves) else []
    if not any(
        isinstance(one, Curve) or (np.iterable(one) and not isinstance(one, str)) for one in found
    ):
        raise ValueError(
            "give a 2-D array, a DataFrame, or a list or dict of curves; for one curve, use fit"
        )
    return found


def with_named_x(curves: Any, x: Any) -> tuple[Any, Any]:
    """If `x` names a column of the curves' own table, take it out, and return it as x."""
    if not isinstance(x, str) or not (hasattr(curves, "columns") or isinstance(curves, Mapping)):
        return curves, x
    (where,) = columns(curves, x)
    if isinstance(curves, Mapping):
        return {name: column for name, column in curves.items() if name != x}, where
    return [curves[name] for name in curves.columns if name != x], where


def is_frame(table: Any) -> bool:
    return hasattr(table, "columns") and hasattr(table, "iloc")


def runs_down(frame: Any, x: Any) -> bool:
    """Say whether a DataFrame holds a curve in each column, and not one in each row."""
    height, width = frame.shape
    if x is not None and height != width and np.size(x) in frame.shape:
        return bool(np.size(x) == height)
    if index_positions(frame.columns) is None:
        return True
    if counts_rows(frame.columns) or index_positions(frame.index) is None:
        return False
    if min(height, width) < FEWEST_POINTS:
        return bool(height > width)
    raise ValueError(
        "the DataFrame's columns and rows both have numbers or dates for labels, so either could "
        "be x; give dict(frame.items()) for a curve in each column, or dict(frame.iterrows())"
    )


def _column(frame: Any, place: int) -> Any:
    column = frame.iloc[:, place]
    return column.rename(None) if counts_rows(frame.columns) else column

"""A curve as it was read from a file."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from wavecred.wavelets.arrays import Array

MAX_POINTS = 5_000_000


@dataclass(frozen=True, eq=False)
class Curve:
    """Rows of a file, in the file's order.

    Attributes
    ----------
    x : (n,) array
        Floats, or ``datetime64`` for dates.
    y : (n,) array
        NaN where the value is missing.
    error : (n,) array or None
        One standard deviation per row.
    x_name, y_name : str
        Column names, used as axis labels.
    description : str
        What was read: columns, rows used, rows skipped and why.
    replicates : (m, n) array or None
        The single curves on `x`, if `y` is their mean; NaN where one has no value.
    index : pandas Index or None
        The rows' labels, if `y` came as a Series. They align other Series.
    """

    x: NDArray[Any]
    y: Array
    error: Array | None = None
    x_name: str = "x"
    y_name: str = "y"
    description: str = ""
    replicates: Array | None = None
    index: Any = None

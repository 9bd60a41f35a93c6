"""Rows and limits as text."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.axis import spell
from wavecred.results.base import html_table
from wavecred.wavelets.arrays import Indices

_MOST_PRINTED, _MOST_IN_NOTEBOOK = 40, 20
_DATE_UNITS: tuple[Any, ...] = "D", "h", "m", "s", "ms", "us"

Sizes = Callable[[], NDArray[Any]]


def shown_rows(count: int, sizes: Sizes, most: int = _MOST_PRINTED) -> Indices:
    """Return all rows in their order, or if they are too many the largest, largest first."""
    return np.arange(count) if count <= most else np.argsort(-sizes(), kind="stable")[:most]


def listing(columns: Mapping[str, Sequence[str]], count: int) -> str:
    """Return aligned columns, and say how many of `count` rows they leave out."""
    if count == 0:
        return "  none is established"
    cells = [[name, *column] for name, column in columns.items()]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in cells]
    lines = [f"  {'  '.join(row)}".rstrip() for row in zip(*padded, strict=True)]
    hidden = count + 1 - len(lines)
    return "\n".join(lines + [f"  and {hidden:,} more, all smaller"] * (hidden > 0))


def listing_as_html(caption: str, table: Mapping[str, NDArray[Any]], sizes: Sizes) -> str:
    """Return a table for a notebook, the largest rows first if it will be cut."""
    count = len(next(iter(table.values())))
    order = np.arange(count) if count <= _MOST_IN_NOTEBOOK else np.argsort(-sizes(), kind="stable")
    return html_table(caption, {name: column[order] for name, column in table.items()})


def rounded(values: NDArray[Any], width: Any, digits: int = 3) -> NDArray[Any]:
    """Round numbers, dates or durations to about so many digits of an interval's `width`."""
    if values.dtype.kind in "mM":
        fine_enough = (u for u in _DATE_UNITS if np.timedelta64(10 ** (digits - 2), u) <= width)
        unit: Any = next(fine_enough, "us")
        half = np.timedelta64(1, unit).astype("m8[us]") // 2
        return np.asarray((values + half).astype(f"{values.dtype.kind}8[{unit}]"))
    if not 0 < width < np.inf:
        return values
    return np.asarray(values.round(digits - 1 - int(np.floor(np.log10(width)))) + 0.0)


def plus_minus(limits: NDArray[Any]) -> str:
    """Spell an estimate, a lower and an upper limit by the larger of its two reaches."""
    reach = np.diff(limits[[1, 0, 2]]).max(keepdims=True)
    return " ± ".join(spell(rounded(values, reach[0], 2))[0] for values in (limits[:1], reach))

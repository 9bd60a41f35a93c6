"""A file's table: named columns, and an account of the lines that are not in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.files.cells import MISSING, NUMBER, Rows, quoted
from wavecred.wavelets.arrays import Array, Indices, Mask


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells: text as it was typed, or floats where the format stores numbers."""

    number: int  # from 1
    name: str  # empty if the file gives none
    cells: NDArray[Any]
    kinds: NDArray[np.uint8]
    lines: Indices
    aliases: tuple[str, ...] = ()

    @classmethod
    def of_numbers(cls, number: int, name: str, values: Array) -> Column:
        """Return a column whose lines are the places of its values."""
        kinds = np.where(np.isnan(values), MISSING, NUMBER).astype(np.uint8)
        return cls(number, name, values, kinds, np.arange(1, values.size + 1))

    def take(self, rows: Indices | Mask | slice) -> Column:
        return replace(self, cells=self.cells[rows], kinds=self.kinds[rows], lines=self.lines[rows])

    @property
    def label(self) -> str:
        return self.name or f"column {self.number}"

    @property
    def title(self) -> str:
        """The column as a message names it."""
        return f"column {self.number}" + (f" ({quoted(self.name)})" if self.name else "")

    def fault(self, row: int | np.integer[Any], problem: str) -> ValueError:
        """Return an error that points at one cell."""
        return ValueError(
            f"line {self.lines[row]}, {self.title}: {quoted(self.cells[row])} {problem}"
        )


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length."""

    columns: list[Column]
    notes: list[str] = field(default_factory=list)  # what was skipped, and why
    rows: Rows | None = None  # the text or sheet in which it was found
    is_spectrum: bool = False  # the format says that x and y come first, and what is missing
    title: str = ""
    fault: str = ""  # why it cannot be read, which matters only if it is chosen

    def __len__(self) -> int:
        return self.lines.size

    @property
    def lines(self) -> Indices:
        return self.columns[0].lines

    @property
    def separator(self) -> str:
        return self.rows.separator if self.rows else ""

    def take(self, rows: Indices | Mask | slice, *notes: str) -> Table:
        """Return some of the rows, with notes on why."""
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, notes=[*self.notes, *notes])

    def above(self, line: int, most: int) -> Sequence[str]:
        """Return the text of the last few rows before a line."""
        if self.rows is None:
            return []
        stop = int(np.searchsorted(self.rows.lines, line))
        return [self.rows.text(index)[:200] for index in range(max(stop - most, 0), stop)]


def counted(lines: Indices, noun: str) -> str:
    """Return, say, "5 rows (lines 3, 8, 9, ...)"."""
    plural = "s" * (lines.size > 1)
    listed = ", ".join(map(str, lines[:3])) + ", ..." * (lines.size > 3)
    if noun == "line":
        return f"{lines.size} lines ({listed})" if plural else f"line {listed}"
    return f"{lines.size} {noun}{plural} (line{plural} {listed})"

"""A file's table: named columns, and an account of the lines that are not in it."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.files.block import Layout, find_block, is_total
from wavecred.files.cells import EMPTY, WORD, Rows, is_value, quoted
from wavecred.files.header import Header, find_header, numeric_header
from wavecred.wavelets.arrays import Indices, Mask


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells, as typed."""

    number: int  # from 1
    name: str  # empty if the file gives none
    cells: NDArray[Any]
    kinds: NDArray[np.uint8]
    lines: Indices
    aliases: tuple[str, ...] = ()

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
    separator: str = ""
    has_roles: bool = False  # the format itself says that the first two columns are x and y


def find_table(rows: Rows) -> Table:
    """Find the data and their names among a file's rows."""
    layout = Layout(rows)
    if layout.solid.sum() <= 3 and layout.main.size >= 16:
        table = find_table(_transposed(rows, np.flatnonzero(layout.values >= 16)))
        return Table(table.columns, ["each row was read as a column"], rows.separator)
    block = find_block(layout)
    header = find_header(layout, block.start)
    if not header.labels and (numbered := numeric_header(layout, block.start)):
        header, block = numbered, block[1:]

    inside = np.arange(block.start, block.stop)
    notes = _outside(layout, np.arange(header.top), "above")
    for reason, skipped in _not_data(layout, header).items():
        if skipped[inside].any():
            notes.append(
                f"skipped {counted(rows.lines[inside[skipped[inside]]], 'line')}: {reason}"
            )
            inside = inside[~skipped[inside]]
    if not inside.size:
        raise ValueError("found no rows of numbers")
    if rows.source and (gaps := int(np.ptp(rows.lines[block.start : block.stop])) + 1 - len(block)):
        notes.append(f"skipped {gaps} blank line{'s' * (gaps > 1)}")
    notes += _outside(layout, np.arange(block.stop, len(rows)), "below")
    return Table(_columns(layout, header, inside), notes, rows.separator)


def counted(lines: Indices, noun: str) -> str:
    """Return, say, "5 rows (lines 3, 8, 9, ...)"."""
    plural = "s" * (lines.size > 1)
    listed = ", ".join(map(str, lines[:3])) + ", ..." * (lines.size > 3)
    if noun == "line":
        return f"{lines.size} lines ({listed})" if plural else f"line {listed}"
    return f"{lines.size} {noun}{plural} (line{plural} {listed})"


def _transposed(rows: Rows, indices: Indices) -> Rows:
    cells = [rows.row(index) for index in indices]
    if len(set(map(len, cells))) > 1:
        raise ValueError("the data run along rows of different lengths")
    line = int(rows.lines[indices[-1]])
    return Rows.gather((line, column) for column in zip(*cells, strict=True))


def _outside(layout: Layout, indices: Indices, side: str) -> list[str]:
    indices = indices[~layout.blank[indices]]
    if not indices.size:
        return []
    nearest = quoted(layout.rows.text(indices[-1 if side == "above" else 0]))
    count = f"{indices.size} line{'s' * (indices.size > 1)}"
    return [f"skipped {count} {side} the table ({'nearest: ' * (indices.size > 1)}{nearest})"]


def _not_data(layout: Layout, header: Header) -> dict[str, Mask]:
    """Mark the rows that are skipped if they lie inside the block, by reason."""
    rows, alone = layout.rows, layout.width == 1
    odd_width = rows.widths != layout.width
    text = (layout.prose & (not alone)) | ((layout.first_kind >= WORD) & odd_width)
    for index in np.flatnonzero(layout.first_kind >= WORD).tolist():
        text[index] |= is_total(rows, index) or rows.row(index) in header.rows
    return {
        # In a lone column, an empty cell is a missing value that keeps its place.
        "blank": layout.blank & (not alone),
        "comment": layout.comment,
        "text": text,
        "only one cell": (rows.widths == 1) & (layout.main.size > 1) & (rows.separator == " "),
    }


def _columns(layout: Layout, header: Header, inside: Indices) -> list[Column]:
    rows = layout.rows
    widths = rows.widths[inside]
    width = max(layout.width, len(header.labels))
    _check_widths(layout, header, inside, width)
    columns: list[Column] = []
    lines = rows.lines[inside]
    for index in range(min(width, max(int(widths.max()), len(header.labels)))):
        cells, kinds = rows.column(index, inside)
        names = [row[index] if index < len(row) else "" for row in (header.labels, *header.rows)]
        name = "" if re.fullmatch(r"Unnamed: \d+", names[0]) else names[0]
        if columns or name or (kinds != EMPTY).any():  # numbering starts where the table does
            columns.append(Column(len(columns) + 1, name, cells, kinds, lines, tuple(names)))
    return columns


def _check_widths(layout: Layout, header: Header, inside: Indices, width: int) -> None:
    """Refuse rows whose cells cannot be matched to the columns."""
    rows, widths = layout.rows, layout.rows.widths[inside]
    above = inside[0] - 1
    titled = not header.labels and above >= 0 and layout.prose[above] and not layout.comment[above]
    if titled and rows.separator == "," and 1 < rows.widths[above] <= layout.main[-1]:
        width = rows.widths[above]  # a header too short for its rows: commas have split numbers
    wrong = rows.count(is_value(rows.kinds) & (rows.column_of_cell >= width))[inside] > 0
    wrong &= bool(rows.separator)  # in a workbook, cells beside the table shift nothing
    if rows.separator == " ":
        wrong |= widths <= layout.main[-1]
    if wrong.any():
        index = inside[wrong.argmax()]
        raise ValueError(
            f"line {rows.lines[index]} ({quoted(rows.text(index))}) has {rows.widths[index]} cells "
            f"where the table has {width}: quote cells that hold the separator, and write NA in "
            "empty ones"
        )

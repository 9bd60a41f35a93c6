"""Finding a file's tables, so that the bulk of its numbers is never passed over."""

import re
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from wavecred.files.block import find_blocks, is_total
from wavecred.files.cells import EMPTY, NUMBER, WORD, Rows, classify, is_value, quoted
from wavecred.files.header import Header, find_header, listed_header, numeric_header
from wavecred.files.layout import TABLE_ROWS, Layout
from wavecred.files.table import Column, Table, counted
from wavecred.files.wrapped import unwrapped
from wavecred.wavelets.arrays import Indices, Mask

_LONG_LINE = 32  # more numbers than this on a line are data, whatever stands beside them
_ONLY_NUMBERS = re.compile(r"[-+\d\s.,;:|\"'()\[\]eE]*")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")


def find_tables(rows: Rows, transpose: bool = False) -> list[Table]:
    """Find the data and their names among a file's rows, in the file's order."""
    if not len(rows):
        raise ValueError("found no rows of numbers")
    layout = Layout(rows)
    if transpose:
        long = np.flatnonzero((2 * layout.filled > layout.main.size) & ~layout.comment)
    elif layout.solid.sum() <= 3 and layout.main.size >= 16:
        long = np.flatnonzero(layout.values >= 16)
    else:
        return _search(layout)
    return [_traced(table, rows, long) for table in _search(Layout(_transposed(rows, long)))]


def _traced(turned: Table, rows: Rows, indices: Indices) -> Table:
    """Let each column of a transposed table name the line that it came from."""
    columns = [
        replace(column, lines=np.full(len(turned), line))
        for column, line in zip(turned.columns, rows.lines[indices], strict=False)
    ]
    return replace(turned, columns=columns, notes=["each row was read as a column"], rows=rows)


def _search(layout: Layout) -> list[Table]:
    rows = layout.rows
    tables, pending = [], [layout]
    while pending:
        layout = pending.pop()
        part, blocks = layout.rows, find_blocks(layout)
        if len(blocks) > 1:  # each has columns of its own
            ends = [block.stop for block in blocks[:-1]]
            spans = zip([0, *ends], [*ends, len(part)], strict=True)
            pending += [Layout(part.part(*span)) for span in spans if span[0] < span[1]]
            continue
        tables.append(_table(layout, blocks[0]))
        below = int(np.searchsorted(part.lines, tables[-1].lines[-1], side="right"))
        rests = part.part(0, blocks[0].start), part.part(max(below, blocks[0].stop), len(part))
        pending += [Layout(rest) for rest in rests if _holds_table(rest)]
    tables = [table for table in tables if not _lists_settings(table)] or tables
    tables.sort(key=lambda table: table.lines[0])
    _check_bulk(rows, tables)
    return tables


def _holds_table(rows: Rows) -> bool:
    """Say whether enough successive rows have the same width, and hold numbers above all."""
    if len(rows) < TABLE_ROWS:
        return False
    values = rows.count(is_value(rows.kinds))
    first = rows.starts[:-1]
    # Rows of metadata open with a name each; rows of data with a number, or a shared label.
    unnamed = (rows.kinds[first] < WORD) | (rows.cells[first] == np.roll(rows.cells[first], 1))
    numeric = (values > 2 * rows.count(rows.kinds >= WORD)) | (unnamed & (values > 1))
    numeric &= ~Layout(rows).comment
    shape = np.where(numeric, rows.widths, 0)
    starts = np.flatnonzero(np.diff(shape, prepend=-1))
    return bool((np.diff(starts, append=len(rows))[shape[starts] > 0] >= TABLE_ROWS).any())


def _lists_settings(table: Table) -> bool:
    """Recognise rows such as "Gain, 2": each has a name of its own, and one value."""
    first, *others = table.columns
    numeric = sum(is_value(column.kinds).mean() > 0.5 for column in others)
    is_named = bool((first.kinds >= WORD).all()) and len(set(first.cells)) == len(table)
    return is_named and bool(numeric <= 1)


def _check_bulk(rows: Rows, tables: list[Table]) -> None:
    """Refuse a file if most of its numbers lie in no table."""
    used = np.concatenate([table.lines for table in tables])
    loose = np.flatnonzero(~np.isin(rows.lines, used, kind="table"))
    texts = {int(rows.lines[index]): rows.text(index) for index in loose.tolist()}
    # So few rows may be metadata themselves, beside data in a form that is not understood.
    is_slight = used.size < TABLE_ROWS and len(texts) > 100
    counts = {}
    for line, text in texts.items():
        count = len(_DIGITS.findall(text))
        if is_slight or count > _LONG_LINE or _ONLY_NUMBERS.fullmatch(text):
            counts[line] = count
    held = sum(int(is_value(column.kinds).sum()) for table in tables for column in table.columns)
    if sum(counts.values()) > max(held, 2 * TABLE_ROWS):
        line = max(counts, key=counts.__getitem__)
        raise ValueError(
            f"most of the numbers, as in line {line} ({quoted(texts[line])}), lie outside the "
            f"table in lines {used.min()}-{used.max()}: pass over a header with --skip LINES "
            "(skip= in Python), or save the data with one point on each line"
        )


def _table(layout: Layout, block: range) -> Table:
    rows = layout.rows
    header = find_header(layout, block.start)
    if not header.labels and (numbered := numeric_header(layout, block.start)):
        header, block = numbered, block[1:] or block
    elif not header.labels:
        header = listed_header(layout, block.start) or header

    inside = np.arange(block.start, block.stop)
    notes = _outside(layout, np.arange(header.top), "above")
    is_named = header.top < block.start and not layout.comment[header.top : block.start].all()
    is_named &= NUMBER not in classify(header.labels)
    if not is_named and (table := unwrapped(rows, block)):
        return replace(table, notes=[*notes, *table.notes])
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
    fault = _misfit(layout, header, inside)
    return Table(_columns(layout, header, inside), notes, rows, fault=fault)


def _transposed(rows: Rows, indices: Indices) -> Rows:
    cells = [list(rows.part(index, index + 1).cells) for index in indices]
    if rows.separator == " " and len(set(map(len, cells))) > 1:  # which cells are missing?
        raise ValueError("the data run along rows of different lengths")
    line = int(rows.lines[indices[-1]])
    return Rows.gather((line, column) for column in zip_longest(*cells, fillvalue=""))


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
    columns: list[Column] = []
    lines = rows.lines[inside]
    for index in range(min(width, max(int(widths.max()), len(header.labels)))):
        cells, kinds = rows.column(index, inside)
        names = [row[index] if index < len(row) else "" for row in (header.labels, *header.rows)]
        name = "" if re.fullmatch(r"Unnamed: \d+", names[0]) else names[0]
        if columns or name or (kinds != EMPTY).any():  # numbering starts where the table does
            columns.append(Column(len(columns) + 1, name, cells, kinds, lines, tuple(names)))
    return columns


def _misfit(layout: Layout, header: Header, inside: Indices) -> str:
    """Describe the first row whose cells cannot be matched to the columns, if there is one."""
    width = max(layout.width, len(header.labels))
    rows, widths = layout.rows, layout.rows.widths[inside]
    above = inside[0] - 1
    titled = not header.labels and above >= 0 and layout.prose[above] and not layout.comment[above]
    if titled and rows.separator == "," and 1 < rows.widths[above] <= layout.main[-1]:
        width = rows.widths[above]  # a header too short for its rows: commas have split numbers
    wrong = rows.count(is_value(rows.kinds) & (rows.column_of_cell >= width))[inside] > 0
    wrong &= bool(rows.separator)  # in a workbook, cells beside the table shift nothing
    if rows.separator == " ":
        wrong |= widths <= layout.main[-1]
    if not wrong.any():
        return ""
    index = inside[wrong.argmax()]
    return (
        f"line {rows.lines[index]} ({quoted(rows.text(index))}) has {rows.widths[index]} cells "
        f"where the table has {width}: quote cells that hold the separator, and write NA in "
        "empty ones"
    )

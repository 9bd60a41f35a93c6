"""Tables in spreadsheet workbooks."""

import io
import re
import zipfile
from datetime import timedelta

from wavecred.files.block import TABLE_ROWS
from wavecred.files.cells import Rows, is_value, quoted
from wavecred.files.source import MAX_BYTES, MAX_CELLS, check_size
from wavecred.files.table import Table, find_table


def is_workbook(data: bytes) -> bool:
    """Recognise xlsx and ods, which are zip files, and xls."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes, sheet: str | int | None) -> Table:
    """Read the given sheet, or the only one that holds a table."""
    sheets = _sheets(data, sheet)
    sizes = {
        name: int((rows.count(is_value(rows.kinds)) > 0).sum()) for name, rows in sheets.items()
    }
    if not sizes:
        raise ValueError("found no rows of numbers")
    tables = [name for name, size in sizes.items() if size >= 2 * TABLE_ROWS]
    if len(tables) > 1:
        raise ValueError(
            f"several sheets hold tables ({', '.join(map(quoted, tables))}): "
            "choose one with --sheet (sheet= in Python)"
        )
    name = max(sizes, key=sizes.__getitem__)
    table = find_table(sheets[name])
    return Table(table.columns, [f"from sheet {quoted(name)}", *table.notes])


def _sheets(data: bytes, wanted: str | int | None) -> dict[str, Rows]:
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            check_size(unpacked, MAX_BYTES, "bytes, unpacked")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names if wanted is None else [_name(book.sheet_names, wanted)]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            check_size(sheet.height * sheet.width, MAX_CELLS, "cells")
            if sheet.start is not None:
                cells = (list(map(_text, row)) for row in sheet.to_python())
                sheets[name] = Rows.gather(enumerate(cells, sheet.start[0] + 1))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"this is not a readable workbook ({error})") from error
    return sheets


def _name(names: list[str], wanted: str | int) -> str:
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    known = numbered if isinstance(wanted, int) else numbered | {n.casefold(): n for n in names}
    if str(wanted).casefold() not in known:
        raise ValueError(
            f"there is no sheet {wanted!r}: choose from {', '.join(map(quoted, names))}"
        )
    return known[str(wanted).casefold()]


def _text(cell: object) -> str:
    """Spell a cell as a text file would, so that one reader serves both."""
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        # A fourth decimal shows that the point in 1.234 does not group thousands.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(cell).removesuffix(".0"))
    return str(cell).replace("\0", "")

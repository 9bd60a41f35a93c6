"""Tables in spreadsheet workbooks."""

import io
import math
import re
import zipfile
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
lazy import python_calamine as calamine

from wavecred.files.cells import TEXT, Rows, is_value, quoted, spelled
from wavecred.files.delimited import split_text
from wavecred.files.layout import TABLE_ROWS
from wavecred.files.search import find_tables
from wavecred.files.source import MAX_BYTES, MAX_CELLS, check_size
from wavecred.files.table import Table

_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")  # as OpenDocument stores 24 h or more
_DAY_ZERO = {1900: datetime(1899, 12, 31), 1904: datetime(1904, 1, 1)}  # Excel's two calendars
_LOCKED = "this workbook has a password: save a copy without one"


def is_workbook(data: bytes) -> bool:
    """Recognise xlsx and ods, which are zip files, and xls."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(
    data: bytes, sheet: str | int | None, skip: int, decimal: str | None, transpose: bool
) -> list[Table]:
    """Read the given sheet, or the only visible one that holds a table."""
    sheets = {name: _split(rows, decimal) for name, rows in _sheets(data, sheet, skip).items()}
    sizes = {
        name: int((rows.count(is_value(rows.kinds)) > 0).sum()) for name, rows in sheets.items()
    }
    if not sizes:
        raise ValueError("found no rows of numbers")
    name = max(sizes, key=sizes.__getitem__)
    least = min(2 * TABLE_ROWS, max(TABLE_ROWS, sizes[name] / 2), max(sizes[name], 1))
    rivals = [rival for rival, size in sizes.items() if size >= least]
    if len(rivals) > 1:
        raise ValueError(
            f"several sheets hold tables ({', '.join(map(quoted, rivals))}): "
            "choose one with --sheet (sheet= in Python)"
        )
    return [
        replace(table, notes=[f"from sheet {quoted(name)}", *table.notes])
        for table in find_tables(sheets[name], transpose)
    ]


def _split(rows: Rows, decimal: str | None) -> Rows:
    """Split a sheet into whose one column the lines of a text table were pasted."""
    if rows.widths.max(initial=0) != 1 or np.mean(rows.kinds == TEXT) <= 0.5:
        return rows
    lines = [spelled(cell).replace("\n", " ") for cell in rows.cells]
    return split_text("\n" * (rows.lines[0] - 1) + "\n".join(lines), decimal)


def _sheets(data: bytes, wanted: str | int | None, skip: int) -> dict[str, Rows]:
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_archive(data)
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise ValueError(_LOCKED)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        if wanted is not None:
            name = _name(book.sheet_names, wanted)
            if name not in [sheet.name for sheet in grids]:
                raise ValueError(f"sheet {quoted(name)} is a chart or a macro, and has no cells")
            return _rows(book, [name], skip)
        shown = [s.name for s in grids if s.visible == calamine.SheetVisibleEnum.Visible]
        sheets = _rows(book, shown, skip)
        hidden = [quoted(sheet.name) for sheet in grids if sheet.name not in shown]
        if hidden and not any(is_value(rows.kinds).any() for rows in sheets.values()):
            raise ValueError(
                f"no visible sheet holds numbers: choose a hidden one ({', '.join(hidden)}) "
                "with --sheet (sheet= in Python)"
            )
        return sheets
    except calamine.PasswordError as error:
        raise ValueError(_LOCKED) from error
    except (calamine.CalamineError, zipfile.BadZipFile, OSError) as error:
        raise ValueError(f"this is not a readable workbook ({error})") from error


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(m.file_size for m in archive.infolist()), MAX_BYTES, "bytes, unpacked")
        names = archive.namelist()
        if "META-INF/manifest.xml" in names:
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise ValueError(_LOCKED)
        elif not any(name.lower().startswith("xl") for name in names):
            raise ValueError("this is a zip archive, not a workbook: unpack it")


def _name(names: list[str], wanted: str | int) -> str:
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    known = numbered if isinstance(wanted, int) else numbered | {n.casefold(): n for n in names}
    if str(wanted).casefold() not in known:
        raise ValueError(
            f"there is no sheet {wanted!r}: choose from {', '.join(map(quoted, names))}"
        )
    return known[str(wanted).casefold()]


def _rows(book: Any, names: list[str], skip: int) -> dict[str, Rows]:
    sheets = {}
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        check_size(sheet.height * sheet.width, MAX_CELLS, "cells")
        if sheet.start is not None and sheet.end[0] >= skip:
            columns = map(_cells, zip(*sheet.to_python(), strict=True))
            numbered = enumerate(zip(*columns, strict=True), sheet.start[0] + 1)
            sheets[name] = Rows.gather(row for row in numbered if row[0] > skip)
    return sheets


def _cells(column: tuple[Any, ...]) -> list[str | float]:
    """Keep a column's numbers, and spell the rest as a text file would."""
    has_times = time in set(map(type, column))
    return [
        cell if type(cell) is float and math.isfinite(cell) else _cell(cell, has_times)
        for cell in column
    ]


def _cell(cell: Any, among_times: bool) -> str | float:
    if type(cell) is int:
        return float(cell)
    if isinstance(cell, str) and (match := _DURATION.fullmatch(cell)):
        return f"{match[1]}:{match[2]:0>2}:{float(match[3]):09.6f}"
    if among_times and isinstance(cell, date) and cell.year in _DAY_ZERO:
        # A time of 24:00 or more comes as a moment in the calendar's first days.
        cell = datetime.fromisoformat(cell.isoformat()) - _DAY_ZERO[cell.year]
    if isinstance(cell, timedelta):
        if not among_times:
            return cell.total_seconds()
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(cell).replace("\0", "")

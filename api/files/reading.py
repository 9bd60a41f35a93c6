"""Reading curves from a file."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

from wavecred.curve import Curve
from wavecred.files.arrays import is_array, read_array
from wavecred.files.delimited import split_text
from wavecred.files.jcamp import is_jcamp, read_jcamp
from wavecred.files.parser import NoNumbersError
from wavecred.files.pieces import Piece, Request, find_pieces
from wavecred.files.search import find_tables
from wavecred.files.selection import Key, Wanted
from wavecred.files.source import decode, load
from wavecred.files.subsets import Where, as_list, conditions
from wavecred.files.table import Table
from wavecred.files.workbook import is_workbook, read_workbook


def read(
    path: str | os.PathLike[str],
    x: Key | None = None,
    y: Key | None = None,
    error: Key | None = None,
    *,
    block: int | Literal["merge"] | None = None,
    where: Where | None = None,
    range: Sequence[Any] | None = None,
    skip: int | None = None,
    sheet: Key | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    transpose: bool = False,
) -> Curve:
    """Read a curve from delimited text, a workbook, JCAMP-DX or a .npy array.

    Parameters
    ----------
    path : str or path
        The file, or "-" for standard input. The format is told from the contents, which may be
        packed with gzip, bzip2 or xz.
    x, y, error : str or int, optional
        Columns, by number from 1, or by name or its start in any letter case. One or two columns
        need no choice. ``x="row"`` counts the rows from 1. `error` holds standard deviations.
    block : int or "merge", optional
        Which curve, from 1, where the file has several tables, or x restarts after a note or
        turns back. "merge" takes all of a table's rows as one curve.
    where : dict, str or list of str, optional
        Keep the rows with these values, as in ``{"well": "A1", "run": [1, 2]}``, or that meet
        conditions such as ``"well!=A1"`` and ``"error>0"``.
    range : (start, stop), optional
        Keep the rows with x between these numbers or dates, ends included. None is an open end.
    skip : int, optional
        Lines to pass over at the top. 0 says that no row of numbers is a header.
    sheet : str or int, optional
        The sheet of a workbook that holds several tables.
    decimal : {".", ","}, optional
        The decimal mark, where numbers such as 1,234 leave it open.
    dates : {"dmy", "mdy", "ymd"}, optional
        The order of dates, where ones such as 01/02/2024 leave it open.
    transpose : bool
        Read each row as a column, where a row holds one spectrum, well or sample.

    Returns
    -------
    Curve
        The rows in the file's order. Its ``description`` says what was read and skipped.

    Raises
    ------
    ValueError
        If the file is unreadable, too large or ambiguous. The message names the cause.
    """
    curve, *others = read_each(
        path, x, () if y is None else y, error,
        block=block, where=where, range=range, skip=skip, sheet=sheet, decimal=decimal, dates=dates,
        transpose=transpose,
    ).values()  # fmt: skip
    if others:
        raise ValueError(
            f"{path}: one curve is needed here, so choose one column as y and one block; "
            "read_many returns several"
        )
    if isinstance(curve, Unreadable):
        raise ValueError(curve.message)
    return curve


@dataclass(frozen=True)
class Unreadable:
    """One of a file's curves that could not be read."""

    message: str
    is_empty: bool = False


def read_each(
    path: str | os.PathLike[str],
    x: Key | None = None,
    y: Key | Sequence[Key] | None = (),
    error: Key | None = None,
    *,
    by: Key | Sequence[Key] | None = None,
    block: int | str | None = None,
    where: Where | None = None,
    range: Sequence[Any] | None = None,
    skip: int | None = None,
    sheet: Key | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    transpose: bool = False,
) -> dict[Hashable, Curve | Unreadable]:
    """Read as `read_many` does, but only what is asked for, and let a bad curve spoil no other.

    An empty `y` stands for the only column that can be meant. Several blocks need ``block="all"``.
    """
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"expected the path of a file, not {type(path).__name__}")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
    if dates not in (None, "dmy", "mdy", "ymd"):
        raise ValueError(f"dates must be 'dmy', 'mdy' or 'ymd', not {dates!r}")
    if range is not None and len(as_list(range)) != 2:
        raise ValueError(f"range must be a start and a stop, not {range!r}")
    if block not in (None, "all", "merge"):
        block = _count(block, 1, "block must be a number from 1, 'all' or 'merge'")
    if skip is not None:
        skip = _count(skip, 0, "skip must be a number of lines")
    allowed = conditions(where)
    ys, groups = None if y is None else as_list(y), [] if by is None else as_list(by)
    columns = Wanted(x, ys, error, groups, [rule.column for rule in allowed if rule.sign == "="])
    request = Request(columns, block, allowed, range, skip, decimal, dates)
    name = "standard input" if path == "-" else os.fspath(path)
    try:
        tables = _tables(os.fspath(path), sheet, skip or 0, decimal, transpose)
        pieces = find_pieces(tables, request)
    except ValueError as fault:
        raise ValueError(f"{name}: {fault}") from None
    return _curves(name, pieces)


def _count(value: Any, least: int, rule: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{rule}, not {value!r}")
    return int(value)


def _tables(
    path: str, sheet: Key | None, skip: int, decimal: str | None, transpose: bool
) -> list[Table]:
    data = load(path)
    if is_workbook(data):
        return read_workbook(data, sheet, skip, decimal, transpose)
    if sheet is not None:
        raise ValueError("a sheet was chosen, but this is not a workbook")
    if is_array(data):
        return [read_array(data, skip, transpose)]
    text = decode(data)
    if not is_jcamp(text):
        return find_tables(split_text(text, decimal, skip), transpose)
    if transpose:
        raise ValueError("a JCAMP-DX file has no rows to transpose")
    return read_jcamp(text)


def _curves(name: str, pieces: list[Piece]) -> dict[Hashable, Curve | Unreadable]:
    has_blocks = len({piece.group for piece in pieces}) < len(pieces)
    is_wide = any(piece.chosen and len(piece.chosen.ys) > 1 for piece in pieces)
    curves: dict[Hashable, Curve | Unreadable] = {}
    for piece in pieces:
        parts = piece.group + (piece.number,) * has_blocks
        if piece.chosen is None:
            curves[_key(parts)] = Unreadable(f"{name}: block {piece.number}: {piece.fault}")
            continue
        for column in piece.chosen.ys:
            label = piece.chosen.labels.get(column, column.label)
            key = _key((*parts, label) if is_wide or not parts else parts)
            if key in curves:
                key = _key((*parts, f"{label} (column {column.number})"))
            try:
                curves[key] = piece.curve(name, column)
            except ValueError as fault:
                which = f"{_key(parts)!r}: " if parts else ""
                is_empty = isinstance(fault, NoNumbersError)
                curves[key] = Unreadable(f"{name}: {which}{fault}", is_empty)
    return curves


def _key(parts: tuple[Hashable, ...]) -> Hashable:
    return parts[0] if len(parts) == 1 else parts

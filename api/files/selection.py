"""Which columns are x, y and the error bars."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from wavecred.files.cells import CLOCK, DATE, EMPTY, MISSING, TEXT, WORD, classify, is_value, quoted
from wavecred.files.table import Column, Table
from wavecred.wavelets.arrays import Array

Key: TypeAlias = str | int
Steps: TypeAlias = Callable[[Column], Array]


@dataclass(frozen=True)
class Selection:
    """The chosen columns. An x of None counts the rows."""

    x: Column | None
    ys: list[Column]
    error: Column | None


def select(
    table: Table, x: Key | None, ys: Sequence[Key], error: Key | None, steps: Steps
) -> Selection:
    """Resolve the user's choices, and make the rest only where the table leaves no doubt.

    `steps` gives the differences between a column's successive values.
    """
    columns = _with_timestamps(table.columns)
    every = _is_keyword(columns, ys[0], "all") if len(ys) == 1 else False
    by_row = x is not None and _is_keyword(columns, x, "row")
    x_column = None if x is None or by_row else _find(columns, x)
    y_columns = [] if every else [_find(columns, key) for key in ys]
    error_column = None if error is None else _find(columns, error)
    chosen = [column for column in (x_column, *y_columns, error_column) if column]
    if len(set(chosen)) < len(chosen):
        raise ValueError("the same column was chosen twice")
    free = [column for column in _candidates(columns, steps) if column not in chosen]

    if table.has_roles:
        x_column = x_column or (None if by_row else columns[0])
        free = [column for column in free if column is not x_column][: None if every else 1]
    elif x is None and len(free) > (not y_columns):
        x_column = _implied_x(columns, free, steps, y_known=every or bool(y_columns))
        free.remove(x_column)
        if not chosen and not every:
            _check_not_grouped(columns, x_column, steps)
    if not y_columns:
        if not free or (len(free) > 1 and not every):
            raise _ask(columns, "--y")
        y_columns = free
        if x is None and x_column is None:
            _check_alone(columns, free[0], steps)
    return Selection(x_column, y_columns, error_column)


def _with_timestamps(columns: list[Column]) -> list[Column]:
    """Give a column of days the times of day that stand beside it."""
    merged = list(columns)
    for index, (days, times) in enumerate(pairwise(columns)):
        if _is_day_and_time(days, times) and not any(":" in cell for cell in days.cells[:20]):
            halves = [
                c for c in columns[index + 2 : index + 3] if _fold(c.cells[0]) in ("am", "pm")
            ]
            parts = zip(*(column.cells for column in (days, times, *halves)), strict=True)
            cells = [" ".join(map(str.strip, part)) for part in parts]
            kinds = np.where(days.kinds == DATE, classify(cells), days.kinds)
            merged[index] = replace(days, cells=np.array(cells, dtype=object), kinds=kinds)
    return merged


def _is_day_and_time(days: Column, times: Column) -> bool:
    return bool(np.mean((days.kinds == DATE) & (times.kinds == CLOCK)) > 0.5)


def _candidates(columns: list[Column], steps: Steps) -> list[Column]:
    """Return the columns that could be meant: not remarks, padding or an unnamed row index."""
    found = []
    for before, column in zip([None, *columns], columns, strict=False):
        if before and _is_day_and_time(before, column):
            continue
        # "12 kg" is a measurement, though not one that can be read.
        spoilt = sum(
            bool(re.match(r"\s*[-<>~]?\d", c)) for c in column.cells[column.kinds == TEXT][:50]
        )
        values = np.count_nonzero(is_value(column.kinds))
        lost = column.name and (column.kinds <= MISSING).all() and column is not columns[-1]
        if (
            values > np.count_nonzero(column.kinds >= WORD)
            or spoilt > min(25, column.cells.size / 2)
            or lost
        ):
            found.append(column)
    if len(found) > 2 and not found[0].name and found[1].name:
        index_steps = steps(found[0])
        if (index_steps % 1 == 0).all() and _is_monotone(steps(found[1]), strict=False):
            return found[1:]
    return found


def _implied_x(columns: list[Column], free: list[Column], steps: Steps, y_known: bool) -> Column:
    if y_known:
        if len(free) == 1 or _is_monotone(steps(free[0])):
            return free[0]
        raise _ask(columns, "--x")
    if len(free) > 2:
        raise _ask(columns, "--x and --y")
    first, second = free
    if np.isin(first.kinds, (DATE, CLOCK)).any():
        return first
    if np.isin(second.kinds, (DATE, CLOCK)).any() or (_fold(first.name), _fold(second.name)) == (
        "y",
        "x",
    ):
        return second
    if _fold(first.name) == "x" or _is_monotone(steps(first), strict=False):
        return first
    if not _is_monotone(rises := steps(second)):
        return first
    # Only the second column is in order. If evenly spaced, it has no noise and cannot be y.
    if np.allclose(rises, rises[0], rtol=1e-3, atol=0):
        return second
    raise _ask(columns, "--x and --y", "only the second column is in order, so it may be x; ")


def _check_not_grouped(columns: list[Column], x: Column, steps: Steps) -> None:
    """Ask if x repeats beside a column of labels: they may be months, or name several curves."""
    for column in columns:
        if (column.kinds >= WORD).all() and len(set(column.cells)) > 1:
            offsets = np.cumsum(steps(x))
            if np.unique(offsets).size < 0.75 * offsets.size:
                why = f"x repeats, so {column.title} may tell its rows apart; to pool them, "
                raise _ask(columns, "--x and --y", why)


def _check_alone(columns: list[Column], only: Column, steps: Steps) -> None:
    """Refuse to take x for a lone y when the real y column is empty or unreadable."""
    others = [c for c in columns if c is not only and (c.name or (c.kinds != EMPTY).any())]
    if others and _is_monotone(steps(only)):
        raise ValueError(
            f"{others[-1].title} holds no numbers; "
            f"to fit {only.title} alone, give --y {only.number}"
        )


def _is_monotone(steps: Array, strict: bool = True) -> bool:
    moves = steps if strict else steps[steps != 0]
    return bool(moves.size and ((moves > 0).all() or (moves < 0).all()))


def _is_keyword(columns: list[Column], key: Key, keyword: str) -> bool:
    return _fold(str(key)) == keyword and not any(_fold(c.name) == keyword for c in columns)


def _find(columns: list[Column], key: Key) -> Column:
    """Find a column by number, by exact name, or by name in any case and without its unit."""
    text = str(key).strip()
    if text.isdecimal() and 1 <= int(text) <= len(columns):
        return columns[int(text) - 1]
    for spelling in (str, _fold, lambda name: _fold(re.sub(r"\s*[(\[].*[)\]]$", "", name))):
        wanted = text if spelling is str else _fold(text)
        found = [c for c in columns if wanted in map(spelling, filter(None, (c.name, *c.aliases)))]
        if len(found) > 1:
            numbers = " and ".join(str(column.number) for column in found[:4])
            raise ValueError(f"columns {numbers} are all named {text!r}: choose by number")
        if found:
            return found[0]
    raise ValueError(f"there is no column {key!r}; the columns are {_listing(columns)}")


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _ask(columns: list[Column], options: str, why: str = "") -> ValueError:
    keywords = re.sub(r"--(\w)", r"\1=", options)
    return ValueError(
        f"{why}choose with {options} ({keywords} in Python) from the columns {_listing(columns)}"
    )


def _listing(columns: list[Column], most: int = 30) -> str:
    shown = [
        f"{c.number} {quoted(c.name)}" if c.name else f"{c.number} (starts {quoted(c.cells[0])})"
        for c in columns[:most]
    ]
    return ", ".join(shown) + f" and {len(columns) - most} more" * (len(columns) > most)

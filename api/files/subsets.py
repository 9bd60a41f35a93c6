"""Choosing rows: by the values of a column, and by a range of x."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wavecred.files.cells import CLOCK_PATTERN, EMPTY, NUMBER, fold, quoted, spelled
from wavecred.files.numbers import parse_numbers
from wavecred.files.selection import Key, find
from wavecred.files.table import Column, Table
from wavecred.wavelets.arrays import Indices, Mask

type Where = Mapping[Key, Any] | str | Sequence[str]
type Group = tuple[Hashable, ...]

_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


class Condition(NamedTuple):
    """What a column must hold: with "=" any of the values, and with "!=" none of them."""

    column: Key
    sign: str
    values: list[Any]


def conditions(where: Where | None) -> list[Condition]:
    """Read a mapping, or texts such as "well=A1" and "error>0"."""
    if isinstance(where, Mapping):
        return [Condition(key, "=", as_list(value)) for key, value in where.items()]
    found: dict[tuple[str, str], list[Any]] = {}
    for condition in [] if where is None else as_list(where):
        if not (match := re.fullmatch(r"(.*?\S)\s*(!=|<=|>=|==?|<|>)(.*)", str(condition))):
            raise ValueError(
                f"--where takes COL=VALUE (in Python, where={{COL: VALUE}}), not {condition!r}"
            )
        found.setdefault((match[1], match[2].replace("==", "=")), []).append(match[3])
    return [Condition(*key, values) for key, values in found.items()]


def as_list(value: Any) -> list[Any]:
    """Return one thing or several as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def matching(table: Table, where: list[Condition], decimal: str | None) -> Mask:
    """Mark the rows that meet every condition."""
    kept = np.ones(len(table), dtype=bool)
    for key, sign, values in where:
        column = find(table.columns, key)
        if sign in _COMPARISONS:
            numbers = parse_numbers(column, table, decimal, allow_infinite=True)
            for value in values:
                if (bound := _number(value)) is None:
                    raise ValueError(f"--where {key}{sign} needs a number, not {value!r}")
                kept &= _COMPARISONS[sign](numbers, bound)
            continue
        labels, codes = _labels(column, table, decimal)
        places = [_equal(labels, value) for value in values]
        if sign == "=" and not all(places):
            shown = ", ".join(quoted(str(label)) for label in labels[:12])
            raise ValueError(
                f"{column.title} has no value {values[places.index([])]!r}; "
                f"it holds {shown}{', ...' * (len(labels) > 12)}"
            )
        kept &= np.isin(codes, [place for found in places for place in found]) == (sign == "=")
    if not kept.any():
        raise ValueError("no row meets all the conditions of --where (where= in Python)")
    return kept


def groups(table: Table, by: list[Column], decimal: str | None) -> dict[Group, Indices]:
    """Return the rows of each combination of values, in the order of their first rows."""
    if not by:
        return {(): np.arange(len(table))}
    labels, codes = zip(*(_labels(column, table, decimal) for column in by), strict=True)
    order = np.lexsort(codes)
    changes = np.flatnonzero(np.diff(np.array(codes)[:, order]).any(axis=0)) + 1
    return {
        tuple(names[code[rows[0]]] for names, code in zip(labels, codes, strict=True)): rows
        for rows in sorted(np.split(order, changes), key=lambda rows: rows[0])
    }


def within(x: NDArray[Any], ends: Sequence[Any], unit: str) -> Mask:
    """Mark the positions between two ends, in either order. None leaves a side open."""
    low, high = (None if end is None else _extent(end, x, unit) for end in ends)
    if low and high and low[0] > high[1]:
        low, high = high, low
    return np.asarray((x >= low[0] if low else x == x) & (x <= high[1] if high else True))


def _extent(end: Any, x: NDArray[Any], unit: str) -> tuple[Any, Any]:
    """Return the first and last position that an end names: "2024-03" is all of that month."""
    text = str(end).strip()
    with suppress(ValueError):
        if x.dtype.kind == "M" and re.match(r"\d{4}(?:-|$)", text):
            first = np.datetime64(re.sub(r"(?:Z|\+00:00)$", "", text))
            after = first + np.ones((), first.dtype.str.replace("M8", "m8"))
            return first, after - np.timedelta64(1, "us") if ":" not in text else first
        if unit and re.fullmatch(CLOCK_PATTERN, text):
            fields = [float(field) for field in text.split(":")]
            fields += [0.0] * (unit == "s" and len(fields) == 2 and float(x.max()) >= 3600)
            return (float(np.polyval(fields, 60)),) * 2
        if x.dtype.kind != "M" and not np.isnan(float(text)):
            return float(text), float(text)
    kind = "dates such as 2024-01-31" if x.dtype.kind == "M" else "numbers"
    raise ValueError(f"--range (range= in Python) takes {kind}, as x holds; not {text!r}")


def _labels(column: Column, table: Table, decimal: str | None) -> tuple[list[Any], Indices]:
    """Return a column's distinct values, as numbers if they all are, and each row's among them."""
    places: dict[str, int] = {}
    cells = column.cells.tolist()
    code_of = {cell: places.setdefault(spelled(cell), len(places)) for cell in dict.fromkeys(cells)}
    codes = np.fromiter(map(code_of.__getitem__, cells), dtype=int, count=len(cells))
    filled = column.kinds != EMPTY
    if filled[0] and filled.mean() < 0.5:  # a label on the first row of its group, or merged cells
        codes = codes[np.maximum.accumulate(np.where(filled, np.arange(filled.size), 0))]
    labels: list[Any] = list(places)
    used, firsts = np.unique(codes, return_index=True)
    distinct = column.take(firsts)
    if np.isin(distinct.kinds, (NUMBER, EMPTY)).all():
        with suppress(ValueError):
            numbers = parse_numbers(distinct, table, decimal)
            if np.unique(numbers).size == numbers.size:  # wells 1.1 and 1.10 differ
                kind = float if (numbers % 1 > 0).any() else int
                for code, number in zip(used, numbers.tolist(), strict=True):
                    labels[code] = "" if np.isnan(number) else kind(number)
    return labels, codes


def _equal(labels: list[Any], value: Any) -> list[int]:
    """Return the places of a value among the labels: as typed, as a number, or in any case."""
    text, number = str(value).strip(), _number(value)
    found = [i for i, label in enumerate(labels) if label in (text, number)]
    found = found or [i for i, label in enumerate(labels) if fold(str(label)) == fold(text)]
    if number is not None:  # among words, as in a column of doses and "control"
        found = found or [i for i, label in enumerate(labels) if _number(label) == number]
    return found


def _number(value: Any) -> float | None:
    with suppress(ValueError):
        return float(str(value).replace(",", "."))
    return None

"""Spectra in JCAMP-DX: its blocks, pages and labels."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wavecred.files.cells import quoted
from wavecred.files.ordinates import miscounted, unpack
from wavecred.files.source import MAX_CELLS, MAX_ROWS, check_size
from wavecred.files.table import Column, Table
from wavecred.wavelets.arrays import Array

_SUMMARIES = ("PEAKTABLE", "PEAKASSIGNMENTS")
_DATA_LABELS = ("XYDATA", "XYPOINTS", "DATATABLE", *_SUMMARIES)
_LABEL = re.compile(r"(?m)^[ \t]*##([^=\n]*)=")


class _Record(NamedTuple):
    """A table of data, with the labels of its own block and page."""

    label: str
    value: str
    labels: Mapping[str, str]
    block: int


class _Page(NamedTuple):
    x: Array
    y: Array
    x_name: str
    y_name: str
    title: str
    block: int


def is_jcamp(text: str) -> bool:
    """Recognise JCAMP-DX by a table's label or its own: other formats borrow its ## headers."""
    if "##" not in text[:4096]:
        return False
    found = [(_name(match[1]), match.end()) for match in _LABEL.finditer(text)]
    tables = [text[end : end + 200].lstrip() for label, end in found if label in _DATA_LABELS]
    if tables:
        return any(table.startswith("(") for table in tables)
    return any(label in ("JCAMPDX", "JCAMPCS") for label, _ in found)


def read_jcamp(text: str) -> list[Table]:
    """Return a table for each spectrum. Its real and imaginary pages are columns, in that order."""
    records = list(_records(text))
    # A peak table beside a spectrum only summarises it.
    records = [record for record in records if record.label not in _SUMMARIES] or records
    if not records:
        raise ValueError("this JCAMP-DX file holds no spectrum: it has no ##XYDATA or other table")
    spectra: list[list[_Page]] = []
    cells = 0
    for record in records:
        try:
            page = _page(record)
        except KeyError as error:
            raise ValueError(f"this JCAMP-DX file lacks ##{error.args[0]}") from error
        cells += 2 * page.y.size
        check_size(cells, MAX_CELLS, "cells")
        if spectra and _belongs(page, spectra[-1]):
            spectra[-1].append(page)
        else:
            spectra.append([page])
    return [_table(pages) for pages in spectra]


def _name(label: str) -> str:
    return re.sub(r"[-\s_/]", "", label).upper()


def _records(text: str) -> Iterator[_Record]:
    _, *parts = _LABEL.split(re.sub(r"\$\$.*", "", text))
    blocks: list[dict[str, str]] = [{}]  # a compound file nests them
    page: dict[str, str] | None = None
    count = 0
    for label, value in zip(map(_name, parts[::2]), map(str.strip, parts[1::2]), strict=True):
        if label == "TITLE":
            blocks.append({})
            count, page = count + 1, None
        elif label == "END":
            blocks, page = blocks[:-1] or [{}], None
            continue
        elif label in ("PAGE", "ENDNTUPLES"):
            page = {} if label == "PAGE" else None
        if label in _DATA_LABELS:
            # A label holds from where it stands; one that comes only after the table counts too.
            known = ChainMap(page or {}, dict(blocks[-1]), blocks[-1])
            yield _Record(label, value, known, count)
        else:
            (blocks[-1] if page is None else page)[label] = value


def _belongs(page: _Page, others: list[_Page]) -> bool:
    """Say whether a page is another part, such as the imaginary one, of the same spectrum."""
    first = others[0]
    is_part = any("IMAG" in part.y_name.upper() for part in (first, page))
    is_new = all(page.y_name != other.y_name for other in others)
    return is_part and is_new and page.block == first.block and np.array_equal(page.x, first.x)


def _table(pages: list[_Page]) -> Table:
    pages = sorted(pages, key=lambda page: "IMAG" in page.y_name.upper())
    named = [(pages[0].x_name, pages[0].x), *((page.y_name, page.y) for page in pages)]
    columns = [Column.of_numbers(number, *column) for number, column in enumerate(named, 1)]
    return Table(columns, is_spectrum=True, title=pages[0].title)


def _page(record: _Record) -> _Page:
    head, _, body = record.value.partition("\n")
    form, labels = re.sub(r"\s", "", head).upper(), record.labels
    if record.label == "DATATABLE":
        labels = ChainMap(_ntuple_labels(form, labels), dict(labels))
    x_factor, y_factor = (_number(labels, f"{axis}FACTOR", 1.0) for axis in "XY")
    if "++" in form:
        points = int(_number(labels, "NPOINTS"))
        check_size(points, MAX_ROWS, "points")
        if points < 1:
            raise ValueError("the JCAMP-DX header promises no points")
        x: Array = np.linspace(_number(labels, "FIRSTX"), _number(labels, "LASTX"), points)
        y = unpack(body, x, x_factor)
    else:
        x, y = _points(form, body)
        if (points := int(_number(labels, "NPOINTS", x.size))) != x.size:
            raise miscounted(points, x.size)
        x *= x_factor
    names = (labels.get(f"{axis}UNITS", "").lower() for axis in "XY")
    x_name, y_name = (" ".join(name.split()) for name in names)
    title = labels.get("PAGE") or labels.get("TITLE", "")
    with np.errstate(over="ignore", invalid="ignore"):  # an infinite value is refused later
        return _Page(x, y * y_factor, x_name, y_name, title, record.block)


def _points(form: str, body: str) -> tuple[Array, Array]:
    """Read groups such as (XY..XY), (XYW..XYW) or (XYMA), of which x and y come first."""
    match = re.match(r"\(([A-Z]{2,5})(\.\.\1)?\)", form)
    if match and not match[2] and "(" in body:
        groups = re.findall(r"\(([^,()]*),([^,()]*)", re.sub(r"<[^>]*>", "", body))
        cells, width = [cell.strip() or "?" for group in groups for cell in group], 2
    else:
        cells, width = re.findall(r"[^\s,;]+", body), len(match[1]) if match else 0
    if cells and width and len(cells) % width == 0:
        try:
            x, y = ([cell.replace("?", "nan") for cell in cells[i::width]] for i in (0, 1))
            return np.array(x, dtype=float), np.array(y, dtype=float)
        except ValueError:
            pass
    raise ValueError(f"the JCAMP-DX table {quoted(form)} is not a list of x, y pairs")


def _ntuple_labels(form: str, labels: Mapping[str, str]) -> dict[str, str]:
    """Translate the lists of an NTUPLES block, one entry per variable, into plain labels."""
    symbols = [symbol.strip().upper() for symbol in labels["SYMBOL"].split(",")]
    used = re.findall(r"\w+", form) if "++" in form else list(form.strip("( "))
    if len(used) < 2 or not set(used[:2]) <= set(symbols):
        raise ValueError(f"the JCAMP-DX table {quoted(form)} does not match ##SYMBOL")
    x, y = (symbols.index(symbol) for symbol in used[:2])
    wanted = [
        ("FIRSTX", "FIRST", x),
        ("LASTX", "LAST", x),
        ("XFACTOR", "FACTOR", x),
        ("YFACTOR", "FACTOR", y),
        ("XUNITS", "UNITS", x),
        ("YUNITS", "VARNAME", y),
    ]
    if "++" in form and not labels.get("NPOINTS"):
        wanted += [("NPOINTS", "VARDIM", x), ("NPOINTS", "VARDIM", y)]
    return {"YUNITS": {"R": "real", "I": "imaginary"}.get(used[1], "")} | {
        plain: entry
        for plain, key, place in wanted
        if (entry := "".join(labels.get(key, "").split(",")[place : place + 1]).strip())
    }


def _number(labels: Mapping[str, str], label: str, default: float | None = None) -> float:
    if default is not None and not labels.get(label):
        return default
    try:
        number = float(labels[label].partition("\n")[0].replace(",", "."))
    except ValueError:
        number = np.nan
    if not np.isfinite(number):
        raise ValueError(f"##{label} is {quoted(labels[label])}, not a number")
    return number

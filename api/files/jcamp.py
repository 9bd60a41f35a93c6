"""Spectra in JCAMP-DX. nmrglue unpacks the ordinates; the labels give the axes."""

import re
import warnings
from contextlib import suppress

import numpy as np

from wavecred.files.cells import NUMBER, classify, quoted
from wavecred.files.source import MAX_ROWS, check_size
from wavecred.files.table import Column, Table
from wavecred.wavelets.arrays import Array

_DATA_LABELS = ("XYDATA", "XYPOINTS", "PEAKTABLE", "DATATABLE")


def is_jcamp(text: str) -> bool:
    """Recognise JCAMP-DX by a data label: other formats borrow its ## headers."""
    label = r"(?mi)^[ \t]*##(?:XY ?DATA|XY ?POINTS|PEAK ?TABLE|DATA ?TABLE) *= *\("
    return "##" in text[:4096] and bool(re.search(label, text))


def read_jcamp(text: str) -> Table:
    """Return x and a column for each page, the real one first."""
    labels: dict[str, str] = {}
    pages = []
    for record in re.split(r"(?m)^[ \t]*##", re.sub(r"\$\$.*", "", text))[1:]:
        label, _, value = record.partition("=")
        label = re.sub(r"[-\s_/]", "", label).upper()
        labels[label] = value.strip()
        if label in _DATA_LABELS:
            pages.append((label, dict(labels)))
    # A peak table beside a spectrum only summarises it.
    pages = [page for page in pages if page[0] != "PEAKTABLE"] or pages
    try:
        curves = [_page(label, known) for label, known in pages]
    except KeyError as error:
        raise ValueError(f"this JCAMP-DX file lacks ##{error.args[0]}") from error
    curves.sort(key=lambda curve: "IMAG" in curve[3].upper())
    x, x_name = curves[0][0], curves[0][2]
    if any(not np.array_equal(curve[0], x) for curve in curves):
        raise ValueError(
            f"this JCAMP-DX file holds {len(curves)} spectra on different axes: split it"
        )
    named = [(x_name, x)] + [(name, y) for _, y, _, name in curves]
    kinds, points = np.full(x.size, NUMBER, dtype=np.uint8), np.arange(1, x.size + 1)
    columns = [
        Column(number, name, np.char.mod("%.17e", values).astype(object), kinds, points)
        for number, (name, values) in enumerate(named, 1)
    ]
    return Table(columns, has_roles=sum("IMAG" not in curve[3].upper() for curve in curves) == 1)


def _page(label: str, labels: dict[str, str]) -> tuple[Array, Array, str, str]:
    """Return x, y and their names for one data table."""
    form, _, body = labels[label].partition("\n")
    if label == "DATATABLE":
        labels = labels | _ntuple_labels(form, labels)
    if "++" in form:
        points = int(_number(labels, "NPOINTS"))
        check_size(points, MAX_ROWS, "points")
        if points < 1:
            raise ValueError("the JCAMP-DX header promises no points")
        y = _unpack(body, points)
        x = np.linspace(_number(labels, "FIRSTX"), _number(labels, "LASTX"), points)
    else:
        cells = re.findall(r"[^\s,;]+", body.replace("?", "nan"))
        if not re.match(r"\((\w\w)\.\.\1\)", form.replace(" ", "")) or not _are_pairs(cells):
            raise ValueError(f"the JCAMP-DX table {quoted(form)} is not a list of x, y pairs")
        numbers = np.array(cells, dtype=float)
        x, y = numbers[::2] * _number({"XFACTOR": "1"} | labels, "XFACTOR"), numbers[1::2]
    y = y * _number({"YFACTOR": "1"} | labels, "YFACTOR")
    return x, y, labels.get("XUNITS", "").lower(), labels.get("YUNITS", "").lower()


def _are_pairs(cells: list[str]) -> bool:
    return bool(cells) and len(cells) % 2 == 0 and bool((classify(cells) <= NUMBER).all())


def _ntuple_labels(form: str, labels: dict[str, str]) -> dict[str, str]:
    """Translate the lists of an NTUPLES block, one entry per variable, into plain labels."""
    symbols = [symbol.strip() for symbol in labels["SYMBOL"].split(",")]
    used = re.findall(r"\w+", form) if "++" in form else list(form.strip("( "))
    if len(used) < 2 or not set(used[:2]) <= set(symbols):
        raise ValueError(f"the JCAMP-DX table {quoted(form)} does not match ##SYMBOL")
    x, y = (symbols.index(symbol) for symbol in used[:2])
    wanted = {
        "NPOINTS": ("VARDIM", y),
        "FIRSTX": ("FIRST", x),
        "LASTX": ("LAST", x),
        "XFACTOR": ("FACTOR", x),
        "YFACTOR": ("FACTOR", y),
        "XUNITS": ("UNITS", x),
        "YUNITS": ("VARNAME", y),
    }
    entries = {
        plain: labels.get(key, "").split(",")[i : i + 1] for plain, (key, i) in wanted.items()
    }
    return {
        plain: entry[0].strip() for plain, entry in entries.items() if entry and entry[0].strip()
    }


def _number(labels: dict[str, str], label: str) -> float:
    try:
        number = float(labels[label].replace(",", "."))
    except ValueError:
        number = np.nan
    if not np.isfinite(number):
        raise ValueError(f"##{label} is {quoted(labels[label])}, not a number")
    return number


def _unpack(body: str, points: int) -> Array:
    from nmrglue.fileio.jcampdx import getdataarray

    lines = [line.strip() for line in body.splitlines() if line.strip()]
    # Repeat counts are expanded in memory, so a damaged one must not get that far.
    repeats = sum(10 ** len(digits) for digits in re.findall(r"[S-Zs](\d{0,12})", body))
    values = None
    if lines and repeats <= points and all(re.match(r"[-+]?\.?\d", line) for line in lines):
        with warnings.catch_warnings(action="ignore"), suppress(IndexError, TypeError):
            values = getdataarray({"XYDATA": ["\n".join(["(X++(Y..Y))", *lines])]})
    if values is None or len(values) != points:
        found = "cannot be unpacked" if values is None else f"holds {len(values)}"
        raise ValueError(f"the JCAMP-DX header promises {points} points, but the table {found}")
    return np.asarray(values)

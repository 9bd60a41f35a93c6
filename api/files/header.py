"""The names of a table's columns, from the rows above its data."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.files.cells import CLOCK, COMMENT, DATE, NUMBER, WORD, classify, spelled
from wavecred.files.layout import Layout

_RULE = re.compile(r"[-=_+|:#*\s]*[-=_]{3}[-=_+|:#*\s]*")
_UNIT = re.compile(
    r"|-+|[(\[].*[)\]]|%T?|°.?|deg ?[CFK]?|a\.? ?u\.?|arb\.?.*|counts|cps|ppm|ppb|sec|min"
    r"|h|d|yr|dBm?|mag|rad|bar|(?i:volt|amp|ampere|watt|ohm|second|minute|hour|degree)s?"
    r"|[fpnuµμmckMG]?(?:m[23]?|s|g|V|A|W|J|N|K|Pa|Hz|eV|Jy|[lL]|mol)(?:\^?-[123]|\^[23]|[²³])?"
    r"|[CF]|[\wµ°²³^]{1,4}/[\wµ°²³^]{1,4}"
)
# Ways to split a header that does not use the data's separator. The last keeps "time (s)" whole.
_SPLITS = (r"\t+|\s{2,}", r"\s*[,;]\s*", r"\s+(?![(\[])(?![^(\[]*[)\]])")
_TAG = re.compile(r"^\s*[#~$@*>]+[A-Za-z]*\s+")  # "~A" or "#L", before the names
_LIST_TITLE = re.compile(r"~C|\[(?i:curves|columns|channels|fields|variables)")
_NUMBERED = re.compile(r"\W*((?i:col|sig|chan|field|var)[A-Za-z]*)[ ._#]*(\d+)[\s:=,;.)-]+(\S.*)")


@dataclass(frozen=True)
class Header:
    """Column names. Each of `rows` can be used to choose a column; `labels` are for display."""

    labels: list[str]
    rows: list[list[str]]
    top: int  # the index of the header's first row


def find_header(layout: Layout, first: int) -> Header:
    """Read the names, units and group names above the row of index `first`."""
    found: list[list[str]] = []
    top = first
    for index in range(first - 1, max(first - 8, -1), -1):
        if layout.blank[index] and found and not _is_units(found[-1]):
            break
        if layout.blank[index] or _RULE.fullmatch(layout.rows.text(index)[:200]):
            continue
        names = _names(layout, index, first)
        if names is None or len(found) == 3:
            break
        found.append(names)
        top = index
    if not found:
        return Header([], [], first)
    while len(found) > 1 and all(re.fullmatch(r"\d+[a-z]|%[\d.]*[a-z]", c) for c in found[0]):
        del found[0]  # the columns' formats, such as "10d"
    units = 0
    while units + 1 < len(found) and _is_units(found[units]):
        units += 1
    named = found[units] + [""] * layout.width
    if not units or not all(named[column] for column in layout.main[1:]):
        return Header(found[0], found, top)
    labels = [
        f"{name} ({unit.strip('()[]')})" if unit.strip("-()[]") else name
        for name, unit in zip(
            found[units], found[units - 1] + named[-layout.width :] * 2, strict=False
        )
    ]
    return Header(labels, [labels, *found], top)


def listed_header(layout: Layout, first: int) -> Header | None:
    """Take names that are listed above the table, a line each.

    They are numbered, as in "Column 2: mass", or fill a section such as "[Channels]".
    """
    lists: dict[str, dict[int, str]] = {}
    section = None
    for index in range(max(first - 500, 0), first):
        text = layout.rows.text(index)[:200].strip()
        if match := _NUMBERED.fullmatch(text):
            lists.setdefault(match[1], {})[int(match[2])] = _tidy(match[3])
        elif text.startswith(("~", "[")):
            section = lists.setdefault(text, {}) if _LIST_TITLE.match(text) else None
        elif section is not None and (match := re.match(r"[^\W\d][\w-]*", text)):
            section[len(section) + 1] = match[0]
    for names in lists.values():
        if list(names) == list(range(1, layout.width + 1)) and len(set(names.values())) > 1:
            return Header(list(names.values()), [list(names.values())], first)
    return None


def numeric_header(layout: Layout, first: int) -> Header | None:
    """Take the first row of numbers as names if it is ",400,410,..." or pandas' "0,1,..."."""
    rows, cells = layout.rows, layout.rows.row(first)
    if first + 3 > len(rows):
        return None
    is_header = len(cells) > 1 and layout.main[0] == 0 and not cells[0] and all(cells[1:])
    if cells == [str(number) for number in range(len(cells))]:
        below = rows.column(0, np.arange(first + 1, min(first + 21, len(rows))))[0]
        is_header = len(cells) > 2 or not _goes_on_from_zero(below, is_x=len(cells) == 2)
    return Header(cells, [cells], first) if is_header else None


def _goes_on_from_zero(cells: NDArray[Any], is_x: bool) -> bool:
    """Say whether a 0 above these cells could be one of them."""
    try:
        values = np.array([float(spelled(cell).replace(",", ".")) for cell in cells])
    except ValueError:
        return not is_x
    return bool(abs(values[0]) <= np.ptp(values) and not (is_x and values[0] == 0))


def _is_units(names: list[str]) -> bool:
    unknown = [name for name in names if not is_unit(name)]
    known = [name for name in names if name and is_unit(name)]
    if not unknown or (len(known) >= len(unknown) and max(map(len, unknown)) <= 4):
        return True
    return len(known) >= len(unknown) and len(set(known)) < len(known)  # names do not repeat


def is_unit(name: str) -> bool:
    """Say whether a cell of a header reads as a unit."""
    return bool(_UNIT.fullmatch(name))


def _names(layout: Layout, index: int, first: int) -> list[str] | None:
    """Return a row's cells if they can name the columns."""
    rows, main = layout.rows, layout.main
    cells, text = rows.row(index), rows.text(index)
    if layout.comment[index]:
        text = re.sub(r"^[\w ]*[:=]+\s*", "", COMMENT.sub("", text, count=1))
        cells[0] = COMMENT.sub("", cells[0], count=1) or ("" if rows.separator == " " else "#")
        cells = cells[1:] if not cells[0] else cells
    if len(cells) > layout.width == 1 and (classify(cells) == NUMBER).all():
        return None
    if len(cells) == 1 < layout.width and text.strip() == f'"{cells[0]}"':
        return None  # a quoted title
    if rows.separator != " " and len(cells) > 1:
        choices = [_padded(layout, cells, first)]
    else:
        splits = [cells, *(re.split(split, text.strip()) for split in _SPLITS), [text]]
        if layout.width > 1 and _TAG.match(rows.text(index)):
            untagged = _TAG.sub("", rows.text(index)).strip()
            tagless = [re.split(split, untagged) for split in _SPLITS]
            is_letter = re.match(r"\s*[#~][A-Z]\s", rows.text(index))
            splits = [cells, *tagless, *splits] if is_letter else [*splits, *tagless]
        choices = [_padded(layout, names, first) for names in splits]
        choices = [names for names in choices if len(names) == layout.width]
    for names in choices:
        kinds = classify(names)
        # "Points: 2048" and "Points,2048" are metadata; "nm,400,410" names the columns.
        metadata = any(name.endswith((":", "=")) for name in names[:-1]) and len(names) < 4
        metadata |= index > 0 and main.size <= 2 and bool(names and names[0]) and NUMBER in kinds
        if len(names) > main[-1] and not metadata and (kinds.max() >= WORD or _is_units(names)):
            return [_tidy(name) for name in names]
    return None


def _padded(layout: Layout, names: list[str], first: int) -> list[str]:
    """Supply the name that a header one short leaves out: of row numbers, or of a date's time."""
    rows = layout.rows
    if len(names) != layout.width - 1 or not names:
        return names
    kinds = list(classify(rows.row(first)))
    if rows.separator == " " and DATE in kinds and CLOCK in kinds:
        return [*names[: kinds.index(CLOCK)], "", *names[kinds.index(CLOCK) :]]
    counter = [rows.row(index)[0] for index in range(first, min(first + 3, len(rows)))]
    may_be_split = rows.separator == "," and not rows.text(first).startswith('"')  # 1,2,5 is 1, 2.5
    if counter in (["0", "1", "2"], ["1", "2", "3"]) and len(names) > 1 and not may_be_split:
        return ["", *names]
    return names


def _tidy(name: str) -> str:
    """Return a name on one line, without control characters."""
    name = re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]", "", name)
    return unicodedata.normalize("NFC", " ".join(name.split()))

"""Finding the blocks of data among titles, metadata, comments and footers."""

import re
from itertools import pairwise

import numpy as np

from wavecred.files.cells import MISSING, WORD, Rows, is_value, spelled
from wavecred.files.header import find_header
from wavecred.files.layout import TABLE_ROWS, Layout
from wavecred.wavelets.arrays import Indices

_SECTION = re.compile(r"^[\[$~*=>]|^<<|[:\]>]$")  # "[Trace]", "$DATA:", "<<END>>"
_QUALIFIED = re.compile(r"(?:[a-z.]+ |[<>~] ?)-?\d+(?:[.,]\d+)?")  # "about 12.5"
_MOST_LEADING = 100  # rows with a word for a value, between the header and the first whole row
_CONTROL = re.compile(r"(?i)(?:control|ctrl|blank|vehicle|untreated|baseline|pre-? ?dose)$")
_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt|mean|average|avg|median|min|max|std|sd)\b",
    re.IGNORECASE,
)


def find_blocks(layout: Layout) -> list[range]:
    """Return the rows of each table, from its first row of data to its last.

    Tables whose rows are unlike those of the longest are left for a search of the remainder.
    """
    runs = _runs(layout)
    core = int(np.argmax([run.size for run in runs]))
    longest = runs[core]
    shapes = _shapes(layout, longest[:: longest.size // 200 + 1])
    shapes |= _shapes(layout, np.concatenate([longest[:20], longest[-20:]]))
    alike = [run is longest or _is_alike(layout, run, longest, shapes) for run in runs]
    chains = [[runs[0]]] if alike[0] else []
    for index, (upper, lower) in enumerate(pairwise(runs), 1):
        outer = upper if index <= core else lower
        if alike[index - 1] and alike[index] and _joins(layout, upper, lower, outer):
            chains[-1].append(lower)
        elif alike[index]:
            chains.append([lower])
    blocks = []
    for chain in chains:
        data = np.concatenate(chain)
        if data[0] <= longest[0] <= data[-1] or _stands_alone(layout, data):
            blocks += [_span(layout, part) for part in _by_header(layout, data)]
    return blocks


def is_total(rows: Rows, index: int) -> bool:
    """Say whether a row is labelled as a total or a similar summary."""
    return any(map(_TOTAL.match, rows.row(index)))


def _runs(layout: Layout) -> list[Indices]:
    """Return the stretches of data that no text interrupts."""
    solid = np.flatnonzero(layout.solid)
    if not solid.size:
        raise ValueError("found no rows of numbers")
    breaks = (layout.prose | (layout.first_kind >= WORD)) & ~layout.comment
    # Text that has been seen before, such as "error" or the header, starts nothing new, unless
    # the rows change their width there.
    fresh = breaks.copy()
    fresh[breaks] = [not layout.is_repeat(index) for index in np.flatnonzero(breaks).tolist()]
    parted = np.diff(np.cumsum(fresh)[solid]) > 0
    resized = np.diff(layout.rows.widths[solid]) != 0
    parted |= resized & (np.diff(np.cumsum(breaks)[solid]) > 0)
    return np.split(solid, np.flatnonzero(parted) + 1)


def _joins(layout: Layout, upper: Indices, lower: Indices, outer: Indices) -> bool:
    """Say whether two runs with text between them may be one table.

    `outer` is the one farther from the longest run. One or two rows may be metadata.
    """
    if outer.size > 2:
        return True
    between = [i for i in range(upper[-1] + 1, lower[0]) if not layout.comment[i]]
    headings = [index for index in between if _is_heading(layout, index, lower[0])]
    if headings:
        return layout.main.size > 1 and layout.is_repeat(headings[-1])
    return sum(not layout.blank[index] for index in between) <= 1


def _stands_alone(layout: Layout, data: Indices) -> bool:
    """Say whether rows apart from the longest run are a table too."""
    above = max(data[0] - 1, 0)
    titled = layout.main.size > 1 and _is_heading(layout, above, data[0])
    return data.size >= TABLE_ROWS or (data.size > 2 and titled)


def _is_heading(layout: Layout, index: int, below: int) -> bool:
    """Tell a row that opens a table from a note, or from a word in the place of a value."""
    rows = layout.rows
    if not layout.prose[index] or layout.comment[index]:
        return False
    if layout.filled[below] == 1:
        return bool(_SECTION.search(rows.text(index).strip()))
    names = set(filter(None, rows.row(index)))
    return len(names) > 1 and bool(
        rows.widths[index] == rows.widths[below]
        if rows.separator == " "
        else layout.filled[index] >= min(layout.filled[below], layout.main.size)
    )


def _by_header(layout: Layout, data: Indices) -> list[Indices]:
    """Cut rows of data wherever the text between them gives the columns other names."""
    rows, lone = layout.rows, layout.width == 1
    texts = np.cumsum(layout.prose | layout.comment)[data]
    starts = np.flatnonzero(np.diff(texts)) + 1
    current, cuts = find_header(layout, data[0]).labels, [0]
    title = rows.text(data[0] - 1).split()[:1] if data[0] else []
    sizes = np.diff([0, *starts, data.size])
    is_even = bool(title) and sizes[0] >= 2 * TABLE_ROWS and not np.ptp(sizes)
    known: dict[tuple[str, ...], list[str]] = {}
    for start, stop in pairwise([*starts.tolist(), data.size]):
        if stop - start <= 2 or start - cuts[-1] <= 2:
            continue
        first, between = data[start], range(data[start - 1] + 1, data[start])
        headed = any(_is_heading(layout, index, first) for index in between)
        if lone:
            # With no x to restart, only the text tells: a title like the first, one set apart,
            # or one of several that each stand above as many values.
            apart = rows.lines[between[0]] - rows.lines[between[0] - 1] > 1
            apart &= rows.lines[first + 1] - rows.lines[first] == 1
            if headed or apart or is_even or (title and rows.text(first - 1).split()[:1] == title):
                cuts.append(start)
            continue
        text = tuple(map(rows.text, between[-4:]))
        if text not in known:
            known[text] = find_header(layout, first).labels
        names = known[text]
        kin = any(name and name == other for name, other in zip(names, current, strict=False))
        bare = [label.partition(" (")[0] for label in current]  # a repeat may leave out the units
        # Words that share nothing with the header, where x goes straight on, are only a note.
        is_new = kin or (headed and not _goes_on(layout, data[start - 2 : start + 1]))
        if is_new and names not in (current, bare):
            current = names
            cuts.append(start)
    return np.split(data, cuts[1:])


def _goes_on(layout: Layout, three: Indices) -> bool:
    """Say whether the first column steps into the third of these rows as into the second."""
    cells = layout.rows.column(layout.main[0], three)[0]
    try:
        before, across = np.diff([float(spelled(cell).replace(",", ".")) for cell in cells])
    except ValueError:
        return False
    return bool(abs(across - before) < abs(before) / 2)


def _span(layout: Layout, data: Indices) -> range:
    first, last = int(data[0]), int(data[-1])
    while last > first and is_total(layout.rows, last) and not is_total(layout.rows, first):
        last -= 1
    return _without_odd_top(layout, range(_extend(layout, first, -1), _extend(layout, last, 1) + 1))


def _without_odd_top(layout: Layout, block: range) -> range:
    """Leave out a header of numbers, such as "10 0.02 80", that is not as wide as the table."""
    rows = layout.rows
    if len(block) < 3 * TABLE_ROWS:
        return block
    top = rows.part(block.start, block.start + 3 * TABLE_ROWS)
    body = top.widths[TABLE_ROWS:]
    odd = np.flatnonzero((top.widths != body[0]) & (top.count(is_value(top.kinds)) > 0))
    if not odd.size or np.ptp(body):
        return block
    names = find_header(layout, block.start).labels
    above = rows.text(block.start - 1).strip() if names else ""
    if names and not _SECTION.search(above) and (body[0] > 1 or odd[0]):
        return block  # under names, they are rows of data, however faulty
    return block[odd[-1] + 1 :] if odd[0] == 0 or odd.size > 1 else block


def _is_alike(layout: Layout, run: Indices, longest: Indices, shapes: set[tuple[int, str]]) -> bool:
    """Tell more of the longest run's data from a few numbers in a header, or another table."""
    widths = layout.rows.widths
    if run.size >= TABLE_ROWS:
        return bool(np.isin(widths[run], widths[longest[:: longest.size // 200 + 1]]).mean() > 0.5)
    return any(
        widths[index] == layout.width
        and 2 * len(_shapes(layout, [index]) & shapes) >= layout.main.size
        for index in run
    )


def _shapes(layout: Layout, indices: Indices | list[int]) -> set[tuple[int, str]]:
    """Return how the main cells are written: "-12.345" and "67.8" have the same shape."""
    return {
        (int(column), re.sub(r"\d", "0", re.sub(r"(?<=[.,])\d+|[-+ ]", "", spelled(cell))))
        for column in layout.main
        for cell in layout.rows.column(column, np.asarray(indices))[0]
    }


def _is_mistyped(layout: Layout, index: int, edge: int) -> bool:
    """Say whether a row with text, next to the block's `edge`, is data all the same."""
    rows = layout.rows
    under_header = 0 < index < edge and layout.texts[index - 1] == layout.main.size
    if layout.main.size == 1:
        return under_header and index == 1 and bool(_QUALIFIED.fullmatch(rows.text(index).strip()))
    if not layout.values[index] or rows.widths[index] != layout.width or is_total(rows, index):
        return False
    if index < edge and _leads_to_header(layout, index):
        return True
    if under_header:
        return False
    adjacent = rows.lines[index] - rows.lines[edge] == 1
    return bool(adjacent and min(_shapes(layout, [index])) == min(_shapes(layout, [edge])))


def _leads_to_header(layout: Layout, index: int) -> bool:
    """Say whether only rows like "0,BLQ" or "control,98" stand between this one and the header."""
    rows = layout.rows
    for row in range(index, max(index - _MOST_LEADING, 0), -1):
        # "Points,30" is metadata, and "nm,400,410" names the columns.
        is_named = layout.first_kind[row] == WORD and not any(map(_CONTROL.match, rows.row(row)))
        if is_named or not layout.values[row] or rows.widths[row] != layout.width:
            return False
        if layout.texts[row - 1] == layout.main.size:
            return bool(rows.lines[index] - rows.lines[row - 1] == index - row + 1)
    return False


def _extend(layout: Layout, edge: int, step: int) -> int:
    """Move an end of the block outwards over rows with missing or mistyped values."""
    rows, alone = layout.rows, layout.main.size == 1
    index = edge + step
    while 0 <= index < len(rows) and not layout.comment[index]:
        partial = layout.values[index] > 0 and rows.widths[index] > 1
        if layout.blank[index]:
            pass
        elif not layout.texts[index] and not layout.prose[index] and not is_total(rows, index):
            ruled = step < 0 and rows.text(index).strip().endswith("-")
            if not (partial or (alone and layout.first_kind[index] == MISSING and not ruled)):
                break
            edge = index
        elif _is_mistyped(layout, index, edge):
            edge = index
        else:
            break
        index += step
    return edge

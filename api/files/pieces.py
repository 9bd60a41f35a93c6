"""The curves that a file's tables hold, numbered as blocks, and the choice among them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.curve import Curve
from wavecred.files.cells import is_value, quoted
from wavecred.files.parser import Parser
from wavecred.files.selection import Selection, Wanted, select
from wavecred.files.strays import without_strays
from wavecred.files.subsets import Condition, Group, groups, matching, within
from wavecred.files.sweeps import curve_starts, with_apexes_settled
from wavecred.files.table import Column, Table, counted
from wavecred.wavelets.arrays import Indices

_MINOR = 10  # a table with other columns and this many times fewer rows only goes with the data
_MOST_LISTED = 8


@dataclass(frozen=True)
class Request:
    """What a user asks of a file, checked."""

    columns: Wanted
    block: int | str | None
    where: list[Condition]
    range: Sequence[Any] | None
    skip: int | None
    decimal: str | None
    dates: str | None


@dataclass(frozen=True, eq=False)
class Piece:
    """The rows of one block, in one group. If they cannot be read as asked, `fault` says why."""

    parser: Parser
    rows: Indices
    chosen: Selection | None = None
    x: NDArray[Any] = field(default_factory=lambda: np.zeros(0))
    group: Group = ()
    notes: tuple[str, ...] = ()
    fault: str = ""
    number: int = 1

    def curve(self, source: str, y: Column) -> Curve:
        assert self.chosen
        return self.parser.curve(source, self.chosen, y, self.rows, self.x, list(self.notes))

    def __str__(self) -> str:
        table = self.parser.table
        first, last = table.lines[self.rows[[0, -1]]]
        names = [column.name for column in table.columns if column.name]
        parts = [f"lines {first}-{last}" if table.rows else f"{self.rows.size} points"]
        if self.x.size and self.x.dtype.kind == "f" and self.chosen and self.chosen.x:
            parts.append(f"x from {self.x[0]:g} to {self.x[-1]:g}")
        if title := table.title or _title(table, self.rows[0]):
            parts.append(quoted(title))
        if names:
            parts.append(
                "columns " + ", ".join(map(quoted, names[:5])) + ", ..." * (len(names) > 5)
            )
        return f"{self.number} ({', '.join(parts)})"


def find_pieces(tables: list[Table], request: Request) -> list[Piece]:
    """Return the blocks that were asked for. Unless all were, each group has one."""
    named = [table for table in tables if request.columns.is_in(table, by_start=False)]
    named = named or [table for table in tables if request.columns.is_in(table, by_start=True)]
    grouped: dict[Group, list[Piece]] = defaultdict(list)
    meant = set()
    for table in tables:
        pieces = _pieces(table, request, is_alone=len(tables) == 1)
        meant |= {pieces[0].parser} if table in named else set()
        for piece in pieces:
            blocks = grouped[piece.group]
            blocks.append(replace(piece, number=len(blocks) + 1))
    if request.columns.by and len(grouped) > 1:  # tables that lack the column are in no group
        for piece in grouped.pop((), []):
            if piece.parser in meant:
                raise ValueError(piece.fault)
    if not meant:
        raise ValueError(f"no block has all of those columns: {_listing(grouped[()])}")
    pieces = [piece for blocks in grouped.values() for piece in _choose(blocks, meant, request)]
    if not pieces:
        raise ValueError("no row lies in --range (range= in Python)")
    return pieces


def _pieces(table: Table, request: Request, is_alone: bool) -> list[Piece]:
    parser = Parser(table, request.decimal, request.dates)
    try:
        if table.fault:
            raise ValueError(table.fault)
        if request.skip != 0 and (first := parser.plain(table.columns[0])) is not None:
            parser = _with(parser, without_strays(table, first))
        paragraphs = _paragraphs(parser.table)
        if request.where:
            kept = matching(parser.table, request.where, request.decimal)
            note = f"kept {kept.sum()} of {kept.size} rows, by the values asked for"
            parser, paragraphs = _with(parser, parser.table.take(kept, note)), paragraphs[kept]
        chosen = select(parser.table, request.columns, parser.steps)
        if chosen.error and len(chosen.ys) > 1:
            raise ValueError("one column of error bars cannot serve several curves")
        return _split(parser, chosen, paragraphs, request)
    except ValueError as fault:
        if is_alone:
            raise
        # Its blocks still count, so that the others keep their numbers.
        rows = np.arange(len(parser.table))
        starts = _starts(parser, None, rows, _paragraphs(parser.table))
        return [Piece(parser, part, fault=str(fault)) for part in np.split(rows, starts[1:])]


def _with(parser: Parser, table: Table) -> Parser:
    return parser if table is parser.table else Parser(table, parser.decimal, parser.dates)


def _paragraphs(table: Table) -> Indices:
    """Count, for each row, the places above it where lines were skipped."""
    gaps = np.diff(table.lines, prepend=table.lines[0])
    return np.cumsum(gaps > max(np.quantile(gaps[1:], 0.25) if gaps.size > 1 else 1, 1))


def _split(parser: Parser, chosen: Selection, paragraphs: Indices, request: Request) -> list[Piece]:
    table, x = parser.table, parser.positions(chosen.x).values
    placed, notes = ~np.isnan(x), []
    if not placed.all():
        lost = is_value(chosen.ys[0].kinds)
        if lost[~placed].sum() > lost[placed].sum():
            raise ValueError(
                f"most values have no x: {counted(table.lines[lost & ~placed], 'row')}; "
                "fill x in, or give --x row to count the rows"
            )
        notes.append(f"skipped {counted(table.lines[~placed], 'row')} with no x")
        paragraphs = paragraphs + np.cumsum(~placed)
    pieces = []
    for group, members in groups(table, chosen.by, request.decimal).items():
        rows = members[placed[members]]
        is_whole = request.block == "merge" or table.is_spectrum
        starts = [0] if is_whole else _starts(parser, chosen.x, rows, paragraphs)
        if len(starts) > 1 and chosen.x and (y := parser.plain(chosen.ys[0])) is not None:
            along = parser.floats(chosen.x)[rows]
            starts = with_apexes_settled(starts, along, y[rows], paragraphs[rows])
        label = ", ".join(f"{c.label} is {v!r}" for c, v in zip(chosen.by, group, strict=True))
        said = (*notes, f"the rows where {label}") if group else tuple(notes)
        for part in np.split(rows, starts[1:]) if rows.size else ():
            at = x[part] if chosen.x else np.arange(1.0, part.size + 1)
            pieces.append(Piece(parser, part, chosen, at, group, said))
    return pieces


def _starts(parser: Parser, x: Column | None, rows: Indices, paragraphs: Indices) -> list[int]:
    """Find where curves start. Without an x, the first column may still restart after a note."""
    if x is not None:
        return curve_starts(parser.floats(x)[rows].astype(float), paragraphs[rows])
    if len(parser.table.columns) > 1 and rows.size and np.ptp(paragraphs[rows]):
        with suppress(ValueError):
            starts = _starts(parser, parser.table.columns[0], rows, paragraphs)
            return [s for s in starts if not s or paragraphs[rows[s]] > paragraphs[rows[s - 1]]]
    return [0]


def _choose(blocks: list[Piece], meant: set[Parser], request: Request) -> list[Piece]:
    if isinstance(request.block, int):
        if request.block > len(blocks):
            raise ValueError(f"there is no block {request.block}, only {_listing(blocks)}")
        rivals = [blocks[request.block - 1]]
    else:
        rivals = [piece for piece in blocks if piece.parser in meant]
        largest = max(rivals, key=lambda piece: piece.rows.size)
        minor = [piece for piece in rivals if _is_minor(piece, largest)]
        if sum(map(_size, minor)) < _size(largest):
            rivals = [piece for piece in rivals if piece not in minor]
    if len(blocks) > 1:
        said = f"one of {len(blocks)} blocks, which --block N chooses from: "
        rivals = [replace(piece, notes=(*piece.notes, f"{said}{piece}")) for piece in rivals]
    if request.range is not None:
        rivals = [cut for piece in rivals if (cut := _cut(piece, request.range)).rows.size]
    if len(rivals) > 1 and request.block != "all":
        is_one_table = len({piece.parser for piece in rivals}) == 1
        merge = "; if they are one curve, give --block merge" * is_one_table
        raise ValueError(
            f"the file holds {len(rivals)} curves: choose with --block N (block= in Python), or "
            f"fit each with --block all (read_many){merge}. The blocks are {_listing(rivals)}"
        )
    return rivals


def _size(piece: Piece) -> int:
    return piece.rows.size * len(piece.parser.table.columns)


def _is_minor(piece: Piece, largest: Piece) -> bool:
    names, others = ([c.name for c in p.parser.table.columns] for p in (piece, largest))
    return names != others and _MINOR * piece.rows.size <= largest.rows.size


def _cut(piece: Piece, ends: Sequence[Any]) -> Piece:
    if not piece.chosen:
        return piece
    kept = within(piece.x, ends, piece.parser.positions(piece.chosen.x).unit)
    notes = (*piece.notes, f"kept {kept.sum()} of {kept.size} rows, by the range of x")
    return replace(piece, rows=piece.rows[kept], x=piece.x[kept], notes=notes)


def _title(table: Table, row: int) -> str:
    """Return the nearest text above a block that is not its header."""
    line = table.lines[row]
    skipped = line - table.lines[row - 1] - 1 if row else 4
    names = {name for column in table.columns[:20] for name in column.aliases if name}
    for text in reversed(table.above(line, min(max(skipped, 0), 4))):
        is_words = any(map(str.isalpha, text.replace("e", "").replace("E", "")))
        if is_words and sum(name in text for name in names) < 2:
            return text.strip(' "\t,;')
    return ""


def _listing(pieces: list[Piece]) -> str:
    more = len(pieces) - _MOST_LISTED
    return "; ".join(map(str, pieces[:_MOST_LISTED])) + f"; and {more} more" * (more > 0)

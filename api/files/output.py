"""Writing a command's table and plot, whole or not at all."""

import csv
import os
import re
import shutil
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from matplotlib.figure import Figure

from wavecred.progress import progress
lazy from wavecred.plots import style

type Columns = Mapping[str, ArrayLike]

_SEPARATORS = {".csv": ",", ".txt": ",", ".tsv": "\t"}
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_ROWS_PER_CHUNK = 50_000
# What a spreadsheet would run as a formula. A plain signed number is harmless.
_FORMULA = re.compile(r"(?![-+][\d.]+(?:e[-+]\d+)?$)\s*[-=+@]|[\t\r]")


@dataclass(frozen=True)
class Outputs:
    """Where a command's results go. Make it with `checked`, before the work starts."""

    table: Path | None
    plot: Path | None
    table_to_stdout: bool

    @classmethod
    def checked(cls, table: str | None, plot: str | None, inputs: Iterable[str] = ()) -> Outputs:
        """Refuse paths that cannot be written or that name an input. A table of "-" is stdout."""
        taken = {Path(os.path.realpath(name)): "an input" for name in inputs if name != "-"}
        table_path = plot_path = None
        if table == "-" and sys.stdout is None:
            raise ValueError("cannot write the table: standard output is closed")
        if table is not None and table != "-":
            table_path = _writable(table, tuple(_SEPARATORS), taken)
            taken[table_path] = "the table"
        if plot is not None:
            plot_path = _writable(plot, _PLOT_SUFFIXES, taken)
        return cls(table_path, plot_path, table == "-")

    def say(self, text: object) -> None:
        """Print a summary, out of the way of a table on standard output."""
        if stream := sys.stderr if self.table_to_stdout else sys.stdout:
            with _writing("the summary"):
                print(text, file=stream, flush=True)

    def write(self, table: Callable[[], Columns], figure: Callable[[], Figure]) -> None:
        """Build whichever outputs were asked for, and put them in place once all are complete."""
        drafts = {
            path: path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
            for path in (self.table, self.plot)
            if path
        }
        with ExitStack() as cleanup:
            for draft in drafts.values():
                cleanup.callback(draft.unlink, missing_ok=True)
            if self.plot:
                drawn = figure()
                with _writing(self.plot):
                    style.save(drawn, drafts[self.plot])
            if self.table:
                separator = _SEPARATORS.get(self.table.suffix.lower(), ",")
                draft = drafts[self.table]
                with _writing(self.table), draft.open("w", encoding="utf-8", newline="") as stream:
                    write_table(stream, table(), separator)
            if self.table_to_stdout:
                with _writing("standard output"):
                    write_table(sys.stdout, table())
                    sys.stdout.flush()
            for path, draft in drafts.items():
                with _writing(path):
                    if path.exists():
                        shutil.copymode(path, draft)
                    draft.replace(path)


@contextmanager
def _writing(name: Path | str) -> Iterator[None]:
    """Name the user's file, not its draft, in an error."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OSError(f"cannot write {name}: {(error.strerror or str(error)).lower()}") from error


def write_table(stream: TextIO, columns: Columns, separator: str = ",") -> None:
    """Write columns of equal length as CSV.

    Numbers are in full, dates in ISO 8601 and durations in days; NaN is an empty cell.
    """
    arrays = [with_coarsest_unit(np.asarray(column)) for column in columns.values()]
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    rows = len(arrays[0])
    with progress(rows, "rows") as bar:
        for start in range(0, rows, _ROWS_PER_CHUNK):
            chunk = [_cells(array[start : start + _ROWS_PER_CHUNK]) for array in arrays]
            if len(arrays) > 1 and all(array.dtype.kind in "fbiuMm" for array in arrays):
                # Nothing needs quotes, and the csv module's search for them is slow.
                lines = zip(*(map(str, cells) for cells in chunk), strict=True)
                stream.write("\n".join(map(separator.join, lines)) + "\n")
            else:
                writer.writerows(zip(*chunk, strict=True))
            bar.update(len(chunk[0]))


def _writable(name: str, suffixes: tuple[str, ...], taken: Mapping[Path, str]) -> Path:
    path = Path(os.path.realpath(name))  # a link's target is replaced, not the link
    for other, role in taken.items():
        if path == other or (path.exists() and other.exists() and path.samefile(other)):
            raise ValueError(f"cannot write {name}: it would overwrite {role}")
    if path.exists() and not path.is_file():
        raise ValueError(f"cannot write {name}: it is a folder or a device, not a file")
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"cannot write {name}: the name must end in {' or '.join(suffixes)}")
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {name}: the folder {path.parent} does not exist")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise ValueError(f"cannot write {name}: permission denied")
    return path


def with_coarsest_unit(values: NDArray[Any]) -> NDArray[Any]:
    """Drop the parts of dates that are zero throughout, so that days print as days."""
    if values.dtype.kind == "M":
        for unit in ("D", "s", "ms", "us"):
            coarse = values.astype(f"datetime64[{unit}]")
            if np.array_equal(coarse, values, equal_nan=True):
                return coarse
    return values


def _cells(values: NDArray[Any]) -> list[Any]:
    match values.dtype.kind:
        case "M":
            return list(np.datetime_as_string(values).tolist())
        case "m":
            return _cells(values / np.timedelta64(1, "D"))
        case "f":
            cells = values.astype(object)
            cells[np.isnan(values)] = ""
            return list(cells)
        case "b" | "i" | "u":
            return list(values.astype(int).tolist())
        case _:
            return [_inert(cell) if isinstance(cell, str) else cell for cell in values.tolist()]


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text

"""Lists of what a curve was shown to do, and where."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.axis import spell
from wavecred.results.base import Result

_MOST_PRINTED = 40


@dataclass(frozen=True)
class Finding:
    """One established statement about a curve.

    Attributes
    ----------
    kind : str
        "rise", "fall", "peak" or "dip"; or "above" or "below".
    start, end : number or date
        The interval of x that the statement is about.
    position : number or date
        The best single x for it.
    """

    kind: str
    start: Any
    end: Any
    position: Any


@dataclass(frozen=True, eq=False, repr=False)
class Findings(Result):
    """A sequence of `Finding`, in the order of x. It is false if nothing was found."""

    found: tuple[Finding, ...]

    def __len__(self) -> int:
        return len(self.found)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.found)

    def __getitem__(self, index: int) -> Finding:
        return self.found[index]

    def table(self) -> dict[str, NDArray[Any]]:
        """Return the columns kind, start, end and position, as ``pandas.DataFrame`` takes them."""
        return _columns(self.found)

    def _of_kind(self, kind: str) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.found if finding.kind == kind)

    def _listing(self) -> str:
        if not self.found:
            return "  none is established"
        columns = [
            [name, *spell(column)] for name, column in _columns(self.found[:_MOST_PRINTED]).items()
        ]
        padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
        lines = [f"  {'  '.join(row)}".rstrip() for row in zip(*padded, strict=True)]
        hidden = len(self.found) - _MOST_PRINTED
        return "\n".join(lines + [f"  and {hidden} more"] * (hidden > 0))


def _columns(found: Sequence[Finding]) -> dict[str, NDArray[Any]]:
    names = "kind", "start", "end", "position"
    return {name: np.array([getattr(finding, name) for finding in found]) for name in names}

"""Lists of what a curve was shown to do, and where."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.axis import spell
from wavecred.results.base import Result
from wavecred.results.listings import listing, listing_as_html, shown_rows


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

    def _sizes(self) -> NDArray[Any]:
        """Return what ranks the findings, for a listing that cannot show them all."""
        return np.array([finding.end - finding.start for finding in self.found])

    def _listing(self) -> str:
        columns = _columns([self.found[row] for row in shown_rows(len(self), self._sizes)])
        return listing({name: spell(column) for name, column in columns.items()}, len(self))

    def _repr_html_(self) -> str:
        return listing_as_html(self._caption(), self.table(), self._sizes)


def _columns(found: Sequence[Finding]) -> dict[str, NDArray[Any]]:
    names = "kind", "start", "end", "position"
    return {name: np.array([getattr(finding, name) for finding in found]) for name in names}

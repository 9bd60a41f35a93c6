"""What every result shares: read-only arrays, and a table in notebooks."""

from collections.abc import Mapping
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from wavecred.axis import spell
from wavecred.wavelets.arrays import Immutable

_MOST_ROWS = 20


class Result(Immutable):
    """The base of a result. One with a ``table()`` of columns shows it in a notebook."""

    def _repr_html_(self) -> str | None:
        table = getattr(self, "table", None)
        return None if table is None else html_table(self._caption(), table())

    def _caption(self) -> str:
        return str(self).partition("\n")[0]


def html_table(caption: str, columns: Mapping[str, ArrayLike]) -> str:
    """Return the first rows as HTML, in which all text stays text."""
    arrays = [np.atleast_1d(column) for column in columns.values()]
    cells = zip(*(spell(array[:_MOST_ROWS]) for array in arrays), strict=True)
    rows = ["".join(f"<th>{escape(str(name))}</th>" for name in columns)]
    rows += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in cells]
    hidden = max(map(len, arrays), default=0) - _MOST_ROWS
    if hidden > 0:
        rows.append(f'<td colspan="{len(arrays)}">and {hidden:,} more rows</td>')
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    # The classes keep MathJax from reading dollar signs in names.
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<caption>{escape(caption)}</caption>{body}</table>"

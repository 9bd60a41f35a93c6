"""Reading all the curves of a file."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from typing import Any, Literal

from wavecred.curve import Curve
from wavecred.files.reading import Unreadable, read_each
from wavecred.files.selection import Key
from wavecred.files.subsets import Where


def read_many(
    path: str | os.PathLike[str],
    x: Key | None = None,
    y: Key | Sequence[Key] | None = None,
    error: Key | None = None,
    *,
    by: Key | Sequence[Key] | None = None,
    block: int | Literal["all", "merge"] | None = None,
    where: Where | None = None,
    range: Sequence[Any] | None = None,
    skip: int | None = None,
    sheet: Key | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    transpose: bool = False,
) -> dict[Any, Curve]:
    """Read every curve of a long table, a wide table or a file of several blocks.

    Parameters
    ----------
    path, x, error, where, range, skip, sheet, decimal, dates, transpose
        As for `read`.
    y : column or list of columns, optional
        By default, every column of numbers that has no other role.
    by : column or list of columns, optional
        Each value, or combination of values, has a curve of its own.
    block : int or "merge", optional
        By default, every block.

    Returns
    -------
    dict of Curve
        In the file's order. A key is what tells its curve from the others: the values of `by`,
        then the block's number if there are several, then y's name if there are several. Several
        parts make a tuple. A lone curve has y's name. A column or group with no numbers at all is
        left out, with a warning on the ``wavecred`` logger.

    Raises
    ------
    ValueError
        As `read` does, for any one of the curves.
    """
    found = read_each(
        path, x, y, error, by=by, block="all" if block is None else block,
        where=where, range=range, skip=skip, sheet=sheet, decimal=decimal, dates=dates,
        transpose=transpose,
    )  # fmt: skip
    curves = {key: curve for key, curve in found.items() if isinstance(curve, Curve)}
    for key, curve in found.items():
        if isinstance(curve, Unreadable):
            if not (curve.is_empty and curves):
                raise ValueError(curve.message)
            logging.getLogger("wavecred").warning("left out %r: %s", key, curve.message)
    return curves

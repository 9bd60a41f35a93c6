"""Bands as the columns of a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.files.output import with_coarsest_unit
lazy from wavecred.results.band import Band

type Table = dict[str, NDArray[Any]]


def band_table(band: Band, *, with_data: bool = False) -> Table:
    """Return x, estimate, lower and upper.

    `with_data`, for a band on its curve's own x, adds y (the mean, where x is tied) and a flag
    for outliers.
    """
    table = band.table()
    if with_data and band.curve is not None:
        seen = ~np.isnan(band.curve.y)
        row = np.searchsorted(band.x, band.curve.x)
        counts = np.bincount(row[seen], minlength=band.x.size)
        sums = np.bincount(row[seen], band.curve.y[seen], band.x.size)
        table["y"] = sums / np.where(counts, counts, np.nan)
        table["outlier"] = np.zeros(band.x.size, dtype=bool)
        table["outlier"][row[np.asarray(band.outliers, dtype=int)]] = True
    return table


def stacked(tables: Mapping[str, Table]) -> Table:
    """Join tables end to end, under a first column that names each row's curve."""
    sizes = [table["x"].size for table in tables.values()]
    joined = {"curve": np.array(list(tables), dtype=object).repeat(sizes)}
    for key in next(iter(tables.values())):
        parts = [table[key] for table in tables.values()]
        if len({part.dtype.kind for part in parts}) > 1:  # dates in one file, numbers in another
            parts = [with_coarsest_unit(part).astype(str) for part in parts]
        joined[key] = np.concatenate(parts)
    return joined

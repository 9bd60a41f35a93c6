"""Tables in NumPy's .npy format."""

import io
import math
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from wavecred.files.cells import classify
from wavecred.files.source import MAX_CELLS, MAX_ROWS, check_size
from wavecred.files.table import Column, Table


def is_array(data: bytes) -> bool:
    return data.startswith(npy.MAGIC_PREFIX)


def read_array(data: bytes, skip: int, transpose: bool) -> Table:
    """Read a vector, a matrix or an array of records. Pickled objects are never loaded."""
    array, notes = np.atleast_1d(_load(data).squeeze()), []
    if array.ndim > (1 if array.dtype.names else 2) or not array.size:
        raise ValueError(f"an array of shape {array.shape} is not a table: save rows and columns")
    if array.dtype.names:
        fields = [(name, array[name]) for name in array.dtype.names]
    else:
        if array.ndim == 2 and (transpose or len(array) <= 3 < array.shape[1]):
            array, notes = array.T, ["each row was read as a column"]
        fields = [("", values) for values in array.reshape(len(array), -1).T]
    check_size(len(array), MAX_ROWS, "rows")
    if skip >= len(array):
        raise ValueError(f"nothing is left after skipping {skip} rows")
    columns = [_column(number, *field) for number, field in enumerate(fields, 1)]
    return Table(columns, notes).take(slice(skip, None))


def _load(data: bytes) -> NDArray[Any]:
    stream = io.BytesIO(data)
    try:
        is_first = npy.read_magic(stream) == (1, 0)
        header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        shape, _, dtype = header(stream)
        # The header is believed only as far as the file bears it out.
        if not dtype.hasobject and math.prod(shape) * dtype.itemsize > len(data):
            raise ValueError("it is cut short")
        check_size(math.prod(shape) * len(dtype.names or "1"), MAX_CELLS, "cells")
        return npy.read_array(io.BytesIO(data), allow_pickle=False)
    except (ValueError, SyntaxError, TokenError, TypeError) as error:
        raise ValueError(f"this .npy file cannot be read: {error}") from error


def _column(number: int, name: str, values: NDArray[Any]) -> Column:
    if values.ndim > 1 or values.dtype.kind not in "biufMUS":
        raise ValueError(f"column {number} holds {values.dtype}: save real numbers or dates")
    if values.dtype.kind in "biuf":
        return Column.of_numbers(number, name, values.astype(float))
    cells = [cell.replace("\0", "") for cell in values.astype(str).tolist()]
    lines = np.arange(1, values.size + 1)
    return Column(number, name, np.array(cells, dtype=object), classify(cells), lines)

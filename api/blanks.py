"""The option `blank=`, checked against the curve."""

from typing import Any

import numpy as np

from wavecred.axis import Axis
from wavecred.bayes.noise.blank import shortest_blank
from wavecred.curve import Curve
from wavecred.inputs import as_curve, counts_rows
from wavecred.wavelets.arrays import Array

_SAME_RATE = 0.05


def blank_values(blank: Any, curve: Curve) -> Array:
    """Return the record's values in order, if it can stand for the noise of this curve."""
    try:
        record = as_curve(blank, None, None)
    except ValueError as error:
        raise ValueError(f"the blank: {error}") from None
    values = record.y[np.argsort(record.x, kind="stable")]
    values = values[~np.isnan(values)]
    fewest = shortest_blank(np.unique(curve.x[~np.isnan(curve.y)]).size)
    if values.size < fewest:
        raise ValueError(
            f"the blank is too short to help: it has {values.size} values and needs {fewest}; "
            "four times the curve's length is best"
        )
    if np.ptp(values) == 0:
        raise ValueError("the blank is constant, so it shows no noise")
    if record.x.dtype.kind == curve.x.dtype.kind and not any(map(_has_no_x, (record, curve))):
        own, wanted = _step(record), _step(curve)
        if abs(own - wanted) > _SAME_RATE * wanted:
            raise ValueError(
                f"the blank has a step in x of {own:.4g} and the curve of {wanted:.4g}, but they "
                "must be sampled at one rate; if they are, give the blank's values alone"
            )
    return values


def _has_no_x(curve: Curve) -> bool:
    """Say whether x only numbers the rows: from 0 for an array, from 1 for a file."""
    return curve.x.dtype.kind == "f" and (counts_rows(curve.x) or counts_rows(curve.x - 1))


def _step(curve: Curve) -> float:
    x = Axis.of(curve.x).numbers(np.unique(curve.x))
    return float(np.median(np.diff(x))) if x.size > 1 else 0.0

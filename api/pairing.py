"""The difference between two groups of replicates, from the curves themselves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavecred.axis import Axis
from wavecred.bayes.mean_curve import Average, MeanInference, infer_mean, twice_measured
from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.curve import Curve
from wavecred.replicates import on_one_grid
from wavecred.view import View
from wavecred.wavelets.arrays import Array, Indices

_SAME_GRID = 0.9  # of all the x in the shared range
_MOST_LISTED = 5


def unpaired_difference(a: View, b: View, y_name: str) -> View | None:
    """Return the view of a - b, if both are means of replicates on one grid.

    Fitted directly, the difference is free of whatever detail the two means have in common.
    """
    if _group(a) is None or _group(b) is None:
        return None
    (x_a, curves_a), (x_b, curves_b) = _curves(a), _curves(b)
    x, in_a, in_b = np.intersect1d(x_a, x_b, assume_unique=True, return_indices=True)
    if x.size < FEWEST_POINTS or x.size < _SAME_GRID * (1 + max(np.ptp(in_a), np.ptp(in_b))):
        return None
    where = Axis.of(x).numbers(x)
    average = Average.of(where, curves_a[:, in_a]) - Average.of(where, curves_b[:, in_b])
    return _view(x, average, None, a.curve.x_name, y_name)


def paired_difference(a: View, b: View, y_name: str) -> View:
    """Return the view of the mean difference within pairs."""
    first, second = _group(a), _group(b)
    if first is None or second is None:
        raise ValueError("paired=True takes two results of fit_replicates, whose curves pair up")
    order = _partners(first, second)
    (x_a, curves_a), (x_b, curves_b) = _curves(a), _curves(b)
    rows = [(x_a, y) for y in curves_a] + [(x_b, y) for y in curves_b[order]]
    x, table, bias = on_one_grid(rows)
    differences = table[: order.size] - table[order.size :]
    shared = twice_measured(differences)
    if shared.sum() < FEWEST_POINTS:
        raise ValueError(
            f"a paired difference needs {FEWEST_POINTS} or more x at which two pairs have both "
            f"values, not {shared.sum()}"
        )
    x, differences = x[shared], differences[:, shared]
    # The bias is a mean over both groups, of which only one was interpolated.
    average = Average.of(Axis.of(x).numbers(x), differences, 2 * bias[shared])
    return _view(x, average, differences, a.curve.x_name, y_name)


def _group(view: View) -> MeanInference | None:
    inference = view.fitted.inference
    return inference if isinstance(inference, MeanInference) else None


def _curves(view: View) -> tuple[NDArray[Any], Array]:
    """Return a group's x and curves. Those of a fit in logs average to its geometric mean."""
    group = _group(view)
    assert group is not None
    centre = group.samples.y
    curves = np.exp(centre) * (1 + group.curves - centre) if view.scale.log else group.curves
    return view.sample_positions(group.samples), curves


def _partners(a: MeanInference, b: MeanInference) -> Indices:
    """Return the row of b that pairs with each of a: by key if both have keys, else by order."""
    if a.keys is None or b.keys is None or a.keys == b.keys:
        if len(a.curves) != len(b.curves):
            counts = f"{len(a.curves)} curves and the second {len(b.curves)}"
            raise ValueError(f"the pairs do not match: the first group has {counts}")
        return np.arange(len(a.curves))
    keys_a, keys_b = _own_parts(a.keys), _own_parts(b.keys)
    if len(set(keys_a)) < len(keys_a) or len(set(keys_b)) < len(keys_b):
        raise ValueError("the pairs do not match: two curves of one group have the same name")
    if alone := sorted(map(str, set(keys_a) ^ set(keys_b))):
        listed = ", ".join(alone[:_MOST_LISTED]) + ", ..." * (len(alone) > _MOST_LISTED)
        raise ValueError(
            f"the pairs do not match: only one group has {listed}; give partners the same name, "
            "or give lists to pair them in order"
        )
    rows = {key: row for row, key in enumerate(keys_b)}
    return np.array([rows[key] for key in keys_a])


def _own_parts(keys: tuple[Any, ...]) -> list[Any]:
    """Drop the parts that all of a group's keys share, as the group in (group, subject)."""
    if not all(isinstance(key, tuple) and len(key) == len(keys[0]) for key in keys):
        return list(keys)
    parts = [part for part in zip(*keys, strict=True) if len(set(part)) > 1]
    return list(parts[0] if len(parts) == 1 else zip(*parts, strict=True)) or list(keys)


def _view(x: NDArray[Any], average: Average, pairs: Array | None, x_name: str, y_name: str) -> View:
    inference = infer_mean(Axis.of(x).numbers(x), average, np.zeros((0, x.size)))
    curve = Curve(x, average.y, x_name=x_name, y_name=y_name, replicates=pairs)
    return View.of(inference, curve)

"""The mean of repeated curves: `fit_replicates`."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.axis import Axis, spell
from wavecred.bayes.mean_curve import Average, infer_mean, twice_measured
from wavecred.bayes.sampling.alignment import tabulate
from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.bayes.sampling.strays import unlike_the_rest, without_spikes
from wavecred.collection import curves_of, is_frame, runs_down, with_named_x
from wavecred.curve import Curve
from wavecred.fitted import Fit
from wavecred.inputs import as_curve, counts_rows
from wavecred.progress import waiting
from wavecred.scales import Bounds, chosen_scale
from wavecred.view import View
from wavecred.wavelets.arrays import Array, Indices

_MOST_VALUES = 200_000_000
_MOST_LISTED = 6


def fit_replicates(
    curves: Any,
    x: ArrayLike | str | None = None,
    *,
    outliers: str = "drop",
    log: bool = False,
    bounds: Bounds = None,
) -> Fit:
    """Estimate the mean curve of the population that repeated curves come from.

    The noise is whatever differs between the curves, so offsets, gains, drift and subjects count.
    The curves must be independent of each other. Their error bars are not used.

    Parameters
    ----------
    curves : (r, n) array, DataFrame, or list or dict of arrays, Series or Curve
        Two or more: the rows of an array, or the columns of a DataFrame. NaN is a missing value.
        Series and Curves may have different x. Keys and column names pair curves in `difference`.
    x : (n,) array or str, optional
        Positions that the curves share, or the name of the DataFrame's column that holds them.
    outliers : {"drop", "keep"}
        Whether a narrow spike that one curve has alone, such as a cosmic ray, is set aside.
    log : bool
        Fit the logs, which gives the geometric mean.
    bounds : (lower, upper), optional
        Where the mean is known to lie.

    Returns
    -------
    Fit
        On the x where two or more curves have a value.

    Examples
    --------
    >>> scans = np.random.default_rng(0).normal(size=(8, 200)) + np.arange(-3.5, 4)[:, None]
    >>> wc.fit_replicates(scans).band(0.95).contains(0)
    True
    """
    if outliers not in ("drop", "keep"):
        raise ValueError(f"outliers must be drop or keep for replicates, not {outliers!r}")
    keys, singles = _checked(curves, x)
    names = {name: _common_name(singles, name) for name in ("x_name", "y_name")}
    grid, table, bias = on_one_grid([(one.x, one.y) for one in singles])
    del singles
    measured = np.isfinite(table).any(axis=1)
    if measured.sum() < 2:
        raise ValueError(f"only {measured.sum()} of the {len(table)} curves has any values")
    shared = twice_measured(table)
    if shared.sum() < FEWEST_POINTS:
        raise ValueError(
            f"a mean needs {FEWEST_POINTS} or more x at which two curves have a value, not "
            f"{shared.sum()}" + ": the curves share no range of x" * (not shared.any())
        )
    if not shared.all():
        grid, table, bias = grid[shared], table[:, shared], bias[shared]
    scale, where = chosen_scale(table, log, bounds), Axis.of(grid).numbers(grid)
    with waiting("fitting", table.size // 20):
        clean, rows, columns = scale.forward(table), *np.zeros((2, 0), dtype=int)
        if outliers == "drop":
            clean, rows, columns = without_spikes(clean)
        average = Average.of(where, clean, bias / np.nanmean(table, axis=0) if log else bias)
        inference = infer_mean(where, average, clean)
        odd = unlike_the_rest(clean)
    notes = {
        "curves": _counted(average.counts, int(measured.sum()), int(np.sum(~shared))),
        "spikes": _spikes(keys, rows, grid[columns]),
        "unlike": _unlike(keys, odd),
    }
    inference = replace(inference, keys=keys, notes=(*inference.notes, *notes.items()))
    curve = Curve(grid, np.exp(average.y) if log else average.y, replicates=table, **names)
    return Fit(View.of(inference, curve, scale))


def on_one_grid(curves: list[tuple[NDArray[Any], Array]]) -> tuple[NDArray[Any], Array, Array]:
    """Return `tabulate` for x as users give them, which may be dates."""
    if len({x.dtype.kind for x, _ in curves}) > 1:
        raise ValueError("the curves must all have numbers for x, or all dates")
    if curves[0][0].dtype.kind == "f":
        return tabulate(curves)
    given = np.unique(np.concatenate([x for x, _ in curves]))
    axis = Axis.of(given)
    grid, table, bias = tabulate([(axis.numbers(x), y) for x, y in curves])
    return given[np.searchsorted(axis.numbers(given), grid)], table, bias


def _checked(curves: Any, x: Any) -> tuple[tuple[Hashable, ...] | None, list[Curve]]:
    """Return the curves' keys, if they have any, and the curves."""
    if (
        is_frame(curves)
        and x is None
        and counts_rows(curves.index)
        and curves.columns.dtype.kind in "fmM"
    ):
        curves, x = curves.to_numpy(), curves.columns
    keys = _keys(curves, x)
    if is_frame(curves) and x is None:
        _refuse_x_among_curves(curves)
    curves, x = with_named_x(curves, x)
    given: list[Any] = [curves] if isinstance(curves, Curve) else curves_of(curves, x)
    if len(given) < 2:
        raise ValueError("a mean of replicates needs 2 or more curves, not 1; for one, use fit")
    if sum(np.size(one.y if isinstance(one, Curve) else one) for one in given) > _MOST_VALUES:
        raise ValueError(f"the curves have more than {_MOST_VALUES:,} values in all")
    if x is not None and len(given) == np.size(x) != np.size(given[0]):
        raise ValueError(f"x has {len(given)} values, one for each row: give one curve per row")
    singles: list[Curve] = []
    for place, one in enumerate(given):
        try:
            single = as_curve(one, x, None)
        except ValueError as error:
            raise ValueError(f"{_named(keys, place)}: {error}") from None
        if singles and np.array_equal(single.x, singles[0].x):
            single = replace(single, x=singles[0].x)  # one copy is enough
        singles.append(single)
    return keys, singles


def _keys(curves: Any, x: Any) -> tuple[Hashable, ...] | None:
    if isinstance(curves, Mapping):
        labels = curves
    elif is_frame(curves):
        labels = curves.columns if isinstance(x, str) or runs_down(curves, x) else curves.index
        if counts_rows(labels):
            return None
    else:
        return None
    return tuple(key for key in labels if not (isinstance(x, str) and key == x))


def _refuse_x_among_curves(frame: Any) -> None:
    """A wide table as it is read has x in its first column, which must not join the mean."""
    if not counts_rows(frame.index) or counts_rows(frame.columns) or not runs_down(frame, None):
        return
    steady = [
        column.is_unique and (column.is_monotonic_increasing or column.is_monotonic_decreasing)
        for _, column in frame.items()
    ]
    first = frame.iloc[:, 0].to_numpy()
    if steady[0] and len(first) >= FEWEST_POINTS and first.dtype.kind in "iuf":
        even = np.allclose(np.diff(first), first[1] - first[0], rtol=1e-3, atol=0)
        if even or not any(steady[1:]):
            name = frame.columns[0]
            raise ValueError(
                f"column {name!r} looks like x: give x={name!r}, or another x if it is a curve"
            )


def _common_name(curves: list[Curve], attribute: str) -> Any:
    names = {getattr(curve, attribute) for curve in curves}
    return names.pop() if len(names) == 1 else attribute[0]


def _named(keys: tuple[Hashable, ...] | None, place: int) -> str:
    return f"curve {place + 1} (counted from 1)" if keys is None else f"curve {keys[place]}"


def _listed(items: list[str], count: int) -> str:
    return ", ".join(items) + f" and {count - len(items)} more" * (count > len(items))


def _counted(counts: Array, total: int, left_out: int) -> str:
    text = f"the mean of {total}, taken as independent"
    if counts.min() < total:
        text += f"; as few as {counts.min():.0f} at some x, taken as missing by chance"
    return text + f"; {left_out} x with fewer than 2 are left out" * bool(left_out)


def _spikes(keys: tuple[Hashable, ...] | None, rows: Indices, at: NDArray[Any]) -> str:
    if rows.size == 0:
        return ""
    names = [row + 1 if keys is None else keys[row] for row in rows[:_MOST_LISTED]]
    places = [
        f"{x} in curve {name}" for x, name in zip(spell(at[: len(names)]), names, strict=True)
    ]
    return f"set aside, as one curve alone has each: {_listed(places, rows.size)}"


def _unlike(keys: tuple[Hashable, ...] | None, odd: Indices) -> str:
    if odd.size == 0:
        return ""
    names = _listed([_named(keys, place) for place in odd[:_MOST_LISTED]], odd.size)
    return f"{names}: unlike the rest, but kept, which widens the band"

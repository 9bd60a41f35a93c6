"""Fitting many curves in one call."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from wavecred.curve import Curve
from wavecred.fitted import Fit
from wavecred.fitting import fit
from wavecred.parallel import run_all


@dataclass(frozen=True, eq=False)
class FailedFit:
    """What `fit_many` returns in the place of a curve that it could not fit. It is falsy.

    Attributes
    ----------
    index : int
        The curve's position, from 0.
    reason : str
        What `fit` would have raised.
    """

    index: int
    reason: str

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return f"curve {self.index} was not fitted: {self.reason}"

    def __getattr__(self, name: str) -> NoReturn:
        # Unpickling asks for attributes before there are any.
        raise AttributeError(f"no {name}, as {self}" if "reason" in vars(self) else name)


def fit_many(
    curves: ArrayLike | Iterable[Curve | ArrayLike],
    x: ArrayLike | None = None,
    *,
    sigma: ArrayLike | None = None,
    n_jobs: int | None = None,
    **options: Any,
) -> list[Fit | FailedFit]:
    """Fit each of many curves, exactly as `fit` would.

    Parameters
    ----------
    curves : (m, n) array, or a sequence of arrays or of Curve
        One curve per row. Transpose a DataFrame that has one per column.
    x : (n,) array, optional
        Positions that all the curves share.
    sigma : float, (n,) array or (m, n) array, optional
        Standard deviations. A shape of (m, 1) gives one for each curve.
    n_jobs : int, optional
        Worker processes; -1 uses every core. The default is one, or what
        ``joblib.parallel_config`` sets. The results do not depend on it.
    **options
        Passed to `fit`.

    Returns
    -------
    list of Fit
        In the order given. A curve that cannot be fitted is logged as a warning, and a
        `FailedFit` takes its place.

    Raises
    ------
    ValueError
        If no curve can be fitted.
    """
    rows = _rows(curves)
    sigmas = _sigma_for_each(sigma, len(rows))
    tasks = list(zip(range(len(rows)), rows, sigmas, strict=True))
    fits = run_all(partial(_fit_one, x=x, options=options), tasks, n_jobs, "curves")
    failures = [result for result in fits if isinstance(result, FailedFit)]
    if len(failures) == len(fits):
        raise ValueError(f"no curve could be fitted; the first: {failures[0].reason}")
    for failure in failures:
        logging.getLogger("wavecred").warning("%s", failure)
    return fits


def _rows(curves: Any) -> list[Any]:
    # Iterating over a DataFrame would give its column names.
    curves = np.asarray(curves) if hasattr(curves, "__array__") else curves
    rows = list(curves) if np.iterable(curves) else []
    if not any(isinstance(row, Curve) or np.iterable(row) for row in rows):
        raise ValueError("fit_many takes a 2-D array or a list of curves; for one curve, use fit")
    return rows


def _sigma_for_each(sigma: ArrayLike | None, count: int) -> list[Any]:
    if sigma is None or np.ndim(sigma) < 2:
        return [sigma] * count
    table = np.asarray(sigma)
    if len(table) != count:
        raise ValueError(f"sigma has {len(table)} rows, but there are {count} curves")
    return [row.item() if row.size == 1 else row for row in table]


def _fit_one(task: tuple[int, Any, Any], x: Any, options: dict[str, Any]) -> Fit | FailedFit:
    index, curve, sigma = task
    try:
        return fit(curve, x, sigma=sigma, **options)
    except (ValueError, ArithmeticError) as error:
        return FailedFit(index, str(error))

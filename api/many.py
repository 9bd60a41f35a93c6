"""Fitting many curves in one call."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn, overload

import numpy as np
from numpy.typing import ArrayLike

from wavecred.collection import curves_of, is_frame, with_named_x
from wavecred.fitted import Fit
from wavecred.fitting import fit
from wavecred.inputs import columns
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


@overload
def fit_many[Name](
    curves: Mapping[Name, Any], x: Any = None, **options: Any
) -> dict[Name, Fit | FailedFit]: ...
@overload
def fit_many(
    curves: ArrayLike | Iterable[Any], x: Any = None, **options: Any
) -> list[Fit | FailedFit]: ...
def fit_many(
    curves: Any,
    x: ArrayLike | None = None,
    *,
    sigma: ArrayLike | None = None,
    data: Any = None,
    n_jobs: int | None = None,
    **options: Any,
) -> Any:
    """Fit each of many curves, exactly as `fit` would.

    Parameters
    ----------
    curves : (m, n) array, DataFrame, or a list or dict of what `fit` takes
        An array holds one curve in each row. A DataFrame with named columns holds one in each
        column, against its index.
    x : (n,) array or str, optional
        Positions that all the curves share, or the name of the column that has them.
    sigma : float, (n,) array or (m, n) array, optional
        Standard deviations. A shape of (m, 1) gives one for each curve.
    data : DataFrame or dict, optional
        A table whose columns `x`, `sigma` and the items of `curves` may name.
    n_jobs : int, optional
        Worker processes; -1 uses every core. The default is one, or what
        ``joblib.parallel_config`` sets. The results do not depend on it.
    **options
        Passed to `fit`.

    Returns
    -------
    list of Fit
        In the order given; for a dict, a dict with its keys. A curve that cannot be fitted is
        logged as a warning, and a `FailedFit` takes its place.

    Raises
    ------
    ValueError
        If no curve can be fitted.

    Examples
    --------
    >>> noise = np.random.default_rng(0).normal(size=(2, 100))
    >>> list(wc.fit_many({"a": noise[0], "b": noise[1]}))
    ['a', 'b']
    """
    x, sigma = columns(data, x, sigma)
    if data is not None and isinstance(curves, list | tuple):
        curves = columns(data, *curves)
    curves, x = with_named_x(curves, x)
    rows = curves_of(curves, x)
    sigmas = _sigma_for_each(sigma, len(rows), x)
    tasks = list(zip(range(len(rows)), rows, sigmas, strict=True))
    fits = run_all(partial(_fit_one, x=x, options=options), tasks, n_jobs, "curves")
    failures = [result for result in fits if isinstance(result, FailedFit)]
    if len(failures) == len(fits):
        raise ValueError(f"no curve could be fitted; the first: {failures[0].reason}")
    for failure in failures:
        logging.getLogger("wavecred").warning("%s", failure)
    return dict(zip(curves, fits, strict=True)) if isinstance(curves, Mapping) else fits


def _sigma_for_each(sigma: Any, count: int, x: Any) -> list[Any]:
    if sigma is None or np.ndim(sigma) < 2:
        return [sigma] * count
    one_each = np.shape(sigma) == (count, 1)
    table = curves_of(np.asarray(sigma) if one_each and is_frame(sigma) else sigma, x)
    if len(table) != count:
        raise ValueError(f"sigma has {len(table)} rows, but there are {count} curves")
    return [np.asarray(row).item() for row in table] if one_each else table


def _fit_one(task: tuple[int, Any, Any], x: Any, options: dict[str, Any]) -> Fit | FailedFit:
    index, curve, sigma = task
    try:
        return fit(curve, x, sigma=sigma, **options)
    except (ValueError, ArithmeticError) as error:
        return FailedFit(index, str(error))

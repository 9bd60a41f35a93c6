"""The front door: `fit`."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wavecred.axis import Axis
from wavecred.bayes.pipeline import infer
from wavecred.bayes.posterior import Prior
from wavecred.curve import Curve
from wavecred.fitted import Fit
from wavecred.inputs import as_curve, columns, single_sigma
from wavecred.progress import waiting
from wavecred.scales import Bounds, chosen_scale
from wavecred.view import View
from wavecred.wavelets.filters import filters

_OUTLIER_CHOICES = ("span", "drop", "keep")


def fit(
    y: Curve | ArrayLike,
    x: ArrayLike | None = None,
    *,
    data: Any = None,
    sigma: ArrayLike | None = None,
    log: bool = False,
    bounds: Bounds = None,
    noise: str = "auto",
    outliers: str = "span",
    prior: Prior | None = None,
    wavelet: str | None = None,
) -> Fit:
    """Estimate the curve behind noisy values.

    Parameters
    ----------
    y : (n,) array or Curve
        The values; NaN where one is missing.
    x : (n,) array, optional
        Numbers or dates, in any order and spacing, ties allowed. By default a Series' numeric
        or date index, or else 0, 1, 2, ...
    data : DataFrame or mapping, optional
        Columns that `y`, `x` and `sigma` may name.
    sigma : float or (n,) array, optional
        The noise's standard deviation, or one for each point. By default a `Curve`'s error bars,
        or else an estimate. An infinite one marks a missing row.
    log : bool
        Fit the logs of positive values. `sigma` and all results are still in y's own units.
    bounds : (lower, upper), optional
        Where the curve is known to lie; None leaves a side open. By default counts get (0, None).
    noise : str
        "auto" finds the kind of noise from the data. To state it: "white", "correlated",
        "ar1:PHI", "ma:WIDTH", "varying" (along x) or "counts" (growing with the signal).
    outliers : {"span", "drop", "keep"}
        A lone far-out point is left out of the estimate, and the band spans both readings there;
        or it is taken as missing; or as ordinary data.
    prior : Gaussian or SpikeSlab, optional
        A textbook prior in place of the locally adaptive default.
    wavelet : str, optional
        haar, dbN, symN or coifN. By default the prior chooses.

    Returns
    -------
    Fit

    Examples
    --------
    >>> band = fit(np.random.default_rng(0).normal(size=200)).band(0.95)
    >>> band.contains(0)
    True
    """
    if outliers not in _OUTLIER_CHOICES:
        raise ValueError(f"outliers must be one of {', '.join(_OUTLIER_CHOICES)}, not {outliers!r}")
    if prior is not None and (isinstance(prior, type) or not hasattr(prior, "condition")):
        raise ValueError(f"prior must be one such as Gaussian() or SpikeSlab(), not {prior!r}")
    if wavelet is not None:
        filters(wavelet)
    y, x, sigma = columns(data, y, x, sigma)
    curve = as_curve(y, x, sigma)
    scale = chosen_scale(curve.y, log, bounds)
    seen = ~np.isnan(curve.y)
    stated = single_sigma(sigma) if curve.error is None else curve.error[seen]
    axis = Axis.of(curve.x) if seen.any() else Axis()
    where = axis.numbers(curve.x) if seen.any() else curve.y
    with waiting("fitting", seen.size):
        inference = infer(
            where[seen],
            scale.forward(curve.y[seen]),
            None if stated is None else scale.forward_sd(curve.y[seen], stated),
            noise=noise,
            outliers=outliers,
            prior=prior,
            wavelet=wavelet,
        )
    return Fit(View.of(inference, curve, scale))

"""The front door: `fit`."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wavecred.axis import Axis
from wavecred.bayes.cycles.circle import Sigma
from wavecred.bayes.pipeline import infer
from wavecred.bayes.posterior import Prior
from wavecred.bayes.sampling.observations import FEWEST_POINTS
from wavecred.bayes.sampling.ties import nearly_tied
from wavecred.bayes.scale import Scale, unlinked
from wavecred.blanks import blank_values
from wavecred.curve import Curve
from wavecred.cycles import folded_view, seasonal_view
from wavecred.fitted import Fit
from wavecred.inputs import as_curve, columns, single_sigma
from wavecred.progress import waiting
from wavecred.questions.arguments import Width, length_in_x
from wavecred.scales import Bounds, chosen_scale, warn_if_contradicted
from wavecred.view import View
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.filters import filters

_OUTLIER_CHOICES = ("span", "drop", "keep")
_POINTWISE_NOISES = ("auto", "white", "varying", "counts")


def fit(
    y: Curve | ArrayLike,
    x: ArrayLike | None = None,
    *,
    data: Any = None,
    sigma: ArrayLike | None = None,
    log: bool = False,
    bounds: Bounds = None,
    period: Width | None = None,
    season: Width | None = None,
    noise: str = "auto",
    blank: Curve | ArrayLike | None = None,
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
    period : float, timedelta or str, optional
        The curve repeats with this period, in x's units: fit it on x mod period, with no seam.
    season : float, timedelta or str, optional
        The curve is a trend plus a cycle of this length, such as 12, or "1y" for dates. The fit
        then has `trend` and `cycle`.
    noise : str
        "auto" finds the kind of noise from the data. To state it: "white", "correlated",
        "ar1:PHI", "ma:WIDTH", "varying" (along x) or "counts" (growing with the signal).
    blank : array or Curve, optional
        A record of the noise alone, sampled at y's rate and at least as long as y.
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
    if period is not None and season is not None:
        raise ValueError("give period= for a curve that repeats, or season= if it has a trend too")
    if blank is not None and (log or period is not None or season is not None):
        raise ValueError("blank= cannot be combined with log=, period= or season=")
    if wavelet is not None:
        filters(wavelet)
    y, x, sigma = columns(data, y, x, sigma)
    curve = as_curve(y, x, sigma)
    scale = chosen_scale(curve.y, log, bounds)
    rows = _rows(curve, scale, single_sigma(sigma))
    if period is None:
        rows = nearly_tied(rows[0]), rows[1], rows[2]
    on_line = partial(infer, noise=noise, outliers=outliers, prior=prior, wavelet=wavelet)
    # Folding mixes the rows, so a correlation between neighbours in x says nothing of the phases.
    folded = partial(on_line, noise=noise if noise in _POINTWISE_NOISES else "auto")
    with waiting("fitting", curve.y.size):
        if period is not None:
            length = length_in_x(Axis.of(curve.x), period, "period")
            if not np.ptp(rows[0]) > length:
                folded = on_line
            elif noise not in _POINTWISE_NOISES:
                raise ValueError(f"folding mixes the rows, so period= cannot use noise={noise!r}")
            view = folded_view(folded, curve, scale, rows, length)
        elif season is not None:
            length = length_in_x(Axis.of(curve.x), season, "season")
            view = seasonal_view(on_line, folded, curve, scale, rows, length)
        else:
            record = None if blank is None else blank_values(blank, curve)
            view = View.of(on_line(*rows, blank=record), curve, scale)
    warn_if_contradicted(view)
    return Fit(view)


def _rows(curve: Curve, scale: Scale, sigma: float | None) -> tuple[Array, Array, Sigma]:
    """Return the x, y and sd of the rows that have a value, as floats on the scale of the fit."""
    seen = ~np.isnan(curve.y)
    if not seen.any():
        raise ValueError(f"a fit needs values at {FEWEST_POINTS} or more distinct x, not 0")
    rows = slice(None) if seen.all() else seen  # a slice spares the copies
    y, stated = curve.y[rows], sigma if curve.error is None else curve.error[rows]
    x, values = Axis.of(curve.x).numbers(curve.x)[rows], scale.forward(y)
    if stated is not None and scale.log:
        stated = unlinked(x, values, np.asarray(scale.forward_sd(y, stated)))
    return x, values, stated

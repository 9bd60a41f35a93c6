"""Balls on a fitted curve, and the two bands that come from the multiscale ball."""

from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.sets.envelopes import holder_envelope, selection_envelope
from wavecred.bayes.priors.coefficients import BasisPosterior, NoisyCoefficients, positive_number
from wavecred.bayes.priors.spike_slab import SpikeSlab, SpikeSlabLaw
from wavecred.results.band import Band
from wavecred.sets.balls import BallMaker, CurveBall
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.basis import Basis, wavelet_basis

if TYPE_CHECKING:
    from wavecred.fitting import Fit

__all__ = ["CurveBall", "ball_maker", "curve_ball", "holder_band", "ray_band"]


def curve_ball(
    fit: "Fit", kind: str, level: float = 0.95, *, weights: ArrayLike | None = None, **options: Any
) -> CurveBall:
    """Return a credible ball for a fit. The options are those of `SequencePosterior.ball`."""
    return cast(CurveBall, ball_maker(fit).balls({kind: weights}, level, **options)[0])


def holder_band(
    fit: "Fit", gamma: float, bound: float, level: float = 0.95, **options: Any
) -> Band:
    """Return Castillo and Nickl's band, for a curve of known smoothness.

    It is the envelope of the curves in the multiscale ball whose coefficients above level 0
    satisfy |θ_lk| ≤ bound * 2^(-l(gamma + ½)). The bound is in the data's units. The options
    are the ball's, which is centred on the data by default. If no curve satisfies both, the data
    reject the bound: that is a ValueError.
    """
    gamma, bound = positive_number("gamma", gamma), positive_number("bound", bound)
    ball = curve_ball(fit, "multiscale", level, **{"centre": "data"} | options)
    envelope = holder_envelope(ball.basis, ball.limits, gamma, bound)
    return _band(fit, envelope, level, f"Hölder band (γ = {gamma:g})")


def ray_band(fit: "Fit", level: float = 0.95, **options: Any) -> Band:
    """Return Ray's adaptive band, which has one width throughout.

    It rests on a spike-and-slab posterior: the fit's own, or else that of `SpikeSlab()` under the
    fit's noise model. The options are those of the multiscale ball, whose centre is the data.
    """
    basis, data = _coefficients(fit)
    own = fit.model.law if isinstance(fit.model, BasisPosterior) else None
    law = (own.prior if isinstance(own, SpikeSlabLaw) else SpikeSlab()).update(data)
    kinds = {"multiscale": options.pop("weights", None)}
    (ball,) = BallMaker.of_law(data, law).balls(kinds, level, centre="data", **options)
    return _band(fit, selection_envelope(basis, ball.limits, law.selected), level, "Ray's band")


def ball_maker(fit: "Fit") -> BallMaker:
    """Return the fit's posterior in one wavelet basis, projecting its draws if need be."""
    basis, data = _coefficients(fit)
    posterior = fit.observed
    result = partial(CurveBall, basis=basis, fit=fit)
    if isinstance(posterior, BasisPosterior):
        return BallMaker.of_law(data, posterior.law, result)

    def sample(count: int, rng: np.random.Generator) -> Array:
        return basis.analyse(posterior.sample(count, rng))

    return BallMaker(data, basis.analyse(posterior.mean), sample, result=result)


def _coefficients(fit: "Fit") -> tuple[Basis, NoisyCoefficients]:
    basis = wavelet_basis(fit.data.y.size, fit.wavelet)
    y = fit.data.y.copy()
    if not fit.spans_outliers:  # dropped points must not come back through the data's centre
        y[fit.data.outliers] = fit.observed.mean[fit.data.outliers]
    return basis, NoisyCoefficients.of_curve(y, fit.data.noise, basis)


def _band(fit: "Fit", envelope: tuple[Array, Array, Array], level: float, kind: str) -> Band:
    estimate, lower, upper = envelope
    return Band(
        x=fit.to_x(fit.data.x),
        estimate=estimate,
        lower=lower,
        upper=upper,
        level=level,
        kind=kind,
        curve=fit.curve,
        outliers=fit.outliers,
        x_name=fit.curve.x_name,
        y_name=fit.curve.y_name,
    )

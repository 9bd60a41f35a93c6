"""Balls on a fitted curve, and the two bands that come from the multiscale ball."""

from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.sets.envelopes import holder_envelope, selection_envelope
from wavecred.bayes.priors.coefficients import NoisyCoefficients, positive_number
from wavecred.bayes.priors.spike_slab import SpikeSlab
from wavecred.results.band import Band
from wavecred.sets.balls import BallMaker, CurveBall
from wavecred.view import View
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.basis import Basis, wavelet_basis


def curve_ball(
    view: View, kind: str, level: float = 0.95, *, weights: ArrayLike | None = None, **options: Any
) -> CurveBall:
    """Return a credible ball for a fit. The options are those of `SequencePosterior.ball`."""
    return cast(CurveBall, ball_maker(view).balls({kind: weights}, level, **options)[0])


def holder_band(
    view: View, gamma: float, bound: float, level: float = 0.95, **options: Any
) -> Band:
    """Return Castillo and Nickl's band, for a curve of known smoothness.

    It is the envelope of the curves in the multiscale ball whose coefficients above level 0
    satisfy |θ_lk| ≤ bound * 2^(-l(gamma + ½)). The bound is in the data's units. The options
    are the ball's, which is centred on the data by default. If no curve satisfies both, the data
    reject the bound: that is a ValueError.
    """
    gamma, bound = positive_number("gamma", gamma), positive_number("bound", bound)
    ball = curve_ball(view, "multiscale", level, **{"centre": "data"} | options)
    envelope = holder_envelope(ball.basis, ball.limits, gamma, bound)
    return _band(view, envelope, level, f"Hölder band (γ = {gamma:g})")


def ray_band(view: View, level: float = 0.95, **options: Any) -> Band:
    """Return Ray's adaptive band, which has one width throughout.

    It rests on a spike-and-slab posterior: the fit's own, or else that of `SpikeSlab()` under the
    fit's noise model. The options are those of the multiscale ball, whose centre is the data.
    """
    basis, data = _coefficients(view)
    own = view.inference.prior
    law = (own if isinstance(own, SpikeSlab) else SpikeSlab()).update(data)
    kinds = {"multiscale": options.pop("weights", None)}
    (ball,) = BallMaker.of_law(data, law).balls(kinds, level, centre="data", **options)
    return _band(view, selection_envelope(basis, ball.limits, law.selected), level, "Ray's band")


def ball_maker(view: View) -> BallMaker:
    """Return the fit's posterior in one wavelet basis, projecting its draws if need be."""
    basis, data = _coefficients(view)
    posterior = view.inference.observed
    result = partial(CurveBall, basis=basis, view=view)
    if posterior.coefficient_law is not None:
        return BallMaker.of_law(data, posterior.coefficient_law, result)

    def sample(count: int, rng: np.random.Generator) -> Array:
        return basis.analyse(posterior.sample(count, rng))

    return BallMaker(data, basis.analyse(posterior.mean), sample, result=result)


def _coefficients(view: View) -> tuple[Basis, NoisyCoefficients]:
    basis = wavelet_basis(view.inference.samples.y.size, view.inference.wavelet)
    y = view.inference.samples.y.copy()
    if (
        not view.inference.spans_outliers
    ):  # dropped points must not come back through the data's centre
        y[view.inference.samples.outliers] = view.inference.observed.mean[
            view.inference.samples.outliers
        ]
    return basis, NoisyCoefficients.of_curve(y, view.inference.samples.noise, basis)


def _band(view: View, envelope: tuple[Array, Array, Array], level: float, kind: str) -> Band:
    estimate, lower, upper = envelope
    return Band(
        x=view.axis.values(view.inference.samples.x),
        estimate=estimate,
        lower=lower,
        upper=upper,
        level=level,
        kind=kind,
        **view.labels,
    )

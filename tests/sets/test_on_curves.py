"""Textbook priors, balls and the bands from the multiscale ball, on curves."""

import itertools

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import optimize, stats

import wavecred as wc
from wavecred.bands.sets.envelopes import holder_constant, holder_envelope
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.population.shapes import shape
from wavecred.view import view_of
from wavecred.wavelets.basis import wavelet_basis

KINDS = ("l2", "ellipsoid", "multiscale")
PRIORS = [None, wc.Gaussian(1.0), wc.Gaussian(), wc.Gaussian(hierarchical=True), wc.SpikeSlab()]
F = shape("heavisine", 200)
Y = F + np.random.default_rng(1).standard_normal(200)


def test_the_gaussian_prior_matches_dense_algebra():
    basis = wavelet_basis(200)
    psi, fine = basis.synthesise(np.eye(200)), basis.levels > 0
    decay = 2.0 ** (-3 * basis.levels)

    def surprise(log_scale):
        sd = np.sqrt(np.exp(log_scale) * decay + 4 / 200)
        return -stats.norm.logpdf(psi @ Y / 200, scale=sd)[fine].sum()

    scale = np.exp(optimize.minimize_scalar(surprise, bounds=(-9, 9)).x)
    covariance = np.linalg.inv(np.eye(200) / 4 + psi.T * (fine / (scale * decay)) @ psi / 200**2)
    posterior = wc.Gaussian(1.0).condition(Y, Noise(np.full(200, 2.0)), None)
    steps = np.diff(np.eye(200), axis=0)
    np.testing.assert_allclose(posterior.mean, covariance @ Y / 4, atol=1e-4)
    np.testing.assert_allclose(posterior.variance, np.diag(covariance), rtol=1e-3)
    np.testing.assert_allclose(
        posterior.step_variance, np.diag(steps @ covariance @ steps.T), rtol=1e-3
    )


@pytest.mark.parametrize("prior", PRIORS)
def test_balls_follow_the_units(prior):
    fit, other = (wc.fit(y, prior=prior, outliers="keep") for y in (Y, 1e-6 * Y + 5))
    np.testing.assert_allclose((other.mean - 5) * 1e6, fit.mean, atol=1e-3)
    ball, scaled = (f.ball("multiscale", small=True, draws=100) for f in (fit, other))
    assert (ball.draws == 0) == (prior in PRIORS[1:3])
    assert scaled.radius * 1e6 == pytest.approx(ball.radius, rel=1e-3)
    assert scaled.l2_diameter * 1e6 == pytest.approx(ball.l2_diameter, rel=1e-2)


def test_the_l2_distance_is_a_root_mean_square_over_the_observed_points():
    y = np.where(np.arange(200) % 10 == 3, np.nan, Y)
    fit = wc.fit(y, prior=wc.SpikeSlab())
    expected = np.sqrt(np.mean((F - fit.mean)[np.isfinite(y)] ** 2))
    assert fit.ball("l2").distance(F) == pytest.approx(expected)
    with pytest.raises(ValueError, match="has 199 values"):
        fit.ball("l2").contains(F[1:])


def test_nonzero_coefficients_point_at_a_step_in_time():
    days = np.datetime64("2000-01-01") + np.arange(200).astype("m8[D]")
    ball = wc.fit(20.0 * (np.arange(200) > 120), days, sigma=1).ball("multiscale")
    found = ball.positions[ball.nonzero & (ball.levels >= 5)]
    assert found.size
    assert np.abs(found - days[120]).max() < np.timedelta64(12, "D")
    assert ball.plot(Figure().add_subplot()).get_xlabel() == "x"


def test_the_holder_envelope_is_that_of_the_corners_of_the_box():
    basis, rng = wavelet_basis(8, "db2"), np.random.default_rng(0)
    centre = rng.uniform(-0.5, 0.5, 8)
    _, lower, upper = holder_envelope(basis, basis.levels, (centre - 0.6, centre + 0.6), 0.5, 1.0)
    allowed = np.where(basis.levels > 0, 2.0**-basis.levels, np.inf)
    sides = zip(np.maximum(centre - 0.6, -allowed), np.minimum(centre + 0.6, allowed), strict=True)
    corners = basis.synthesise(list(itertools.product(*sides)))
    np.testing.assert_allclose([lower, upper], [corners.min(axis=0), corners.max(axis=0)])


def test_the_holder_band_holds_the_curve_or_rejects_the_bound():
    fit, basis = wc.fit(F, sigma=1), wavelet_basis(200)
    bound = holder_constant(basis.analyse(F), basis.levels, 0.5)
    assert fit.holder_band(0.5, bound).contains(F)
    for gamma, given, message in [
        (0.5, bound / 5, "contradict"),
        (0, bound, "gamma must be"),
        (0.5, -1, "bound must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.holder_band(gamma, given)


def test_rays_band_thresholds_the_data_and_has_one_width():
    stated = {"outliers": "keep", "noise": "white"}
    fit, basis = wc.fit(Y, prior=wc.SpikeSlab(), **stated), wavelet_basis(200)
    band, selected = fit.ray_band(), view_of(fit).inference.posterior.coefficient_law.selected
    psi = basis.synthesise(np.eye(200))[selected]
    np.testing.assert_allclose(band.estimate, psi.T @ psi @ Y / 200, atol=1e-8)
    ball = fit.ball("multiscale", centre="data")
    limit = ball.radius * ball.weights[basis.levels[selected].max()]
    np.testing.assert_allclose(band.upper - band.estimate, limit * np.abs(psi).sum(axis=0).max())
    np.testing.assert_allclose(wc.fit(Y, **stated).ray_band().upper, band.upper)


def test_a_dropped_outlier_stays_out_of_rays_band():
    band = wc.fit(Y + 50 * (np.arange(200) == 30), outliers="drop").ray_band()
    assert abs(band.estimate[30] - F[30]) < 5

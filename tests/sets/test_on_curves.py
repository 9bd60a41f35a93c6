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
from wavecred.commands import main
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


@pytest.mark.parametrize("prior", PRIORS[1:])
def test_the_variance_of_the_curve_is_that_of_its_draws(prior):
    posterior = prior.condition(Y, Noise(np.linspace(0.5, 2, 200)), "db2")
    draws = posterior.sample(8000, np.random.default_rng(0))
    np.testing.assert_allclose(draws.std(axis=0), np.sqrt(posterior.variance), rtol=0.1)
    np.testing.assert_allclose(draws.mean(axis=0), posterior.mean, atol=0.04)


@pytest.mark.parametrize("prior", PRIORS)
def test_balls_hold_their_level_and_follow_the_units(prior):
    fit, other = wc.fit(Y, prior=prior), wc.fit(1e-6 * Y + 5, prior=prior)
    np.testing.assert_allclose((other.mean - 5) * 1e6, fit.mean, atol=1e-3)
    draws = fit.sample(3000, rng=7)
    for kind in KINDS:
        ball = fit.ball(kind, 0.9)
        assert ball.contains(draws).mean() == pytest.approx(0.9, abs=0.03)
        assert (ball.draws == 0) == (prior in PRIORS[1:3])
    assert other.ball("multiscale", 0.9).radius * 1e6 == pytest.approx(ball.radius, rel=1e-3)


def test_the_l2_distance_is_a_root_mean_square_over_the_observed_points():
    y = np.where(np.arange(200) % 10 == 3, np.nan, Y)
    fit = wc.fit(y, prior=wc.SpikeSlab())
    expected = np.sqrt(np.mean((F - fit.mean)[np.isfinite(y)] ** 2))
    assert fit.ball("l2").distance(F) == pytest.approx(expected)
    with pytest.raises(ValueError, match="has 199 values"):
        fit.ball("l2").contains(F[1:])


def test_nonzero_coefficients_point_at_a_step_in_time():
    days = np.datetime64("2000-01-01") + np.arange(200).astype("m8[D]")
    ball = wc.fit(Y - F + 20 * (np.arange(200) > 120), days).ball("multiscale")
    found = ball.positions[ball.nonzero & (ball.levels >= 5)]
    assert found.size
    assert np.abs(found - days[120]).max() < np.timedelta64(12, "D")
    assert ball.plot(Figure().add_subplot()).get_xlabel() == "x"


def test_the_holder_envelope_is_that_of_the_corners_of_the_box():
    basis, rng = wavelet_basis(8, "db2"), np.random.default_rng(0)
    centre = rng.uniform(-0.5, 0.5, 8)
    _, lower, upper = holder_envelope(basis, (centre - 0.6, centre + 0.6), gamma=0.5, bound=1.0)
    allowed = np.where(basis.levels > 0, 2.0**-basis.levels, np.inf)
    sides = zip(np.maximum(centre - 0.6, -allowed), np.minimum(centre + 0.6, allowed), strict=True)
    corners = basis.synthesise(list(itertools.product(*sides)))
    np.testing.assert_allclose([lower, upper], [corners.min(axis=0), corners.max(axis=0)])


def test_the_holder_band_holds_the_curve_or_rejects_the_bound():
    fit, basis = wc.fit(Y), wavelet_basis(200)
    bound = holder_constant(basis.analyse(F), basis.levels, 0.5)
    assert fit.holder_band(0.5, bound).contains(F)
    for gamma, given, message in [
        (0.5, bound / 3, "contradict"),
        (0, bound, "gamma must be"),
        (0.5, -1, "bound must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.holder_band(gamma, given)


def test_rays_band_thresholds_the_data_and_has_one_width():
    fit, basis = wc.fit(Y, prior=wc.SpikeSlab()), wavelet_basis(200)
    band, selected = fit.ray_band(), view_of(fit).inference.posterior.coefficient_law.selected
    psi = basis.synthesise(np.eye(200))[selected]
    np.testing.assert_allclose(band.estimate, psi.T @ psi @ Y / 200, atol=1e-8)
    ball = fit.ball("multiscale", centre="data")
    limit = ball.radius * ball.weights[basis.levels[selected].max()]
    np.testing.assert_allclose(band.upper - band.estimate, limit * np.abs(psi).sum(axis=0).max())
    np.testing.assert_allclose(wc.fit(Y).ray_band().upper, band.upper)


def test_a_dropped_outlier_stays_out_of_rays_band():
    band = wc.fit(Y + 50 * (np.arange(200) == 30), outliers="drop").ray_band()
    assert abs(band.estimate[30] - F[30]) < 2


def test_coverage_takes_any_prior_and_set():
    study = wc.coverage("smooth", repeats=40, points=128, prior=wc.Gaussian(1), region="ellipsoid")
    assert study.coverage > 0.8
    assert study.radius > 0
    assert wc.coverage("smooth", repeats=5, points=128, region=wc.Fit.ray_band).coverage == 1


def test_the_comparison_counts_what_the_sets_contain():
    post = wc.fit_sequence(1 / np.arange(1, 32) ** 2, 500, prior=wc.Gaussian(1))
    result = wc.compare(post, 0.8, draws=1000, rng=3, points=64)
    draws = post.sample(1000, rng=3)
    curves = post.to_curve(draws, points=64)
    kept = [post.ball(kind, 0.8).contains(draws) for kind in KINDS] + [result.band.contains(curves)]
    np.testing.assert_allclose(result.overlap, [[np.mean(a & b) for a in kept] for b in kept])
    np.testing.assert_allclose(result.cloud_upper, [curves[rows].max(axis=0) for rows in kept])
    assert result.mass_in_all == np.mean(np.all(kept, axis=0))
    assert f"{result.overlap[0, 3]:.3f}" in str(result).splitlines()[2]
    assert len(result.plot(Figure().add_subplot()).collections) == 4
    with pytest.raises(ValueError, match="unknown ball"):
        wc.compare(post, weights={"band": [1]})


def test_sets_are_compared_at_the_observed_points_whatever_the_grid():
    fit = wc.fit(100 * F + Y - F, prior=wc.Gaussian(1))
    result = wc.compare(fit.at(20))
    np.testing.assert_allclose(result.overlap, wc.compare(fit).overlap)
    assert result.plot(Figure().add_subplot(), only="l2").get_ylabel() == "y − posterior mean"


def test_the_command_writes_the_table_and_the_figure(tmp_path, capsys):
    data, table, figure = (tmp_path / name for name in ("in.csv", "sets.csv", "sets.svg"))
    np.savetxt(data, np.c_[np.arange(200), Y], delimiter=",", header="t,$a^$", comments="")
    assert main(["compare", str(data), "--out", str(table), "--plot", str(figure)]) == 0
    rows = np.genfromtxt(table, delimiter=",", names=True, dtype=None, encoding="utf-8")
    assert rows["set"].tolist() == [*KINDS, "band"]
    np.testing.assert_allclose(rows["mass"], 0.95, atol=0.03)
    assert "$a^$" in figure.read_text(encoding="utf-8")
    assert "Mass in all four" in capsys.readouterr().out
    assert main(["compare", str(data), "--draws", "3"]) == 2

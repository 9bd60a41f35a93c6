"""Correlated and changing noise, error bars, rounding and outliers, with defaults."""

import numpy as np
import pytest
from scipy.linalg import toeplitz
from scipy.signal import lfilter

import wavecred as wc
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.population.shapes import shape
from wavecred.view import view_of

N = 2000
F = shape("blocks", N, 5)


def autoregressive(phi):
    return lambda rng: lfilter([(1 - phi**2) ** 0.5], [1, -phi], rng.normal(size=N + 99))[99:]


def smoothed(width):
    return lambda rng: np.convolve(rng.normal(size=N + width - 1), [width**-0.5] * width, "valid")


def width(fit):
    return fit.band().upper - fit.band().lower


def test_noise_draws_have_the_stated_covariance():
    noise = Noise(np.linspace(1, 2, 6), np.array([1, 2 / 3, 1 / 3]))
    expected = np.outer(noise.sd, noise.sd) * toeplitz(np.pad(noise.correlation, (0, 3)))
    draws = noise.sample(50_000, np.random.default_rng(0))
    np.testing.assert_allclose(np.cov(draws.T), expected, atol=0.07)


@pytest.mark.parametrize(
    ("draw", "stated", "lag_one"),
    [
        (autoregressive(0.3), "ar1:0.3", 0.3),
        (autoregressive(0.8), "ar1:0.8", 0.8),
        (smoothed(5), "ma:5", 0.8),
        (smoothed(11), "ma:11", 10 / 11),
    ],
)
def test_correlation_is_found_beside_jumps(draw, stated, lag_one):
    rng = np.random.default_rng(1)
    data = [F + draw(rng) for _ in range(8)]
    fits = [wc.fit(y) for y in data]
    told = [wc.fit(y, sigma=1, noise=stated) for y in data]
    assert np.mean([view_of(fit).inference.noise.correlation[1] for fit in fits]) == pytest.approx(
        lag_one, abs=0.07
    )
    assert sum(fit.band().contains(F) for fit in fits) >= 7
    assert np.mean(list(map(width, fits))) < 1.3 * np.mean(list(map(width, told)))


def test_correlation_is_found_when_sigma_is_given():
    fit = wc.fit(F + smoothed(5)(np.random.default_rng(2)), sigma=1)
    assert "moving average of 5" in str(fit)
    assert "contradicts" not in str(fit)


@pytest.mark.parametrize("sd", [np.geomspace(0.3, 3, N), np.where(np.arange(N) < 700, 300, 0.3)])
def test_the_band_follows_noise_that_changes_along_x(sd):
    f = shape("smooth", N, 5)
    fit = wc.fit(f + sd * np.random.default_rng(3).normal(size=N))
    assert "changing along x" in str(fit)
    assert np.median(np.abs(np.log(fit.sigma / sd))) < 0.12
    assert fit.band().contains(f)
    assert (width(fit) / sd)[[100, 1500]].max() < 4


def test_counts_have_noise_that_grows_with_the_signal():
    bumps = shape("bumps", N)
    f = 10 + 990 * bumps / bumps.max()
    fit = wc.fit(np.random.default_rng(4).poisson(f))
    assert "growing with the signal" in str(fit)
    assert np.abs(np.log(fit.sigma / np.sqrt(f))).max() < 0.7
    assert fit.band().contains(f)


def test_precise_points_narrow_the_band():
    rng = np.random.default_rng(5)
    sd = 10 ** rng.uniform(-0.5, 0.5, N)
    y = F + sd * rng.normal(size=N)
    fit = wc.fit(y, sigma=sd)
    np.testing.assert_allclose(fit.sigma, sd)
    assert fit.band().contains(F)
    assert width(fit).mean() < 0.85 * width(wc.fit(y)).mean()
    assert "contradicts" not in str(fit)


def test_a_worthless_point_does_not_disturb_the_fit():
    y, sd = F + np.random.default_rng(6).normal(size=N), np.ones(N)
    y[1000], sd[1000] = 5e5, 1e6
    assert np.abs(wc.fit(y, sigma=sd).mean - F)[950:1050].max() < 0.5


def test_error_bars_that_are_too_small_are_scaled_up_unless_the_noise_is_stated():
    y, bars = F + np.random.default_rng(7).normal(size=N), np.full(N, 0.3)
    fit = wc.fit(y, sigma=bars)
    assert "contradicts the error bars" in str(fit)
    assert fit.sigma[0] == pytest.approx(1, rel=0.1)
    assert wc.fit(y, sigma=bars, noise="white").sigma[0] == 0.3
    assert wc.fit(y, sigma=0.3).sigma[0] == 0.3
    assert "too wide" in str(wc.fit(y, sigma=4))


@pytest.mark.parametrize("sd", [0.25, 0.5, 2])
def test_rounding_does_not_collapse_the_noise(sd):
    y = np.round(shape("smooth", N, 2) + sd * np.random.default_rng(8).normal(size=N))
    assert 0.9 < np.median(wc.fit(y).sigma) / np.hypot(sd, 12**-0.5) < 1.5


def test_a_stretch_of_zeros_does_not_collapse_the_noise():
    y = F + np.random.default_rng(9).normal(size=N)
    y[:1400] = 0
    np.testing.assert_allclose(wc.fit(y).sigma, 1, rtol=0.15)


@pytest.mark.parametrize("height", [-9, 40, 1e6])
def test_a_lone_point_is_listed_and_spanned_and_leaves_its_neighbours_alone(height):
    f = shape("smooth", 500, 4)
    clean = f + np.random.default_rng(10).normal(size=500)
    spike = np.where(np.arange(500) == 200, height, 0)
    fit, dropped = wc.fit(clean + spike), wc.fit(clean + spike, outliers="drop")
    assert fit.outliers.tolist() == dropped.outliers.tolist() == [200]
    assert "at 200" in str(fit)
    assert np.abs(fit.mean - wc.fit(clean).mean).max() < 0.2
    assert fit.band().contains([f, f + spike]).all()
    assert dropped.band().contains([f, f + spike]).tolist() == [True, False]
    assert fit.band().contains(fit.sample(1000, rng=0)).mean() == pytest.approx(0.95, abs=0.025)
    assert wc.fit(clean + spike, outliers="keep").outliers.size == 0


def test_a_glitch_on_a_steep_flank_is_found():
    y = 400 * np.sin(np.arange(500) / 15) + np.random.default_rng(11).normal(size=500)
    y[188] += 14
    assert wc.fit(y).outliers.tolist() == [188]


@pytest.mark.parametrize("rows", [[0], [1], [2], [-3], [-1], [147], [150], [152], [70, 73]])
def test_glitches_are_found_beside_an_end_a_jump_or_each_other(rows):
    rng, t = np.random.default_rng(13), np.arange(300)
    found = 0
    for _ in range(10):
        y = 2 * t + 12 * (t >= 150) + rng.normal(size=300)
        y[rows] += 25 * rng.choice([-1, 1])
        found += wc.fit(y).outliers.tolist() == t[rows].tolist()
    assert found >= 7


def test_a_peak_three_points_wide_survives_dropping():
    f = 12 * np.exp(-((np.arange(500) - 250) ** 2) / 2)
    fit = wc.fit(f + np.random.default_rng(12).normal(size=500), outliers="drop")
    assert fit.outliers.size == 0
    assert fit.mean[250] > 9

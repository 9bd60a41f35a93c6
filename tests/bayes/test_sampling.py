"""Rounding, dead and filled stretches, worthless points and glitches."""

import numpy as np
import pytest
from rates import assert_rate

import wavecred as wc
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.population.shapes import shape
from wavecred.bayes.sampling.glitches import filled, off_scale
from wavecred.bayes.sampling.rounding import rounding_step
from wavecred.bayes.sampling.unmeasured import exact_runs, hopeless
from wavecred.bayes.shared import Unsmoothed

X = np.arange(500.0)
F = shape("smooth", 500, 4)
NOISE = np.random.default_rng(0).normal(size=500)


def test_the_rounding_step_is_found_in_any_units():
    assert rounding_step(7 + 0.25 * np.round(4 * (F + NOISE))) == pytest.approx(0.25)
    assert rounding_step(F + NOISE) == rounding_step(1e9 * (X > 200) + NOISE) == 0


@pytest.mark.parametrize("rise", [2.5, 6, 120])
def test_a_steep_rounded_ramp_is_not_taken_for_interpolated(rise):
    y = 7 + 0.1 * np.round(rise * (X + X**2 / 1500) + 0.2 * NOISE)
    assert rounding_step(y) == pytest.approx(0.1)
    band = wc.fit(y).band()
    assert np.mean(band.upper - band.lower) < 0.1


@pytest.mark.parametrize("sd", [0.25, 0.5, 2])
def test_rounding_does_not_collapse_the_noise(sd):
    ratio = np.median(wc.fit(np.round(F + sd * NOISE)).sigma) / np.hypot(sd, 12**-0.5)
    assert 0.75 < ratio < 1.5


def test_a_nearly_flat_rounded_curve_gets_its_band_from_the_step():
    band = wc.fit([0.051] * 8 + [0.052] + [0.051] * 11).band()
    assert band.contains(0.051)
    assert 0.0005 < np.median(band.upper - band.lower) < 0.004


def test_a_stretch_of_zeros_does_not_collapse_the_noise():
    assert np.median(wc.fit(np.where(X < 350, 0, F + NOISE)).sigma) == pytest.approx(1, rel=0.3)


@pytest.mark.parametrize("digits", [2, 15])
def test_filled_and_saturated_runs_are_told_apart(digits):
    y = F + NOISE
    y[100:121], y[300:320] = np.linspace(y[100], y[120], 21), 99
    y = y.round(digits)
    filling, dead = exact_runs(X, y, rounding_step(y))
    assert filling[101:120].all()
    assert dead[300:320].all()
    assert filling.sum() <= 21
    assert dead.sum() == 20


@pytest.mark.parametrize(
    "y",
    [
        np.geomspace(1e-4, 1e4, 500) * NOISE,
        (1e5 * np.exp(-((X - 250) ** 2) / 8) + NOISE).round(3),
        np.interp(X / 10, X, NOISE),
        NOISE[:50].repeat(10),
        np.round(F + NOISE / 5),
    ],
)
def test_quiet_resampled_or_rounded_stretches_are_no_exact_runs(y):
    assert not np.any(exact_runs(X, y, rounding_step(y)))


def test_real_narrow_lines_are_seldom_listed_as_outliers():
    rng, f = np.random.default_rng(1), shape("bumps", 256, 7)
    assert np.mean([wc.fit(f + rng.normal(size=256)).outliers.size for _ in range(20)]) < 0.7


def test_worthless_points_count_as_missing():
    worthless = (X >= 200) & (X < 225) | (X == 400)
    y, sd = np.where(worthless, 3e5, F + NOISE), np.where(worthless, 1e6, 1)
    missing = wc.fit(np.where(worthless, np.nan, y), sigma=np.ones(500))
    np.testing.assert_allclose(wc.fit(y, sigma=sd).band().upper, missing.band().upper)


def test_a_line_with_large_error_bars_is_not_worthless():
    counts = 4 + 1e5 * np.exp(-((X - 150) ** 2) / 0.5)
    assert not hopeless(X, counts, np.sqrt(counts)).any()


def test_the_first_point_of_a_power_law_is_no_outlier():
    q = np.geomspace(2.5e-4, 0.5, 100)
    f = 0.1 + 1e-7 / q**4
    fit = wc.fit(f * (1 + 0.05 * NOISE[:100]), x=q, sigma=0.05 * f)
    assert fit.mean[0] == pytest.approx(f[0], rel=0.25)


def test_a_stand_in_is_exact_on_a_cubic():
    cubic = (X - 100) ** 3
    np.testing.assert_allclose(filled(np.where(X == 7, 0, cubic), X == 7)[0], cubic)


@pytest.mark.parametrize("height", [-15, 40, 1e6])
def test_a_lone_point_is_listed_and_spanned_and_leaves_its_neighbours_alone(height):
    y = F + NOISE + height * (X == 200)
    fit, dropped, kept = (wc.fit(y, outliers=choice) for choice in ("span", "drop", "keep"))
    assert 200 in fit.outliers
    assert "200" in str(fit)
    assert np.abs(fit.mean - F)[195:206].max() < 1.5
    assert fit.band().lower[200] < min(y[200], fit.mean[200])
    assert fit.band().upper[200] > max(y[200], fit.mean[200])
    assert dropped.band().upper[200] - dropped.band().lower[200] < 8
    assert kept.outliers.size == 0
    assert kept.mean[200] == pytest.approx(y[200], abs=8)


def test_a_peak_three_points_wide_survives_dropping():
    fit = wc.fit(20 * np.exp(-((X - 250) ** 2) / 2) + NOISE, outliers="drop")
    assert fit.mean[250] > 14


def test_only_lone_values_and_their_copies_are_off_the_scale():
    y = np.random.default_rng(0).normal(size=40)
    assert not off_scale(y).any()
    y[[3, 20, 21]] = -1e9, 1e30, 1e30
    assert np.flatnonzero(off_scale(y)).tolist() == [3, 20, 21]
    y[21] = 3e29  # a narrow line
    assert not off_scale(y).any()


@pytest.mark.parametrize("steps_per_point", [2.5, 6, 25])
def test_a_converters_step_is_found_on_a_steep_ramp_that_was_printed(steps_per_point):
    t, volts = np.arange(200), 5 / 1023
    counts = steps_per_point * t * (1 + t / 600) + np.random.default_rng(0).normal(0, 0.1, 200)
    printed = np.round(volts * np.round(counts), 4)
    assert rounding_step(printed) == pytest.approx(volts, rel=0.01)
    assert "left out" not in str(wc.fit(printed))


def test_noisy_printed_values_show_no_step_beyond_their_last_digit():
    rng = np.random.default_rng(0)
    curves = [np.round(size * rng.normal(size=20)) for size in np.geomspace(30, 30_000, 400)]
    assert_rate([rounding_step(y) > 1.5 for y in curves], at_most=0.01)


def test_offsets_that_go_together_have_the_moments_of_their_draws():
    base = Unsmoothed(np.zeros(6), np.full(6, 0.2))
    runs = np.array([0, 0, 0, 1, 2, 2])
    posterior = WithPointOffsets(base, np.arange(6.0), np.linspace(0.5, 2, 6), runs)
    draws = posterior.sample(100_000, np.random.default_rng(0))
    for lag in range(3):
        expected = np.diag(np.cov(draws.T), lag)
        np.testing.assert_allclose(posterior.covariance(lag), expected, atol=0.05)
    np.testing.assert_allclose(posterior.step_variance, np.diff(draws).var(axis=0), rtol=0.03)

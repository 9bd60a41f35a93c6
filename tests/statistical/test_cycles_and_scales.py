"""Coverage of folded fits, trends and cycles, averaged bands, and fits on other scales."""

import numpy as np
import pytest
from rates import assert_rate
from scipy.signal import lfilter

import wavecred as wc
from wavecred.bayes.cycles.interleaving import gathered
from wavecred.view import view_of


def wave(x, period):
    return 8 * np.sin(2 * np.pi * x / period + 1)


def test_the_trend_and_the_cycle_are_covered_and_the_trend_is_narrow():
    rng, x = np.random.default_rng(1), np.arange(300.0)
    fits = [wc.fit(x / 30 + wave(x, 12) + rng.normal(size=300), season=12) for _ in range(40)]
    trends = [fit.trend.band() for fit in fits]
    assert_rate([band.contains(x / 30) for band in trends], at_least=0.95)
    assert_rate([fit.cycle.band().contains(wave(x[:12], 12)) for fit in fits], at_least=0.95)
    assert np.mean([band.upper - band.lower for band in trends]) < 2


@pytest.mark.parametrize("sigma", [None, 1])
def test_a_spike_in_the_same_month_of_every_year_belongs_to_the_cycle(sigma):
    rng, x = np.random.default_rng(2), np.arange(96.0)
    cycle = wave(x, 12) + 60 * (x % 12 == 11) - 5
    fits = [wc.fit(x / 9 + cycle + rng.normal(size=96), sigma=sigma, season=12) for _ in range(15)]
    assert_rate([fit.cycle.outliers.size > 0 for fit in fits], at_most=0.05)
    assert_rate([fit.trend.band().contains(x / 9) for fit in fits], at_least=0.95)
    assert np.median([fit.trend.std for fit in fits]) < 0.5
    assert np.median([fit.cycle.std for fit in fits]) < 0.7


@pytest.mark.parametrize("end", [22, 36], ids=["a dip", "a step"])
def test_abrupt_changes_in_three_years_stay_out_of_the_cycle(end):
    rng, x = np.random.default_rng(4), np.arange(36.0)
    trend = x / 9 - 40 * ((x > 15) & (x < end))
    fits = [wc.fit(trend + wave(x, 12) + rng.normal(size=36), season=12) for _ in range(15)]
    assert_rate([fit.trend.band().contains(trend) for fit in fits], at_least=0.93)
    assert_rate(
        [np.abs(fit.cycle.mean - wave(x[:12], 12)).max() < 3 for fit in fits], at_least=0.93
    )


def test_a_trend_that_two_periods_cannot_keep_out_of_the_cycle_is_covered():
    rng, x = np.random.default_rng(3), np.arange(400.0)
    trend = 200 * np.exp(x / 67 - 6)
    fits = [wc.fit(trend + wave(x, 200) + rng.normal(size=400), season=200) for _ in range(10)]
    assert_rate([fit.trend.band().contains(trend) for fit in fits], at_least=0.9)


def test_slow_noise_is_not_lost_in_the_folding():
    rng, x = np.random.default_rng(2), np.arange(720.0)
    noises = lfilter([np.sqrt(1 - 0.9**2)], [1, -0.9], rng.normal(size=(40, 800)))[:, 80:]
    fits, f = [wc.fit(wave(x, 24) + noise, period=24) for noise in noises], wave(x[:24], 24)
    assert_rate([fit.band().contains(f) for fit in fits], at_least=0.92)
    assert_rate([fit.area().contains(np.trapezoid(f)) for fit in fits], at_least=0.9)


@pytest.mark.parametrize(("period", "phi"), [(29.53, 0.95), (91.25, 0.8)])
def test_slow_noise_does_not_zigzag_where_the_period_is_no_whole_number(period, phi):
    rng, x = np.random.default_rng(5), np.arange(540.0)
    noises = lfilter([np.sqrt(1 - phi**2)], [1, -phi], rng.normal(size=(15, 640)))[:, 100:]
    bands = [wc.fit(wave(x, period) + noise, period=period).band() for noise in noises]
    assert_rate([band.contains(wave(band.x, period)) for band in bands], at_least=0.95)
    assert np.median([band.upper - band.lower for band in bands]) < 4.5


def test_an_edge_between_two_steps_is_covered_in_slow_noise():
    rng, x = np.random.default_rng(7), np.arange(300.0)
    noises = lfilter([0.6], [1, -0.8], rng.normal(size=(15, 350)))[:, 50:]
    bands = [wc.fit(20.0 * (x % 12.42 > 5.31) + noise, period=12.42).band() for noise in noises]
    assert_rate([band.contains(20.0 * (band.x > 5.31)) for band in bands], at_least=0.9)


def test_white_noise_leaves_each_row_its_own_phase():
    rng, x = np.random.default_rng(6), np.arange(600.0)
    phase = x / 29.53
    moved = [
        gathered(x, phase % 1 * 29.53, 10 * wave(phase, 1) + rng.normal(size=600), 29.53)[0]
        for _ in range(200)
    ]
    assert_rate([np.unique(phases).size < 600 for phases in moved], at_most=0.02)


@pytest.mark.parametrize("kind", ["white", "ar1:0.8"])
@pytest.mark.parametrize("width", [0.5, 4, 25.5, 100])
@pytest.mark.parametrize("even", [True, False])
def test_the_averaged_band_has_its_level(kind, width, even):
    rng = np.random.default_rng(3)
    x = None if even else rng.uniform(0, 200, 200)
    fit = wc.fit(rng.normal(size=200), x, sigma=1, noise=kind)
    band, errors = fit.averaged_band(width), view_of(fit).inference.noise.sample(1500, rng)
    averages = errors @ np.array([band.smooth(unit) for unit in np.eye(200)])
    assert_rate(band.contains(band.estimate + averages), at_least=0.935, at_most=0.965)


def test_growth_is_covered_in_logs_with_large_error_bars():
    rng, f = np.random.default_rng(4), np.exp(np.linspace(0, 5, 400))
    curves = f * np.exp(0.25 * rng.normal(size=(40, 400)))
    fits = [wc.fit(y, sigma=0.25 * f, log=True) for y in curves]
    assert_rate([fit.band().contains(f) for fit in fits], at_least=0.93)
    assert abs(np.mean([np.log(fit.mean / f) for fit in fits])) < 0.03


def test_an_area_from_logs_is_covered():
    rng, f = np.random.default_rng(5), np.exp(np.linspace(0, 2, 300))
    curves = f * np.exp(0.3 * rng.normal(size=(60, 300)))
    areas = [wc.fit(y, log=True).area() for y in curves]
    assert_rate([area.contains(np.trapezoid(f)) for area in areas], at_least=0.93)

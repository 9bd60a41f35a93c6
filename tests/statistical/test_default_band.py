"""Seeded simulations of the default band under white noise."""

import numpy as np
import pytest
from rates import assert_rate
from scipy.special import expit
from scipy.stats import gmean, norm

import wavecred as wc
from wavecred.bayes.network.lengths import SETS
from wavecred.bayes.population.random_curves import KINDS, random_curve
from wavecred.bayes.population.shapes import SHAPES, SUITE, midpoints, shape


def bands(curves, seed, **options):
    rng = np.random.default_rng(seed)
    return [wc.fit(f + rng.normal(size=f.size), **options).band() for f in curves]


def held(found, curves):
    return [band.contains(f) for band, f in zip(found, curves, strict=True)]


def width(found):
    return gmean([np.mean(band.upper - band.lower) for band in found])


def test_the_suite_is_covered_by_narrow_bands():
    curves = [shape(name, 1024, sd) for name, sd in SUITE] * 10
    found = bands(curves, 0)
    assert_rate(held(found, curves), at_least=0.95)
    assert width(found) < 2.3


@pytest.mark.parametrize(("points", "widest"), [(6, 20), (20, 5.8), (100, 2.6)])
def test_short_curves_are_covered_by_narrow_bands(points, widest):
    t = midpoints(points)
    curves = [0 * t, 10 * t, 20 * expit((t - 0.45) / 0.07), 30 * np.exp(-4 * t), 4.0 * (t > 0.3)]
    found = bands(curves * 25, points)
    assert_rate(held(found, curves * 25), at_least=0.95)
    assert width(found) < widest


@pytest.mark.parametrize("points", [8, 14])
def test_few_points_with_a_share_of_error_are_covered(points):
    rng, t = np.random.default_rng(points), midpoints(points)
    curves = [np.exp(-4 * t), 0.05 + expit(9 * t - 6), (0.2 + t) ** 2] * 30
    found = [wc.fit(f * rng.normal(1, 0.1, points)).band() for f in curves]
    assert_rate(held(found, curves), at_least=0.93)
    assert width(found) < 0.6


@pytest.mark.parametrize("last", sorted(SETS["shrinker"].values())[:-1])
def test_the_width_does_not_jump_where_a_set_of_weights_ends(last):
    curves = [shape(name, last + 1, sd) for name, sd in SUITE] * 3
    data = curves + np.random.default_rng(11).normal(size=np.shape(curves))
    short, general = (width([wc.fit(y[:n]).band() for y in data]) for n in (last, last + 1))
    assert short == pytest.approx(general, rel=0.12)


def test_every_level_is_about_right_on_random_curves():
    rng = np.random.default_rng(1)
    curves = [random_curve(kind, 300, rng) for kind in KINDS for _ in range(20)]
    fits = [wc.fit(f + rng.normal(size=300)) for f in curves]
    for level, least, most in [(0.5, 0.5, 0.7), (0.8, 0.8, 0.9), (0.95, 0.95, 1)]:
        assert_rate(held([fit.band(level) for fit in fits], curves), at_least=least, at_most=most)


@pytest.mark.parametrize(("points", "sd"), [(100, 7), (256, 3)])
def test_weak_jumps_on_steep_slopes_are_covered(points, sd):
    curves = [shape("heavisine", points, sd)] * 100
    assert_rate(held(bands(curves, 9), curves), at_least=0.87)


@pytest.mark.parametrize(("name", "points"), [("smooth", 20), ("doppler", 128), ("blocks", 1000)])
def test_the_band_and_std_describe_the_draws(name, points):
    fit = wc.fit(shape(name, points, 5) + np.random.default_rng(2).normal(size=points))
    draws = fit.sample(3000, rng=3)
    assert_rate(fit.band(0.95).contains(draws), at_least=0.945, at_most=0.965)
    assert_rate(fit.band(0.8).contains(draws), at_least=0.79, at_most=0.85)
    pointwise = fit.pointwise(0.9)
    inside = (pointwise.lower <= draws) & (draws <= pointwise.upper)
    assert_rate(inside[:, points // 3], at_least=0.9, at_most=0.9)
    assert np.median(draws.std(axis=0) / fit.std) == pytest.approx(1, abs=0.07)


@pytest.mark.parametrize("points", [10_000, 100_000])
def test_the_error_keeps_falling_on_long_curves(points):
    (band,) = bands([f := shape("smooth", points, 3)], points)
    assert np.std(band.estimate - f) < 12 / np.sqrt(points)


@pytest.mark.parametrize("samples_wide", [1, 6])
def test_a_lone_line_on_a_long_quiet_curve_is_kept(samples_wide):
    index = np.arange(20_000)
    lines = [np.exp(-0.5 * ((index - at) / samples_wide) ** 2) for at in range(900, 19_000, 1501)]
    curves = [11 * line / np.linalg.norm(line) + index / 5000 for line in lines]
    assert_rate(held(bands(curves, 10), curves), at_least=0.9)


@pytest.mark.parametrize("envelope", [lambda t: 0.8 + 0 * t, lambda t: np.sin(np.pi * t) ** 8])
def test_a_fast_ripple_unlike_the_priors_is_covered(envelope):
    t, rates = midpoints(2000), np.linspace(300, 980, 30)
    curves = [5 * np.sin(4 * t) + envelope(t) * np.sin(2 * np.pi * rate * t) for rate in rates]
    assert_rate(held(bands(curves, 10), curves), at_least=0.9)


def test_the_ends_of_a_steep_ramp_are_covered():
    curves = [500 * midpoints(points) for points in (101, 1000, 3000)] * 12
    assert_rate(held(bands(curves, 4), curves), at_least=0.95)


@pytest.mark.parametrize("points", [24, 250, 700])
def test_steep_ends_are_covered(points):
    t = midpoints(points)
    curves = [300 * t, 40 * np.sqrt(t), 40 * np.sqrt(1 - t), -8 * np.log(t)] * 15
    assert_rate(held(bands(curves, points), curves), at_least=0.95)


def test_a_tall_sigmoid_keeps_its_width_when_an_end_is_cropped():
    rng, cycles, steady = np.random.default_rng(12), np.arange(45), []
    for _ in range(40):
        u = cycles - rng.uniform(19, 25)
        y = 500 * expit(u / 1.5) + 400 * expit((u - 4) / 3.5) + rng.normal(size=45)
        widths = [width([wc.fit(crop).band()]) for crop in (y, y[1:], y[:-1])]
        steady.append(max(widths) < 1.3 * min(widths))
    assert_rate(steady, at_least=0.93)


def test_a_huge_signal_falls_back_on_the_data():
    curves = [shape(name, 500, sd) for name in ("smooth", "blocks", "doppler") for sd in (1e4, 1e9)]
    for options in ({}, {"sigma": 1, "noise": "white", "outliers": "keep"}):
        found = bands(curves * 6, 5, **options)
        assert_rate(held(found, curves * 6), at_least=0.95)
    assert max(np.abs(b.estimate - f).max() for b, f in zip(found, curves, strict=False)) < 6


@pytest.mark.parametrize("points", [6, 12, 60, 400])
def test_stated_white_noise_is_never_wider_than_the_raw_data(points):
    rng, z = np.random.default_rng(points), norm.isf((1 - 0.95 ** (1 / points)) / 2)
    curves = [size * rng.normal(size=points) for size in (0, 1, 3, 30)]
    curves += [random_curve(kind, points, rng) for kind in KINDS]
    for band in bands(curves, 6, sigma=1, noise="white"):
        assert np.mean(band.upper - band.lower) < 2 * z + 0.02


def test_the_noise_level_is_unbiased_and_stays_white():
    rng = np.random.default_rng(7)
    fits = [wc.fit(shape(name, 1000, 3) + 2 * rng.normal(size=1000)) for name in [*SHAPES] * 6]
    assert_rate([fit.noise.correlation.size == 1 for fit in fits], at_least=0.9)
    assert np.median([fit.sigma for fit in fits]) == pytest.approx(2, rel=0.04)


def test_the_documented_failure_is_real():
    spikes = [np.where(np.arange(1000) == 400, 3.0, 0)] * 20
    assert_rate(held(bands(spikes, 8), spikes), at_most=0.3)


def test_a_clean_edge_with_fine_structure_is_not_taken_for_slow_noise():
    rng, t = np.random.default_rng(31), np.linspace(0, 1, 300)
    ripples = 0.1 * np.sin(70 * t**0.5) / (t + 0.3) + 0.05 * np.sin(130 * t**0.5)
    f = 250 * (1 + ripples) / (1 + np.exp(16 - 80 * t))
    bands = [wc.fit(f + rng.normal(size=t.size)).band() for _ in range(40)]
    assert_rate([band.contains(f) for band in bands], at_least=0.95)
    assert_rate([np.mean(band.upper - band.lower) < 15 for band in bands], at_least=0.7)

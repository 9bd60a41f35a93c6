"""Seeded simulations of the default band under white noise."""

import numpy as np
import pytest

import wavecred as wc
from wavecred.bayes.population.random_curves import KINDS, random_curve
from wavecred.bayes.population.shapes import SHAPES, SUITE, midpoints, shape
from wavecred.view import view_of


def test_the_suite_is_covered_by_narrow_bands():
    results = [wc.coverage(name, sd=sd, repeats=20, rng=5) for name, sd in SUITE]
    assert np.mean([r.coverage for r in results]) >= 0.95
    assert min(r.coverage for r in results) >= 0.85
    assert np.exp(np.mean([np.log(r.width) for r in results])) <= 2.8
    assert np.exp(np.mean([np.log(r.rmse) for r in results])) <= 0.25


@pytest.mark.parametrize("points", [100, 777])
def test_random_curves_are_covered(points):
    rng = np.random.default_rng(points)
    curves = [random_curve(kind, points, rng) for kind in KINDS for _ in range(15)]
    assert np.mean([wc.fit(f + rng.normal(size=points)).band().contains(f) for f in curves]) >= 0.92


@pytest.mark.parametrize(("name", "points"), [("smooth", 20), ("doppler", 128), ("blocks", 1000)])
def test_the_band_and_std_describe_the_draws(name, points):
    fit = wc.fit(shape(name, points, 5) + np.random.default_rng(2).normal(size=points))
    draws = fit.sample(4000, rng=3)
    for level in (0.8, 0.95):
        held = fit.band(level).contains(draws).mean()
        assert level - 0.015 < held < level + 0.4 * (1 - level)
    pointwise = fit.pointwise(0.9)
    inside = (pointwise.lower <= draws) & (draws <= pointwise.upper)
    assert inside.mean() == pytest.approx(0.9, abs=0.01)
    np.testing.assert_allclose(draws.std(axis=0), fit.std, rtol=0.07)
    assert np.abs((draws.mean(axis=0) - fit.mean) / fit.std).max() < 0.08


@pytest.mark.parametrize("points", [101, 1000, 6000])
def test_the_ends_of_a_steep_ramp_are_covered(points):
    assert wc.coverage(500 * midpoints(points), repeats=15).coverage >= 0.9


@pytest.mark.parametrize("sd", [1e3, 1e8])
@pytest.mark.parametrize("name", ["smooth", "blocks", "doppler"])
def test_a_huge_signal_is_not_shaved(name, sd):
    f = shape(name, 2000, sd)
    fit = wc.fit(f + np.random.default_rng(4).normal(size=2000), sigma=1, noise="white")
    assert np.abs(fit.mean - f).max() < 4.5


def test_the_noise_level_is_unbiased_and_stays_white():
    rng = np.random.default_rng(6)
    fits = [wc.fit(shape(name, 2000, 3) + 2 * rng.normal(size=2000)) for name in [*SHAPES] * 3]
    assert all(view_of(fit).inference.noise.description == "white" for fit in fits)
    assert np.mean([fit.sigma[0] for fit in fits]) == pytest.approx(2, rel=0.02)


def test_the_documented_failure_is_real():
    spike = np.where(np.arange(1000) == 400, 3.0, 0)
    assert wc.coverage(spike, repeats=20).coverage < 0.5

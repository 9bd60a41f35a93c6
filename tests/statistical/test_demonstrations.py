"""The claim of each demonstration in examples/, on a small seeded run."""

import io
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import wavecred as wc

ROOT = Path(__file__).parents[2]


def script(name, folder="examples"):
    return SimpleNamespace(**runpy.run_path(str(ROOT / folder / f"{name}.py")))


def render(figure):
    figure.set_layout_engine("none")  # most of the time goes there
    figure.savefig(io.BytesIO(), dpi=20)


def test_the_ellipsoid_and_the_l2_ball_keep_similar_clouds():
    example = script("clouds")
    comparison, truth = example.study(draws=4000)
    np.testing.assert_allclose(comparison.mass, 0.95, atol=0.015)
    assert comparison.cloud_width[1] == pytest.approx(comparison.cloud_width[0], rel=0.1)
    assert all(ball.contains(example.THETA) for ball in comparison.balls.values())
    render(example.draw(comparison, truth))


def test_freedmans_paradox_spares_the_weak_norms():
    example = script("freedman")
    results = example.study(sizes=(1e2, 1e6, 1e7), steps=25)
    for name, by_n in results.items():
        growth = by_n[1e7]["√n · radius"] / by_n[1e6]["√n · radius"]
        if name == "ℓ2":
            assert by_n[1e7]["coverage"] > 0.999
            assert by_n[1e7]["Kolmogorov distance"] > 0.8
            assert growth > 1.4
        else:
            assert all(abs(row["coverage"] - 0.95) < 0.02 for row in by_n.values())
            assert by_n[1e7]["Kolmogorov distance"] < by_n[1e2]["Kolmogorov distance"] / 2
            assert growth == pytest.approx(1, abs=0.02)
    render(example.draw(results))


def test_the_computed_coverage_is_that_of_simulated_data():
    example = script("freedman")
    data = example.THETA + np.random.default_rng(0).standard_normal((2000, 4095)) / 10
    errors = data * 100 / (100 + example.K**3.0) - example.THETA
    post = wc.fit_sequence(data[0], 100, prior=wc.Gaussian(1))
    for kind in ("l2", "ellipsoid", "multiscale"):
        simulated = post.ball(kind).contains(post.mean + errors).mean()
        assert example.laws(100, kind, None, 2)["coverage"] == pytest.approx(simulated, abs=0.012)


def test_a_ball_covers_where_its_cloud_misses_and_the_band_does_not():
    example = script("ball_or_band")
    held = example.study(repeats=10, draws=300)
    assert held["cloud"] == 0
    assert min(held["ball"], held["band"]) >= 0.7
    render(example.draw(*example.trial(0, 300)))


def test_empirical_bayes_needs_a_polished_tail():
    example = script("empirical_bayes")
    results = example.study(sizes=(1e5,), repeats=25)
    polished, gap = (dict(zip(example.SETS, r[1e5], strict=True)) for r in results.values())
    assert polished["ℓ2, L = 2"] > 0.9
    assert gap["ℓ2, L = 1"] == 0
    assert gap["ℓ2, L = 10"] == 1
    assert min(polished["ellipsoid"], gap["ellipsoid"]) > 0.8
    render(example.draw(results))


def test_honest_sets_cover_and_shrink_at_their_rates():
    example = script("honest_sets")
    balls = example.ball_study(sizes=(1e4, 1e6), length=5000, repeats=50)
    bands = example.band_study(sizes=(2**10, 2**15), repeats=1)
    for beta in example.BETAS:
        rate = pytest.approx(beta / (2 * beta + 1), abs=0.07)
        for kind in ("window", "wide class"):
            by_n = balls[kind][f"power law, β = {beta}"]
            assert np.mean([coverage for coverage, _ in by_n.values()]) > 0.92
            assert example.exponent(by_n) == rate
        for kind in ("Hölder", "Ray"):
            by_n = bands[f"{kind}, β = {beta}"]
            assert all(coverage == 1 for coverage, _ in by_n.values())
            assert example.exponent(by_n, with_log=True) == rate
    assert balls["wide class"]["gaps of 0.7, β = ½"][1e6][0] < 0.5
    render(example.draw(balls, bands))


def test_the_sets_of_real_curves():
    example = script("real_sets")
    comparison, ray_band, co2 = example.study(draws=1500)
    np.testing.assert_allclose(comparison.mass, 0.95, atol=0.03)
    assert comparison.mass_in_all > 0.8
    assert co2.nonzero[co2.levels == 6].mean() > 0.5  # the yearly cycle
    assert co2.nonzero[co2.levels == 10].mean() < 0.01
    render(example.draw(comparison, ray_band, co2))


def test_the_benchmark_reports_every_set():
    benchmark = script("sets", "benchmarks")
    results = benchmark.measure(repeats=2, points=64, cases=[("smooth", 3.0)])
    assert len(results) == 6 + 4 * 4
    assert "| `ray_band` | 1.00, 1.00 |" in benchmark.tables(results)

"""The claim of each demonstration in examples/, on a small seeded run."""

import io
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from rates import assert_rate

import wavecred as wc

ROOT = Path(__file__).parents[2]

RISK = 1e-5  # there are many assertions


def script(name, folder="examples"):
    return SimpleNamespace(**runpy.run_path(str(ROOT / folder / f"{name}.py")))


def assert_share(share, count, low=0.0, high=1.0):
    assert_rate(np.arange(count) < round(share * count), at_least=low, at_most=high, risk=RISK)


def render(figure):
    figure.set_layout_engine("none")  # most of the time goes there
    figure.savefig(io.BytesIO(), dpi=20)


def test_the_ellipsoid_and_the_l2_ball_keep_similar_clouds():
    example = script("clouds")
    comparison, truth = example.study(draws=4000)
    for mass in comparison.mass[:3]:
        assert_share(mass, 4000, 0.95, 0.95)
    assert comparison.cloud_width[1] == pytest.approx(comparison.cloud_width[0], rel=0.15)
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
        computed = example.laws(100, kind, None, 2)["coverage"]
        assert_share(post.ball(kind).contains(post.mean + errors).mean(), 2000, computed, computed)


def test_a_ball_covers_where_its_cloud_misses_and_the_band_does_not():
    example = script("ball_or_band")
    held = example.study(repeats=15, draws=100)
    assert_rate(held["cloud"], at_most=0.05, risk=RISK)
    assert_rate(held["ball"], at_least=0.85, risk=RISK)
    assert_rate(held["band"], at_least=0.9, risk=RISK)
    render(example.draw(*example.trial(0, 300)))


def test_empirical_bayes_needs_a_polished_tail():
    example = script("empirical_bayes")
    results = example.study(sizes=(1e5,), repeats=25)
    polished, gap = (dict(zip(example.SETS, r[1e5], strict=True)) for r in results.values())
    assert_share(gap["ℓ2, L = 1"], 25, high=0.05)
    for share in (
        polished["ℓ2, L = 2"],
        gap["ℓ2, L = 10"],
        polished["ellipsoid"],
        gap["ellipsoid"],
    ):
        assert_share(share, 25, low=0.93)
    render(example.draw(results))


def test_small_balls_keep_their_level_and_shrink_where_the_l2_ball_misses():
    example = script("small_balls")
    results = example.study(sizes=(1e4, 1e6), length=1023, repeats=15)
    for by_n in results.values():
        for ball in ("small ellipsoid", "small multiscale"):
            coverage, diameters, rates = example.summary(by_n, ball)
            assert_share(coverage.mean(), 30, low=0.94)
            assert rates[1] == pytest.approx(1 / 3, abs=0.07)
            assert diameters[-1] < example.summary(by_n, "ellipsoid")[1][-1] / 3
    assert_rate(results["known γ = 1"][1e6]["ℓ2"][0], at_most=0.5, risk=1e-4)
    render(example.draw(results))


def test_honest_sets_cover_and_shrink_at_their_rates():
    example = script("honest_sets")
    balls = example.ball_study(sizes=(1e4, 1e6), length=5000, repeats=50)
    bands = example.band_study(sizes=(2**10, 2**15), repeats=1)
    for beta in example.BETAS:
        rate = pytest.approx(beta / (2 * beta + 1), abs=0.1)
        for kind in ("window", "wide class"):
            by_n = balls[kind][f"power law, β = {beta}"]
            assert_share(np.mean([coverage for coverage, _ in by_n.values()]), 100, low=0.95)
            assert example.exponent(by_n) == rate
        for kind in ("Hölder", "Ray"):
            by_n = bands[f"{kind}, β = {beta}"]
            assert example.exponent(by_n, with_log=True) == rate
    held = [coverage for by_n in bands.values() for coverage, _ in by_n.values()]
    assert_rate(held, at_least=0.95, risk=RISK)
    assert_share(balls["wide class"]["gaps of 0.7, β = ½"][1e6][0], 50, high=0.2)
    render(example.draw(balls, bands))


def test_the_sets_of_real_curves():
    example = script("real_sets")
    comparison, ray_band, co2 = example.study(draws=1500)
    for mass in comparison.mass[:3]:
        assert_share(mass, 1500, 0.93, 0.97)  # the radii are from draws too
    assert co2.nonzero[co2.levels == 6].mean() > 0.5  # the yearly cycle
    assert co2.nonzero[co2.levels == 10].mean() < 0.01
    render(example.draw(comparison, ray_band, co2))


def test_the_benchmark_reports_every_set():
    benchmark = script("sets", "benchmarks")
    results = benchmark.measure(repeats=1, points=32, cases=[("smooth", 3.0)])
    assert len(benchmark.table(results).splitlines()) == 2 + 9
    assert "multiscale: mass" in benchmark.recombination(points=32, seeds=2, draws=20)

"""Folded fits, and series with a season."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import BSpline

import wavecred as wc
from wavecred.bayes.cycles.phases import Folding
from wavecred.bayes.cycles.pilot import pilot_split
from wavecred.view import view_of

X = np.arange(240.0)
MONTHS = np.arange("1920-01", "1940-01", dtype="M8[M]")


def wave(x, period=12):
    return 8 * np.cos(2 * np.pi * x / period) + 3 * np.sin(4 * np.pi * x / period)


def noise(size=X.size):
    return np.random.default_rng(0).normal(size=size)


@pytest.fixture(scope="module")
def folded():
    x = np.random.default_rng(1).uniform(0, 50, 300)
    return wc.fit(20 * np.exp(8 * np.cos(2 * np.pi * x / 0.73) - 8) + noise(300), x, period=0.73)


@pytest.fixture(scope="module")
def seasonal():
    return wc.fit(X / 20 + wave(X) + noise(), season=12)


def test_the_circle_has_no_seam(folded):
    ends = folded.at([0, 0.73])
    for values in (ends.mean, ends.band().upper, ends.sample(5, rng=0).T):
        assert_allclose(values[0], values[1], rtol=1e-6)


def test_a_peak_on_the_seam_is_found_whole(folded):
    (position,) = folded.peak_table().table()["position"]
    for found in (position, folded.peak().position.estimate):
        assert abs((found + 0.3) % 0.73 - 0.3) < 0.02
    assert folded.peak().position.upper - folded.peak().position.lower < 0.2


def test_the_steepest_rise_may_lie_on_the_seam():
    x = X / 80
    found = wc.fit(30 * np.sin(2 * np.pi * x) + noise(), x, period=1).steepest(falling=False)
    assert found.position.lower < round(found.position.estimate) < found.position.upper
    assert found.position.upper - found.position.lower < 0.7


@pytest.mark.parametrize("part", ["folded", "whole", "trend", "cycle"])
def test_the_moments_are_those_of_the_draws(part, folded, seasonal):
    fit = {"folded": folded, "whole": seasonal}.get(part) or getattr(seasonal, part)
    posterior = view_of(fit).inference.posterior
    draws = posterior.sample(2000, np.random.default_rng(2))
    scale = 1 - 2 / posterior.dof
    assert_allclose(draws.std(axis=0), np.sqrt(posterior.variance / scale), rtol=0.2)
    steps = np.diff(draws).std(axis=0) / np.sqrt(posterior.step_variance / scale)
    assert steps.max() < 1.2
    assert np.median(steps) > 0.85


@pytest.mark.parametrize(("x", "season"), [(1920 + X / 12, 1), (MONTHS, "1y"), (X * 0.1, 1.2)])
def test_months_have_twelve_phases_however_they_are_written(x, season):
    cycle = wc.fit(wave(X) + noise(), x, season=season).cycle
    assert_allclose(cycle.mean, wave(X[:12]), atol=1.2)
    assert cycle.at(25).x[0] == cycle.x[0]


def test_phases_that_do_not_recur_are_left_alone():
    x = np.sort(np.random.default_rng(0).uniform(0, 9, 50))
    assert_allclose(Folding.of(x, 0.7).phases[1:], x[1:] % 0.7)


def test_the_pilot_is_joint_least_squares():
    x = X[:30]  # one piece of spline
    y = 0.01 * x**2 + wave(x) + 0.1 * (-1) ** (x // 5)
    cubics = BSpline.design_matrix(x, [0] * 4 + [29] * 4, 3).toarray()
    design = np.column_stack([cubics, np.eye(12)[x.astype(int) % 12]])
    pilot = pilot_split(x, x % 12, y, np.ones(30), 12)
    assert_allclose(pilot.trend + pilot.cycle, design @ np.linalg.lstsq(design, y)[0], atol=1e-6)


@pytest.mark.parametrize(
    ("trend", "cycle", "glitch"),
    [
        (X / 20, 1000 * wave(X), 0),
        (0 * X, (1 + X / 40) * wave(X), 0),
        (0 * X, wave(1.004 * X), 0),
        (500.0 * (X > 100), wave(X), 0),
        (X / 20, wave(X), 300),
    ],
    ids=["huge cycle", "growing cycle", "late cycle", "step", "glitch"],
)
def test_no_cycle_leaks_into_the_trend(trend, cycle, glitch):
    fit = wc.fit(trend + cycle + noise() + glitch * (X == 77), season=12)
    error = (fit.trend.mean - trend).reshape(20, 12)
    assert np.abs(np.median(error, axis=0)).max() < 0.5
    assert np.abs(error[[0, -1]]).max() < 2.5


def test_the_parts_add_up_and_ignore_units_and_order(seasonal):
    assert_allclose(
        seasonal.mean, seasonal.trend.mean + np.resize(seasonal.cycle.mean, 240), atol=1.5
    )
    assert seasonal.cycle.mean.mean() == pytest.approx(0, abs=1e-9)
    order = np.random.default_rng(3).permutation(240)
    other = wc.fit(1e6 * seasonal.curve.y[order] - 5e7, X[order], season=12)
    assert_allclose((other.trend.band().upper + 5e7) / 1e6, seasonal.trend.band().upper, atol=0.01)
    assert_array_equal(
        pickle.loads(pickle.dumps(seasonal)).at(7).trend.mean, seasonal.trend.at(7).mean
    )


def test_in_logs_the_cycle_is_a_factor():
    fit = wc.fit(100 * np.exp((wave(X) + noise()) / 50), season=12, log=True)
    assert_allclose(fit.trend.mean, 100, rtol=0.05)
    assert_allclose(fit.cycle.mean, np.exp(wave(X[:12]) / 50), rtol=0.03)


def test_four_quarters_get_their_means():
    y = np.resize([5.0, -3, 0, 9], 80) + noise(80)
    assert_allclose(wc.fit(y, period=4).mean, y.reshape(20, 4).mean(axis=0))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"period": 0}, "period must be a positive"),
        ({"season": "1y"}, "season must be a number"),
        ({"period": 1}, "same place"),
        ({"season": 1}, "same place"),
        ({"season": 200}, "2 or more seasons"),
        ({"season": 12, "period": 12}, "or season="),
        ({"period": 12, "noise": "ar1:0.5"}, "folding mixes"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        wc.fit(noise(), **options)


def test_a_plain_fit_has_no_trend(folded):
    with pytest.raises(AttributeError, match="season="):
        _ = folded.trend

"""Fits in logs and within bounds."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import wavecred as wc
from wavecred.bayes.scale import Scale

T = np.linspace(0, 1, 120)
PEAK = 50 + 2000 * np.exp(-(((T - 0.4) / 0.1) ** 2))


def noise(size=T.size):
    return np.random.default_rng(0).normal(size=size)


@pytest.fixture(scope="module")
def fits():
    logs = np.log(PEAK) + 0.03 * noise()
    return wc.fit(np.exp(logs), T, log=True), wc.fit(logs, T)


def test_a_fit_in_logs_is_the_exponential_of_the_fit_of_logs(fits):
    own, logs = fits
    for ask in (
        lambda fit: fit.mean,
        lambda fit: fit.band().lower,
        lambda fit: fit.pointwise().upper,
        lambda fit: fit.at(17).band().upper,
        lambda fit: fit.averaged_band(0.1).lower,
        lambda fit: fit.sample(3, rng=1),
        lambda fit: pickle.loads(pickle.dumps(fit)).at(5).mean,
    ):
        assert_allclose(ask(own), np.exp(ask(logs)), rtol=1e-4)


def test_every_answer_is_in_the_datas_units(fits):
    fit = fits[0]
    assert_allclose(fit.std, fit.sample(3000, rng=1).std(axis=0), rtol=0.15)
    assert np.median(fit.sigma / PEAK) == pytest.approx(0.03, rel=0.35)
    assert fit.area().estimate == pytest.approx(np.trapezoid(PEAK, T), rel=0.03)
    assert fit.peak().height.estimate == pytest.approx(2050, rel=0.08)
    assert fit.interval(np.mean, draws=50).estimate == pytest.approx(PEAK.mean(), rel=0.03)
    assert fit.crossing(1050).estimate == pytest.approx(0.4 - 0.1 * np.log(2) ** 0.5, abs=0.01)
    assert fit.peak_table().table()["height"].max() == pytest.approx(2000, rel=0.1)
    assert fit.derivative().band().estimate.max() == pytest.approx(17_150, rel=0.3)
    for width in (None, 0.05):
        assert [found.kind for found in fit.departures(500, width=width)] == [
            "below",
            "above",
            "below",
        ]
    assert "% of the curve" in str(fit.noise)


def test_error_bars_under_logs_are_in_the_datas_units():
    y = PEAK * np.exp(0.05 * noise())
    assert_allclose(
        wc.fit(y, log=True, sigma=0.05 * y, noise="white").sigma, 0.05 * PEAK, rtol=0.25
    )


def test_bounds_clip_the_band_the_estimate_and_the_draws():
    y = 1 / (1 + np.exp((0.5 - T) * 30)) + 0.1 * noise()
    free, held = wc.fit(y), wc.fit(y, bounds=(0, 1))
    assert free.band().lower.min() < 0 < 1 < free.band().upper.max()
    for ask in (
        lambda fit: fit.mean,
        lambda fit: [fit.band().lower, fit.pointwise().upper],
        lambda fit: fit.at(9).band().upper,
        lambda fit: fit.averaged_band(9).upper,
        lambda fit: fit.sample(3, rng=1),
    ):
        assert_array_equal(ask(held), np.clip(ask(free), 0, 1))


def test_the_sd_in_own_units_has_the_closed_forms():
    zero, sd = np.zeros(1), np.array([0.4])
    assert Scale(log=True).sd_back(zero, sd) == pytest.approx(stats.lognorm.std(0.4), rel=1e-4)
    half = 0.4 * np.sqrt(1 / 2 - 1 / (2 * np.pi))
    assert Scale(lower=0).sd_back(zero, sd) == pytest.approx(half, rel=0.01)


@pytest.mark.parametrize("unit", [1, 1 / 60, 2.5e7 / 3])
def test_counts_in_any_unit_have_no_negative_limit(unit):
    counts = np.random.default_rng(0).poisson(0.05 + 3 * (T > 0.8)) * unit
    assert wc.fit(counts).band().lower.min() == 0
    assert wc.fit(counts, bounds=(None, None)).band().lower.min() < 0


def test_other_positive_data_get_no_bound():
    assert "at least" not in str(wc.fit(np.abs(noise())))


def test_data_that_contradict_the_bounds_warn():
    with pytest.warns(UserWarning, match="contradict the bounds"):
        wc.fit(100 * T + noise(), bounds=(0, 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"log": True}, "needs positive values"),
        ({"log": 10}, "True or False"),
        *(({"bounds": bad}, "bounds must be") for bad in (0, (1, 0), (0,), "01", (np.nan, 1))),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        wc.fit(noise(), **options)

"""The questions, as users put them in Python."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import wavecred as wc
from wavecred.bayes.population.shapes import midpoints, shape

N = 400
T = midpoints(N)
DAYS = np.datetime64("2020-01-01") + np.arange(N).astype("m8[D]")
HILL = 10 * np.exp(-(((T - 0.4) / 0.08) ** 2) / 2)
SURE = 0.9999  # a level at which one seed is as good as another


def noisy(f, seed=0):
    return f + np.random.default_rng(seed).standard_normal(len(f))


@pytest.fixture(scope="module")
def hill():
    return wc.fit(noisy(HILL), T)


def test_features_find_the_five_peaks_and_the_niles_drop():
    features = wc.fit(noisy(shape("peaks", 1024, 7)), midpoints(1024)).features()
    for peak, centre in zip(features.peaks, (0.2, 0.26, 0.5, 0.71, 0.85), strict=True):
        assert peak.start < centre < peak.end < peak.start + 0.1
        assert peak.position == pytest.approx(centre, abs=0.015)
    assert len(features.dips) in (4, 5)  # the baseline rises again after the last peak
    (drop,) = wc.fit(wc.read(Path(__file__).parents[2] / "examples/data/nile.csv")).features()
    assert drop.kind == "fall"
    assert 1880 < drop.start <= 1898 < drop.end < 1915


def test_a_lone_point_is_a_peak_only_if_kept():
    y = noisy(20.0 * (np.arange(N) == 100), 1)
    features = wc.fit(y, DAYS).features()
    assert not features
    assert "left out" in repr(features)
    (peak,) = wc.fit(y, DAYS, outliers="keep").features().peaks
    assert (peak.start, peak.position, peak.end) == tuple(DAYS[99:102])


def test_features_count_the_noises_correlation():
    y = np.convolve(noisy(np.zeros(N + 10), 1), np.ones(11), "valid")
    assert wc.fit(y, sigma=11**0.5, noise="white").features()
    assert not wc.fit(y, sigma=11**0.5, noise="ma:11").features(SURE)


def test_departures_are_where_the_band_leaves_the_reference(hill):
    band, found = hill.band(0.9), hill.departures(5, 0.9)
    assert [stretch.kind for stretch in found] == ["below", "above", "below"]
    assert_array_equal([found[1].start, found[1].end], T[band.lower > 5][[0, -1]])
    assert_array_equal(found.side < 0, band.upper < 5)
    assert not hill.departures(hill.mean)


def test_a_reference_may_be_a_function_or_a_shorter_curve(hill):
    line = hill.departures(lambda x: 20 * x)
    part = hill.departures(wc.Curve(np.array([0.5, 0.0]), np.array([10.0, 0.0])))
    assert line.side[T > 0.5].any()
    assert_array_equal(part.side, np.where(T > 0.5, 0, line.side))


def test_averaging_shows_a_small_offset_from_a_reference(hill):
    reference = np.where(T < 0.9, HILL - 0.5, np.nan)
    found = hill.departures(reference, width=0.4)
    assert {stretch.kind for stretch in found} == {"above"}
    assert_array_equal(np.isnan(found.reference), T > 0.7)


def test_interval_matches_the_posteriors_own_and_repeats(hill):
    found, pointwise = hill.interval(lambda f: f[50], 0.8, draws=4000), hill.pointwise(0.8)
    expected = pointwise.lower[50], pointwise.upper[50]
    assert_allclose([found.lower, found.upper], expected, atol=0.1 * hill.std[50])
    assert repr(hill.interval(np.ptp, draws=99)) == repr(hill.interval(np.ptp, draws=99))
    assert "roughness" in repr(hill.interval(lambda f: np.abs(np.diff(f, 2)).sum(), draws=99))


def test_area_allows_for_gaps_and_outliers(hill):
    whole = hill.area(0.2, 0.6)
    assert whole.contains(0.8 * np.sqrt(2 * np.pi) * (1 - 2 * stats.norm.sf(2.5)))
    assert whole.upper - whole.lower == pytest.approx(3.92 * np.sqrt(0.4 / N), rel=0.25)
    gap = wc.fit(np.where(np.abs(T - 0.4) < 0.08, np.nan, noisy(HILL) + 9 * HILL), T).area(0.2, 0.6)
    assert gap.contains(10 * whole.estimate)
    spiked = wc.fit(noisy(HILL) + N * (np.arange(N) == 200), T).area(0.2, 0.6)
    assert spiked.contains(whole.estimate)
    assert spiked.contains(whole.estimate + 1)


def test_dip_among_dates():
    fit = wc.fit(-noisy(HILL), DAYS)
    dip = fit.peak("2020-03-01", date(2020, 9, 1), dip=True, draws=200)
    assert dip.height.contains(-10)
    assert dip.position.contains(DAYS[160])
    assert "range's end" in repr(fit.peak(None, DAYS[130], dip=True, draws=200))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda fit: fit.features(0), "probability"),
        (lambda fit: fit.departures("high"), "must be a number"),
        (lambda fit: fit.departures(T * np.nan), "no value"),
        (lambda fit: fit.departures(wc.Curve(DAYS, T)), "both dates"),
        (lambda fit: fit.interval(3), "give a function"),
        (lambda fit: fit.interval(np.diff), "one finite number"),
        (lambda fit: fit.interval(np.max, 0.99, draws=50), "at least 200"),
        (lambda fit: fit.area(0.6, 0.2), "must ascend"),
        (lambda fit: fit.area(1.5, 2), "within the data"),
        (lambda fit: fit.area("2020-01-01"), "must be numbers"),
        (lambda fit: fit.peak(0.5, 0.501), "3 or more"),
    ],
)
def test_bad_input(ask, message, hill):
    with pytest.raises(ValueError, match=message):
        ask(hill)

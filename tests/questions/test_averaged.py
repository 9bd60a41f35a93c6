"""The band for a moving average."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import wavecred as wc


def noise(size):
    return np.random.default_rng(0).normal(size=size)


def test_below_one_sample_it_is_sidaks():
    y = noise(200)
    band = wc.fit(y, sigma=1.0, noise="white").averaged_band(0.5, 0.9)
    assert_allclose(band.estimate, y, atol=1e-9)
    assert_allclose(band.upper - y, stats.norm.isf((1 - 0.9 ** (1 / 200)) / 2), rtol=2e-3)


def test_it_pays_for_an_estimated_scale():
    estimated, known = (wc.fit(noise(20), sigma=s, noise="white") for s in (None, 1.0))
    assert estimated.averaged_band(3).critical_value > 1.05 * known.averaged_band(3).critical_value


def test_a_spike_may_be_real_or_not_unless_it_is_dropped():
    f = 200.0 * (np.arange(200) == 100)
    band = wc.fit(f + noise(200)).averaged_band(10, 0.9999)
    assert_allclose(band.smooth(f), np.convolve(f, np.r_[0.5, np.ones(9), 0.5] / 10, "same"))
    assert band.contains(band.smooth(f))
    assert band.contains(0)
    dropped = wc.fit(f + noise(200), outliers="drop").averaged_band(10, 0.9999)
    assert dropped.contains(0)
    assert dropped.upper.max() < 5


def test_rows_are_weighed_and_empty_windows_skipped():
    x, y = np.r_[np.arange(60.0), 0.0], noise(61)
    y[30:40] = np.nan
    band = wc.fit(y, x).averaged_band(2)
    assert_array_equal(band.x, np.r_[0:31, 39:60])
    assert band.estimate[0] == pytest.approx(y[[0, 1, 60]].mean())
    assert_allclose(band.smooth(np.arange(60.0)), band.smooth(lambda x: x))
    errors = np.linspace(1, 5, 61)
    weighted = wc.fit(y, x, sigma=errors).averaged_band(2).estimate[0]
    assert weighted == pytest.approx(np.average(y[[0, 1, 60]], weights=errors[[0, 1, 60]] ** -2))


MONTHS = np.arange("1990-01", "2000-01", dtype="M8[M]")


@pytest.mark.parametrize(
    ("x", "width", "most"),
    [(np.arange(120.0), 12, 1e-9), (np.arange(120) / 12, 1, 1e-8), (MONTHS, "1y", 0.01)],
)
def test_a_cycle_of_the_windows_length_does_not_leak_even_at_the_ends(x, width, most):
    band = wc.fit(noise(120), x).averaged_band(width)
    assert np.abs(band.smooth(np.cos(np.arange(120) * np.pi / 6 + 1))).max() < most
    assert (np.diff(band.smooth(np.arange(120.0))) >= 0).all()


def test_in_logs_the_average_is_geometric():
    y = np.exp(noise(50))
    band = wc.fit(y, log=True).averaged_band(5)
    assert band.estimate[10] == pytest.approx(stats.gmean(y[8:13]))
    assert_allclose(band.smooth(y), band.estimate)


def test_on_a_circle_a_window_crosses_the_seam():
    y = noise(40)
    band = wc.fit(y, period=40).averaged_band(3)
    assert_allclose(band.estimate, (y + np.roll(y, 1) + np.roll(y, -1)) / 3)
    assert_allclose(band.smooth(y), band.estimate)

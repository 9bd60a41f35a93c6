"""Noise that could pass for signal, and signal that could pass for noise."""

import numpy as np
import pytest
from scipy.linalg import toeplitz
from scipy.signal import butter, lfilter, savgol_coeffs

import wavecred as wc
from wavecred.bayes.correlation import filter_shapes
from wavecred.bayes.population.shapes import midpoints, shape
from wavecred.view import view_of

FILTERS = {
    "gaussian": np.exp(-((np.arange(-9, 10) / 2.2) ** 2) / 2),
    "triangle": np.bartlett(9),
    "savgol": savgol_coeffs(9, 2),
    "butterworth": lfilter(*butter(3, 0.2), np.eye(90)[0]),
}


def filtered_noise(taps, points, rng):
    return np.convolve(rng.normal(size=points + taps.size - 1), taps, "valid") / np.hypot.reduce(
        taps
    )


def covered(fits, f):
    return sum(fit.band().contains(f) for fit in fits)


def test_every_filter_shape_is_a_correlation_with_the_right_spectrum():
    for correlation in filter_shapes()[::37]:
        values = correlation.values
        assert np.linalg.eigvalsh(toeplitz(np.pad(values, (0, 20)))).min() > 0
        waves = np.cos(np.outer(np.linspace(0, np.pi, 9), np.arange(values.size)))
        np.testing.assert_allclose(correlation.spectrum(16), 2 * waves @ values - 1, atol=1e-8)


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("floor", [0, 0.03])
def test_smoothed_noise_gets_its_true_size(name, floor):
    rng, f = np.random.default_rng(0), shape("peaks", 2000, 7)
    noises = [filtered_noise(FILTERS[name], 2000, rng) for _ in range(5)]
    fits = [wc.fit(f + noise + floor * rng.normal(size=2000)) for noise in noises]
    np.testing.assert_allclose([np.median(fit.sigma) for fit in fits], 1, rtol=0.35)
    assert covered(fits, f) >= 4


def test_smoothed_noise_agrees_with_its_stated_size():
    y = shape("smooth", 2000) + filtered_noise(FILTERS["savgol"], 2000, np.random.default_rng(1))
    summary = str(wc.fit(y, sigma=1))
    assert "smoothed" in summary
    assert "contradicts" not in summary


def test_smoothed_noise_is_found_though_values_are_missing():
    rng, f = np.random.default_rng(2), shape("heavisine", 2000)
    for _ in range(5):
        y = np.where(rng.random(2000) < 0.1, np.nan, f + filtered_noise(np.ones(7), 2000, rng))
        assert np.median(wc.fit(y).sigma) == pytest.approx(1, rel=0.3)


def test_a_smooth_wiggle_over_white_noise_is_covered_as_signal_and_as_noise():
    rng, f = np.random.default_rng(3), shape("smooth", 1500, 20)
    wiggle = 7 * filtered_noise(np.hanning(11), 1500, rng)
    fit = wc.fit(f + wiggle + rng.normal(size=1500))
    assert "look alike" in str(fit)
    assert fit.band().contains([f, f + wiggle]).all()


@pytest.mark.parametrize("periods", [(13,), (9, 23), (12, 19, 41)])
@pytest.mark.parametrize("height", [1, 100])
def test_waves_are_not_noise(periods, height):
    f = height * np.sin(2 * np.pi * np.arange(800) / np.c_[periods].T).sum(axis=0)
    fit = wc.fit(f + np.random.default_rng(4).normal(size=800))
    assert np.median(fit.sigma) == pytest.approx(1, rel=0.25)


def test_correlation_is_found_among_crowded_jumps():
    rng, f = np.random.default_rng(5), shape("blocks", 300, 7)
    fits = [wc.fit(f + filtered_noise(0.7 ** np.arange(40), 300, rng)) for _ in range(10)]
    assert sum(not view_of(fit).inference.noise.is_white for fit in fits) >= 8
    assert covered(fits, f) >= 8


@pytest.mark.parametrize(
    "f", [shape("bumps", 256, 7), shape("blocks", 128, 300), shape("doppler", 512, 7)]
)
def test_crowded_features_are_not_noise(f):
    rng = np.random.default_rng(6)
    fits = [wc.fit(f + rng.normal(size=f.size)) for _ in range(10)]
    assert np.median([fit.sigma for fit in fits]) == pytest.approx(1, rel=0.3)
    assert covered(fits, f) >= 9


def test_narrow_lines_in_a_short_count_spectrum_get_their_own_noise():
    rng, t = np.random.default_rng(7), midpoints(128)
    f = 10 + sum(900 * np.exp(-(((t - centre) / 0.012) ** 2)) for centre in (0.2, 0.55, 0.8))
    fits = [wc.fit(rng.poisson(f)) for _ in range(10)]
    assert np.median([fit.sigma[f.argmax()] for fit in fits]) == pytest.approx(30, rel=0.35)
    assert covered(fits, f) >= 9


def test_a_line_with_large_error_bars_is_not_dropped():
    f = 4 + 1e5 * np.exp(-((np.arange(300) - 150) ** 2) / 0.5)
    y = np.random.default_rng(8).poisson(f)
    assert wc.fit(y, sigma=np.sqrt(f)).band().contains(f)


def test_a_peak_that_lifts_its_neighbours_is_no_outlier():
    y = np.random.default_rng(9).normal(size=300)
    y[149:152] += [15, 300, 15]
    assert wc.fit(y).outliers.size == 0


def test_a_short_burst_is_noise_and_a_cluster_of_lines_is_not():
    rng, t = np.random.default_rng(10), np.arange(1000)
    sd = np.where(np.abs(t - 500) < 10, 30, 1)
    assert covered([wc.fit(sd * rng.normal(size=1000)) for _ in range(10)], 0) >= 7
    lines = sum(300 * np.exp(-((t - centre) ** 2)) for centre in (500.3, 504.3, 508.3, 512.3))
    assert wc.fit(lines + rng.normal(size=1000)).sigma.max() < 1.3


def test_a_rounded_wave_is_not_taken_for_counts():
    rng, f = np.random.default_rng(11), 9 * np.sin(np.arange(120))
    fits = [wc.fit(np.round(f + rng.normal(size=120))) for _ in range(20)]
    assert sum("growing" in str(fit) for fit in fits) <= 2

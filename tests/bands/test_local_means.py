"""The numerics behind the averaged band, the features and the area, against dense algebra."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.linalg import toeplitz

from wavecred.bands.critical.scan import scan_threshold
from wavecred.bands.curves.local_means import LocalMeans, RangeSums
from wavecred.bands.curves.moving_average import Windows, moving_average_band
from wavecred.bands.features.area import area_interval, trapezoid_weights
from wavecred.bands.features.slopes import find_changes, standardised_differences, stretches, turns
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.sampling.observations import Observations

N = 120
SPREAD = 10 ** np.random.default_rng(0).random(N)
NOISES = {
    "white": Noise(np.full(N, 2.0)),
    "error bars": Noise(SPREAD),
    "autoregressive": Noise(np.full(N, 2.0), 0.8 ** np.arange(200)),
    "alternating": Noise(np.ones(N), (-0.4) ** np.arange(20)),
    "moving average": Noise(np.ones(N), 1 - np.arange(5) / 5),
}
each_noise = pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)


def covariance(noise):
    return np.outer(noise.sd, noise.sd) * toeplitz(np.pad(noise.correlation, (0, N))[:N])


def local_means(y, noise):
    return LocalMeans(y, noise.sd**-2, noise.sd, noise.correlation)


def averaging(inside, noise):
    weights = inside / noise.sd**2
    return weights / weights.sum(axis=1, keepdims=True)


def test_a_quiet_stretch_after_a_loud_one_keeps_its_sum():
    sums = RangeSums(np.array([1e20, 3.0, 4.0]))
    assert_allclose(sums(np.array([1, 2]), np.array([3, 3])), [7, 4])


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_threshold_has_the_closed_forms(level):
    sidak = stats.norm.isf((1 - level ** (1 / 500)) / 2)
    assert scan_threshold(np.zeros(499), 1, np.inf, level) == pytest.approx(sidak, rel=2e-3)
    student = stats.t.isf((1 - level) / 2, 7)
    assert scan_threshold(np.ones(9), 1, 7, level) == pytest.approx(student, rel=5e-3)


@each_noise
@pytest.mark.parametrize("width", [0.3, 4, 30, N])
def test_moving_averages_and_their_sds_are_exact(noise, width):
    rng = np.random.default_rng(1)
    x, y = np.sort(rng.uniform(0, N, N)), rng.normal(size=N)
    windows, cells = Windows.around(x, x, width, noise.sd**-2), np.arange(N)
    inside = np.minimum(windows.stop[:, None], cells + 1) - np.maximum(
        windows.start[:, None], cells
    )
    dense = averaging(inside.clip(0), noise)
    sd, _ = moving_average_band(local_means(y, noise), noise.sd, windows, np.inf, 0.95)
    assert_allclose(windows.average(y), dense @ y, atol=1e-12)
    assert_allclose(sd**2, np.diag(dense @ covariance(noise) @ dense.T))


@each_noise
@pytest.mark.parametrize("length", [1, 7, N // 2])
def test_differences_are_standardised_exactly(noise, length):
    y = np.random.default_rng(2).normal(size=N)
    lag = np.arange(N) - np.arange(N - 2 * length + 1)[:, None]
    dense = averaging(lag // length == 1, noise) - averaging(lag // length == 0, noise)
    expected = dense @ y / np.sqrt(np.diag(dense @ covariance(noise) @ dense.T))
    assert_allclose(standardised_differences(local_means(y, noise), length), expected, atol=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_all_that_is_read_from_exact_data_is_true(seed):
    rng = np.random.default_rng(seed)
    f = np.cumsum(rng.standard_t(2, N) * (rng.random(N) < rng.uniform(0.1, 1)))
    rises, falls = find_changes(local_means(f, Noise(np.full(N, f.std() / 6))), np.inf, 0.95)
    assert rises.start.size + falls.start.size
    for changes, sign in ((rises, 1), (falls, -1)):
        for first, last, split in stretches(changes):
            assert first < split <= last
            assert (sign * np.diff(f[first : last + 1]) > 0).any()
    found = turns(rises, falls)
    for is_peak, first, last in found:
        g = f[first : last + 1] * (1 if is_peak else -1)
        assert ((g > np.minimum.accumulate(g)) & (g > np.minimum.accumulate(g[::-1])[::-1])).any()
    directions = np.sign(np.diff(f))
    assert len(found) <= np.count_nonzero(np.diff(directions[directions != 0]))


@each_noise
def test_area_is_students_interval(noise):
    rng = np.random.default_rng(4)
    x, y = np.sort(rng.uniform(0, 10, N)), rng.normal(size=N)
    weights, fine = trapezoid_weights(x, -1, 7.3), np.linspace(-1, 7.3, 400_001)
    assert weights @ y == pytest.approx(np.trapezoid(np.interp(fine, x, y), fine), abs=1e-4)
    data = Observations(x, y, Noise(noise.sd, noise.correlation, 12), noise.sd, np.zeros(0, int))
    sd = np.sqrt(weights @ covariance(noise) @ weights + 0.5)
    expected = stats.t.interval(0.9, 12, weights @ y, sd)
    assert_allclose(area_interval(data, -1, 7.3, 0.5, 0.9)[1:], expected)

"""The interval basis against dense algebra."""

import numpy as np
import pytest
import pywt
from scipy.linalg import toeplitz

from wavecred.wavelets.basis import wavelet_basis

WAVELETS = ["haar", "db2", "sym4", "sym8", "coif2", "db20"]


def functions(basis):
    """ψ_lk at the samples, one function a row."""
    return basis.synthesise(np.eye(basis.points))


@pytest.mark.parametrize("wavelet", WAVELETS)
def test_every_length_is_orthonormal_with_one_coefficient_a_point(wavelet):
    for points in [*range(16, 50), 100, 127, 255, 333]:
        basis = wavelet_basis(points, wavelet)
        psi = functions(basis)
        np.testing.assert_allclose(psi @ psi.T / points, np.eye(points), atol=1e-9)
        np.testing.assert_allclose(basis.analyse(psi), np.eye(points), atol=1e-9)


@pytest.mark.parametrize("wavelet", WAVELETS)
@pytest.mark.parametrize("points", [16, 23, 100, 257, 391])
def test_sums_over_the_basis_match_dense_algebra(wavelet, points):
    basis = wavelet_basis(points, wavelet)
    psi = functions(basis)
    weights = np.random.default_rng(points).uniform(0.1, 2, points)
    np.testing.assert_allclose(basis.variance(weights), weights @ psi**2, rtol=1e-8)
    np.testing.assert_allclose(basis.envelope(weights), weights @ np.abs(psi), rtol=1e-8)
    np.testing.assert_allclose(basis.step_variance(weights), weights @ np.diff(psi) ** 2, rtol=1e-8)
    np.testing.assert_allclose(basis.positions, psi**2 @ np.arange(points) / points, rtol=1e-8)


@pytest.mark.parametrize(
    ("sd", "correlation", "tolerance"),
    [
        (np.random.default_rng(0).uniform(1, 10, 301), np.ones(1), 1e-8),
        (np.full(301, 2.0), 0.7 ** np.arange(60), 1e-8),
        (np.linspace(1, 10, 301), 0.7 ** np.arange(60), 0.05),
    ],
)
def test_noise_variances_match_the_dense_covariance(sd, correlation, tolerance):
    basis = wavelet_basis(301)
    rows = functions(basis) / 301
    covariance = np.outer(sd, sd) * toeplitz(np.pad(correlation, (0, 301 - correlation.size)))
    expected = np.diag(rows @ covariance @ rows.T)
    np.testing.assert_allclose(basis.noise_variances(sd, correlation), expected, rtol=tolerance)


@pytest.mark.parametrize("wavelet", ["sym4", "db4", "sym8", "coif2", "db20"])
@pytest.mark.parametrize("points", [37, 1000, 20_001])
def test_a_cubic_leaves_no_detail_even_at_the_ends(wavelet, points):
    basis = wavelet_basis(points, wavelet)
    theta = basis.analyse(np.polyval([4, -3, 2, 1], np.linspace(0, 1, points)))
    assert np.abs(theta[basis.levels > 1]).max() < 1e-8


def test_the_ends_do_not_meet():
    basis = wavelet_basis(1000)
    psi = functions(basis)[basis.levels >= 4]
    assert np.abs(psi[:, 0] * psi[:, -1]).max() == 0


def test_levels_double_and_positions_run_left_to_right():
    basis = wavelet_basis(1024)
    assert np.bincount(basis.levels).tolist() == [2] + [2**l for l in range(1, 10)]
    for l in range(1, 10):
        assert np.all(np.diff(basis.positions[basis.levels == l]) > 0)


def test_haar_on_a_power_of_two_is_the_usual_transform():
    y = np.random.default_rng(1).standard_normal(64)
    expected = np.concatenate(pywt.wavedec(y, "haar")) / 8
    np.testing.assert_allclose(np.abs(wavelet_basis(64, "haar").analyse(y)), np.abs(expected))


def test_an_offset_moves_only_the_first_coefficient():
    basis = wavelet_basis(500)
    y = np.random.default_rng(2).integers(0, 9, 500)
    np.testing.assert_allclose(basis.analyse(y + 10**12)[1:], basis.analyse(y)[1:], atol=1e-9)
    assert basis.analyse(y)[0] == pytest.approx(y.mean())


def test_read_only_float32_and_batched_input():
    basis = wavelet_basis(50)
    y = np.random.default_rng(3).standard_normal((2, 3, 50)).astype(np.float32)
    y.flags.writeable = False
    theta = basis.analyse(y)
    np.testing.assert_allclose(theta[1, 2], basis.analyse(y[1, 2]), atol=1e-12)
    np.testing.assert_allclose(basis.synthesise(theta), y, atol=1e-9)


def test_bad_input():
    with pytest.raises(ValueError, match="not an orthogonal wavelet"):
        wavelet_basis(64, "bior2.2")
    with pytest.raises(ValueError, match="last axis"):
        wavelet_basis(64).analyse(np.zeros((64, 1)))

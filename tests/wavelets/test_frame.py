"""The shifted bases, against dense matrices."""

import numpy as np
import pytest
from scipy.linalg import toeplitz

from wavecred.wavelets.frame import SPREADING_WAVELET, Frame, level_gains


@pytest.mark.parametrize("points", [16, 17, 23, 100, 750, 1000, 5001])
@pytest.mark.parametrize("wavelet", ["haar", "db2", "sym8", "coif2"])
def test_round_trip(points, wavelet):
    y = np.random.default_rng(points).normal(size=points)
    frame = Frame(points)
    np.testing.assert_allclose(frame.synthesise(frame.analyse(y, wavelet), wavelet), y, atol=1e-9)


@pytest.mark.parametrize("points", [16, 23, 75, 130])
def test_spread_is_the_variance_of_the_synthesis(points):
    frame, rng = Frame(points), np.random.default_rng(points)
    variances = [rng.uniform(size=d.shape) for d in frame.analyse(np.zeros(points), "haar")]
    edges = np.cumsum([0] + [v.size for v in variances])
    identity = np.eye(edges[-1])
    units = [
        identity[:, a:b].reshape(-1, *v.shape) * np.sqrt(v * len(v))
        for a, b, v in zip(edges, edges[1:], variances, strict=False)
    ]
    dense = frame.synthesise(units, SPREADING_WAVELET)
    variance, step_variance = frame.spread(variances)
    np.testing.assert_allclose(variance, (dense**2).sum(axis=0))
    np.testing.assert_allclose(step_variance, (np.diff(dense) ** 2).sum(axis=0))


def test_unit_coefficient_variances_give_white_noise():
    frame = Frame(300)
    ones = [np.ones(level.shape) for level in frame.analyse(np.zeros(300), "haar")]
    variance, step_variance = frame.spread(ones)
    np.testing.assert_allclose(variance, 1)
    np.testing.assert_allclose(step_variance, 2)


def test_level_gains_match_dense_quadratic_forms():
    points, correlation = 512, 0.7 ** np.arange(60)
    frame = Frame(points)
    covariance = toeplitz(np.pad(correlation, (0, points - 60)))
    transforms = [frame.analyse(unit, "db3") for unit in np.eye(points)]
    gains = level_gains(correlation, "db3", frame.depth)
    for level in range(5):
        psi = np.array([t[level][0, frame.inside(level) // 2] for t in transforms])
        assert gains[level] == pytest.approx(psi @ covariance @ psi)


def test_an_end_does_not_see_the_other():
    frame, y = Frame(1000), np.zeros(1000)
    y[-100:] = 1
    for level in frame.analyse(y, "sym8")[:4]:
        assert not level[:, [0, 1, -1]].any()

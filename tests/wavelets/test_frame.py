"""The shifted bases, against dense matrices."""

import numpy as np
import pytest
from scipy.linalg import toeplitz

from wavecred.bayes.network.backend import NUMPY
from wavecred.bayes.network.tiers import Tiers
from wavecred.wavelets.frame import SPREADING_WAVELET, Frame, level_gains


@pytest.mark.parametrize("points", [6, 7, 16, 23, 100, 750, 5001])
@pytest.mark.parametrize("wavelet", ["haar", "sym4", "sym8"])
def test_round_trip(points, wavelet):
    y, frame = np.random.default_rng(points).normal(size=(2, points)), Frame(points)
    levels = list(frame.analyse(y, wavelet))
    np.testing.assert_allclose(frame.synthesise(levels[::-1], wavelet), y, atol=1e-9)


@pytest.mark.parametrize("points", [6, 23, 130])
def test_the_adjoint_is_the_transpose(points):
    rng, frame = np.random.default_rng(points), Frame(points)
    y = rng.normal(size=points)
    back = list(frame.synthesis_adjoint(y, "sym8"))
    levels = [rng.normal(size=level.shape) for level in back]
    products = sum(np.vdot(a, b) for a, b in zip(back, levels, strict=True))
    assert frame.synthesise(levels[::-1], "sym8") @ y == pytest.approx(products)


@pytest.mark.parametrize("points", [6, 16, 23, 75, 130])
def test_kernels_give_the_covariance_of_the_synthesis(points):
    tree, rng = Tiers(points), np.random.default_rng(points)
    shapes = [level.shape for level in tree.frame.analyse(np.zeros(points), "haar")]
    variances = [rng.uniform(size=(1, columns)) for _, columns in shapes]
    edges = np.cumsum([0, *map(np.prod, shapes)])
    units = [
        np.eye(edges[-1])[:, a:b].reshape(-1, *shape) * np.sqrt(v * shape[0])
        for a, b, shape, v in zip(edges, edges[1:], shapes, variances, strict=False)
    ]
    dense = tree.frame.synthesise(units[::-1], SPREADING_WAVELET)
    for lag in (0, 1, 3):
        computed = tree.covariances(variances, tree.frame.kernels(lag), NUMPY)[0, : points - lag]
        np.testing.assert_allclose(computed, np.diagonal(dense.T @ dense, lag), atol=1e-12)


def test_unit_coefficient_variances_give_white_noise():
    tree = Tiers(300)
    ones = [np.ones((1, tree.frame.period // scale)) for scale in tree.frame.scales]
    np.testing.assert_allclose(tree.covariances(ones, tree.frame.kernels(0), NUMPY), 1)
    np.testing.assert_allclose(tree.covariances(ones, tree.frame.kernels(1), NUMPY), 0, atol=1e-9)


def test_level_gains_match_dense_quadratic_forms():
    points, correlation = 512, 0.7 ** np.arange(60)
    frame = Frame(points)
    covariance = toeplitz(np.pad(correlation, (0, points - 60)))
    gains = level_gains(correlation, "db3", frame.depth)
    for level, rows in zip(range(5), frame.analyse(np.eye(points), "db3"), strict=False):
        psi = rows[:, 0, points // frame.scales[level] // 2]
        assert gains[level] == pytest.approx(psi @ covariance @ psi)


def test_an_end_does_not_see_the_other():
    frame, y = Frame(1000), np.zeros(1000)
    y[-100:] = 1
    for level in list(frame.analyse(y, "sym8"))[:4]:
        assert not level[:, [0, 1, -1]].any()

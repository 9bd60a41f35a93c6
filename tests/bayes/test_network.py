"""What the networks' design guarantees, whatever their weights."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from wavecred.bayes.network import passes
from wavecred.bayes.network.backend import NUMPY, fitted
from wavecred.bayes.network.lengths import SETS
from wavecred.bayes.network.series import Series
from wavecred.bayes.network.tiers import Tiers, siblings
from wavecred.bayes.noise import reader
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.population.shapes import shape
from wavecred.bayes.priors import shrinker
from wavecred.bayes.priors.adaptive import Adaptive
from wavecred.bayes.priors.standardised import Standardised
from wavecred.bayes.run_errors import RunErrors


def curves(points, count, seed=0):
    return shape("blocks", points, 5) + np.random.default_rng(seed).normal(size=(count, points))


def shrunk(y, weights=None):
    series = Series(y)
    noises = [Noise(np.ones(y.shape[1]))] * len(y)
    said = shrinker.shrink(Standardised(series, noises), weights or fitted("shrinker"))
    return series.turned(said.removed * series.unit), said


@pytest.mark.parametrize(
    ("file", "module"),
    [(file, reader) for file in SETS["reader"]] + [(file, shrinker) for file in SETS["shrinker"]],
)
def test_the_shipped_weights_fit_the_networks(file, module):
    assert {name: value.shape for name, value in fitted(file).items()} == module.SHAPE.weights()


@pytest.mark.parametrize("points", [6, 9, 31, 200])
def test_packing_loses_nothing(points):
    tree = Tiers(points)
    levels = list(tree.frame.analyse(curves(points, 2), "sym4"))
    scaling, *details = tree.unpack(tree.pack(levels, tree.empty(2, 3), 1), 1)
    assert not scaling.any()
    for level, back in zip(levels[:-1], details[::-1], strict=True):
        np.testing.assert_allclose(back, level, rtol=1e-6)


@pytest.mark.parametrize("count", [1, 2, 7, 8])
def test_any_nodes_get_their_own_children(count):
    children, nodes = np.arange(float(count))[None, :, None], count // 2 + 1
    for start, stop in combinations(range(nodes + 1), 2):
        expected = (2 * np.arange(start, stop)[:, None] + [-1, 0]).clip(0, count - 1)
        np.testing.assert_array_equal(siblings(children, slice(start, stop), NUMPY)[0], expected)


def test_blocks_and_batches_change_nothing(monkeypatch):
    y = curves(777, 3)
    together, _ = shrunk(y)
    monkeypatch.setattr(passes, "_BLOCK", 13)
    np.testing.assert_allclose([shrunk(row[None])[0][0] for row in y], together, atol=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_no_weights_can_move_a_rough_signal_or_hide_its_noise(seed):
    rng = np.random.default_rng(seed)
    wild = {
        name: rng.normal(size=size).astype("f") for name, size in shrinker.SHAPE.weights().items()
    }
    assert np.abs(shrunk(curves(300, 1), wild)[0]).max() <= 8.001
    removed, said = shrunk(1e7 * rng.normal(size=(1, 300)), wild)
    assert np.abs(removed).max() < 0.5
    assert min(np.median(level) for level in said.level_variances[:-1]) > 0.99


def test_covariances_are_those_of_the_draws():
    y = curves(90, 1)
    noise = Noise(np.geomspace(0.5, 2, 90), dof=50)
    posterior = Adaptive(Series(y)).condition(y[0], noise, None)
    lines = RunErrors.between_zeros(np.sin(np.arange(90) / 1.3).clip(0))
    posterior = replace(posterior, lines=lines)
    draws = posterior.sample(40_000, np.random.default_rng(1)) - posterior.mean
    # Student draws of one scale have the Gaussian's correlations, and tame tails once normalised.
    dense = np.cov(draws.T)
    dense *= posterior.variance.sum() / np.trace(dense)
    for lag in (0, 1, 4):
        scale = np.sqrt(posterior.variance[lag:] * posterior.variance[: 90 - lag])
        assert np.abs((np.diagonal(dense, lag) - posterior.covariance(lag)) / scale).max() < 0.12

"""The reading of the noise, averaged over crops."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from wavecred.bayes.network.lengths import shipped
from wavecred.bayes.network.series import Series
from wavecred.bayes.noise.consensus import read_crops
from wavecred.bayes.noise.reader import read


def read_once(series, relative_sd):
    return read(series, relative_sd, shipped("reader", series.tree.points))


def log_sds(reader, y):
    series = Series(y[None])
    return series.turned(reader(series, None).changing)[0] + np.log(abs(series.unit[0]))


@pytest.mark.parametrize("direction", [1, -1])
def test_each_point_gets_the_mean_of_the_crops_that_hold_it(direction):
    y = (np.geomspace(1, 9, 90) * np.random.default_rng(0).normal(size=90))[::direction]
    each = np.full((4, 90), np.nan)
    for first in range(4):
        each[first, first : first + 87] = log_sds(read_once, y[first : first + 87])
    assert_allclose(log_sds(read_crops, y), np.nanmean(each, axis=0), atol=1e-3)


def test_a_doubtful_long_curve_is_read_on_crops_that_lie_apart():
    noise, checked = np.random.default_rng(2).normal(size=2001), 0
    for share in np.linspace(0, 0.15, 60):
        y = noise[1:] + share * noise[:-1]
        if 0.3 < expit(read_once(Series(y[None]), None).correlated_odds[0]) < 0.65:
            each = np.full((8, 2000), np.nan)
            for row, first in zip(each, range(0, 64, 9), strict=True):
                row[first : first + 1937] = log_sds(read_once, y[first : first + 1937])
            found = log_sds(read_crops, y)
            assert_allclose(found[100:-100], each.mean(axis=0)[100:-100], atol=1e-3)
            assert_allclose(found[:9], each[0, :9], atol=1e-3)
            checked += 1
    assert checked


def test_a_crop_counts_little_at_its_own_end(monkeypatch):
    def loud_at_the_ends(series, relative_sd, weights):
        said = read(series, relative_sd, weights)
        said.changing[:, [0, -1]] += 5
        return said

    monkeypatch.setattr("wavecred.bayes.noise.consensus._DOUBTFUL", (0, 1))
    y = np.random.default_rng(4).normal(size=2000)
    plain = log_sds(read_crops, y)
    monkeypatch.setattr("wavecred.bayes.noise.consensus.read", loud_at_the_ends)
    assert_allclose(log_sds(read_crops, y)[1:-1], plain[1:-1], atol=0.02)


def test_six_points_are_never_cropped_however_doubtful(monkeypatch):
    monkeypatch.setattr("wavecred.bayes.noise.consensus._DOUBTFUL", (0, 1))
    y = np.random.default_rng(3).normal(size=6)
    assert_allclose(log_sds(read_crops, y), log_sds(read_once, y))


def test_a_lost_point_moves_the_mean_reading_less_than_a_single_one():
    rng, changes = np.random.default_rng(1), []
    for _ in range(40):
        y = 500 * expit(np.linspace(-9, 9, 46)) + rng.normal(size=46)
        crops = Series(y[None, 1:]), Series(y[None, :-1])
        odds = [
            [reader(crop, None).correlated_odds[0] for crop in crops]
            for reader in (read_once, read_crops)
        ]
        changes.append(np.abs(np.diff(odds))[:, 0])
    single, mean = np.mean(changes, axis=0)
    assert mean < 0.7 * single

"""The statistics that the networks are shown, against dense least squares and closed forms."""

import numpy as np
import pytest

from wavecred.bayes.network.jumps import jump_scores
from wavecred.bayes.network.periodogram import Periodogram
from wavecred.bayes.network.series import Series
from wavecred.bayes.sampling.spacing import slides


def scores(y, tier):
    """Return the scores of the nodes away from the ends, in y's units."""
    series = Series(y[None])
    inner = slice(4, series.tree.sizes[tier] - 4)
    return np.abs(jump_scores(series.details[tier], tier, inner) * series.unit)[0]


@pytest.mark.parametrize(
    ("tier", "channels", "box"), [(0, [0, 4], 1), (0, [4, 8], 2), (1, [0, 8], 4)]
)
def test_a_jump_score_is_the_least_squares_statistic(tier, channels, box):
    y = np.random.default_rng(box).normal(size=300)
    y[150:] += 40
    u = np.arange(8) - 3.5
    design = np.column_stack([np.sign(u), np.vander(u, 5)])
    boxes = y[150 - 4 * box : 150 + 4 * box].reshape(8, box).sum(axis=1) / np.sqrt(box)
    row = np.linalg.pinv(design)[0]
    expected = row @ boxes / np.linalg.norm(row)
    assert scores(y, tier)[:, slice(*channels)].max() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("tier", range(4))
def test_a_smooth_curve_shows_no_jump_and_noise_keeps_its_size(tier):
    t = np.linspace(-1, 1, 40_000)
    assert scores(1e4 * (t + t**2 - t**3 + t**4), tier).max() < 0.01
    noise = np.random.default_rng(tier).normal(size=t.size)
    assert np.mean(scores(noise, tier) ** 2) == pytest.approx(1, abs=0.1)


def test_a_strong_cycle_is_a_line_and_leaves_the_limit_on_the_noise_alone():
    t = np.arange(8000)
    found = Periodogram.of(30 * np.sin(t / 3) + 2 * np.random.default_rng(1).normal(size=8000), 10)
    limits = np.exp(found.most_power)[:8]
    assert ((limits > 3.2) & (limits < 10)).all()
    assert found.lines.sum() == pytest.approx(30**2 / 2, rel=0.02)
    assert found.lines.argmax() == int(2 * np.log2(0.5 * 6 * np.pi))


def test_values_slide_along_a_real_slope_but_not_along_noise():
    rng, moved = np.random.default_rng(2), []
    for _ in range(40):
        x, noise = np.sort(rng.random(400)), rng.normal(size=400)
        moved.append(0 if (slid := slides(x, noise)) is None else slid.std())
        steep = 3000 * x + noise
        assert np.diff(steep - slides(x, steep), 2).std() < np.diff(steep, 2).std() / 2
    assert np.mean(moved) < 0.03

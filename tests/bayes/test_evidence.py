"""The statistics that the networks are shown, against dense least squares and closed forms."""

import numpy as np
import pytest

from wavecred.bayes.network.jumps import jump_scores
from wavecred.bayes.network.periodogram import Periodogram, band_edges
from wavecred.bayes.network.series import Series
from wavecred.bayes.sampling.spacing import slides
from wavecred.wavelets.frame import frame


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


@pytest.mark.parametrize("points", [6, 7, 45, 1000])
def test_each_band_has_the_median_of_its_own_ordinates(points):
    y, depth = np.random.default_rng(points).normal(size=points).cumsum(), frame(points).depth
    taper, k = np.hanning(points + 1)[1:-1], np.arange(1, points // 2 + 1)
    steps = (np.diff(y) - np.average(np.diff(y), weights=taper)) * taper / np.linalg.norm(taper)
    waves = np.exp(2j * np.pi / points * np.outer(k, np.arange(points - 1)))
    power = np.abs(waves @ steps / (1 - waves[:, 1])) ** 2
    edges, found = band_edges(depth) * points, Periodogram.of(y, depth)
    for band, level in enumerate(found.level):
        if (own := np.sort(power[(edges[band + 1] <= k) & (k < edges[band])])).size:
            assert np.exp(level) == pytest.approx(own[own.size // 2] / np.log(2))


def test_a_steep_trend_does_not_pass_for_slow_noise():
    t, noise = np.linspace(0, 1, 2000), np.random.default_rng(3).normal(size=2000)
    plain, tilted = (Periodogram.of(y, 10).level for y in (noise, noise + 1e6 * t))
    np.testing.assert_allclose(tilted, plain, atol=1e-6)


def test_steps_that_drift_leave_the_periodogram_alone():
    i, y = np.arange(500.0)[None], np.random.default_rng(4).normal(size=(1, 500))
    even, drifting = (Series(y, x).periodograms[0].level for x in (i, i + i**3 / 1e6))
    np.testing.assert_allclose(drifting, even)


def test_values_slide_along_a_real_slope_but_not_along_noise():
    rng, moved = np.random.default_rng(2), []
    for _ in range(40):
        x, noise = np.sort(rng.random(400)), rng.normal(size=400)
        moved.append(slides(x, noise).offsets.std())
        steep = 3000 * x + noise
        assert np.diff(steep - slides(x, steep).offsets, 2).std() < np.diff(steep, 2).std() / 2
    assert np.mean(moved) < 0.03

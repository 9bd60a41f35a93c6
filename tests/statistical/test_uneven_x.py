"""Random and clustered x, and gaps."""

import numpy as np
import pytest
from rates import assert_rate

import wavecred as wc
from wavecred.bayes.population.shapes import midpoints, shape
from wavecred.bayes.sampling.spacing import slides

DESIGNS = {
    "random": lambda rng: np.sort(rng.uniform(size=600)),
    "clustered": lambda rng: np.sort(rng.choice(midpoints(12), 600) + rng.normal(0, 1e-4, 600)),
    "a gap": lambda rng: np.delete(midpoints(700), np.arange(100) + rng.integers(50, 550)),
}


@pytest.mark.parametrize("sd", [7, 300])
@pytest.mark.parametrize("design", DESIGNS)
def test_uneven_x_is_covered_and_does_not_make_a_slope_noisy(design, sd):
    rng, held, sizes = np.random.default_rng(3), [], []
    for _ in range(20):
        f = shape("smooth", x := DESIGNS[design](rng), sd)
        fit = wc.fit(f + rng.normal(size=600), x=x)
        held.append(fit.band().contains(f))
        sizes.append(np.median(fit.sigma))
    assert_rate(held, at_least=0.9)
    assert np.median(sizes) == pytest.approx(1, rel=0.2)


@pytest.mark.parametrize("rise", [0, 10, 300])
def test_the_slope_is_covered_on_random_x(rise):
    rng, held = np.random.default_rng(rise), []
    for x in np.sort(rng.random((60, 200))):
        slope = wc.fit(rise * x**2 + rng.normal(size=x.size), x).derivative()
        held.append(slope.band().contains(slope.of(rise * x**2)))
    assert_rate(held, at_least=0.93)


def test_pure_noise_on_random_x_is_neither_slid_nor_given_a_slope():
    rng = np.random.default_rng(20)
    data = [(np.sort(rng.random(200)), rng.normal(size=200)) for _ in range(100)]
    assert_rate([slides(x, y).offsets.any() for x, y in data], at_most=0.05)
    assert_rate([bool(wc.fit(y, x).derivative().departures()) for x, y in data], at_most=0.03)


def test_a_long_flat_baseline_is_covered_when_tall_lines_make_the_values_slide():
    rng, held = np.random.default_rng(8), []
    for _ in range(12):
        x = np.sort(rng.uniform(0, 15_000, 15_000))
        f = sum(1e4 * np.exp(-(((x - centre) / 8) ** 2)) for centre in (4000, 5000, 6000))
        held.append(wc.fit(f + rng.normal(size=x.size), x).band().contains(f))
    assert_rate(held, at_least=0.95)


ISLANDS = {
    "a last reading": [1.3],
    "a first reading": [-0.4],
    "two readings, some steps apart": [2, 2.02],
    "ten readings": 1.3 + np.arange(10) / 500,
}


@pytest.mark.parametrize("island", ISLANDS)
def test_samples_beyond_a_gap_are_covered_and_leave_the_rest_narrow(island):
    rng, held, widths = np.random.default_rng(8), [], []
    x = np.sort(np.append(midpoints(500), ISLANDS[island]))
    for trial in range(30):
        f = (6 * x, 30 * x / (x + 1))[trial % 2]
        band = wc.fit(f + rng.normal(size=x.size), x=x).band()
        held.append(band.contains(f))
        widths.append(np.median(band.upper - band.lower))
    assert_rate(held, at_least=0.93)
    assert np.mean(widths) < 1.4


def test_gaps_are_treated_alike_in_either_direction_and_any_units():
    rng = np.random.default_rng(9)
    x = np.concatenate([[-40], np.arange(100), np.arange(104, 200), [260, 261, 300]])
    y = x / 30 + rng.normal(size=x.size)
    plain, turned = wc.fit(y, x=x).band(), wc.fit(5 - 3 * y, x=-0.1 * x).band()
    np.testing.assert_allclose(turned.lower[::-1], 5 - 3 * plain.upper, atol=1e-3)


@pytest.mark.parametrize("far", [8, 100])
def test_one_far_standard_does_not_widen_the_band_of_the_near_ones(far):
    rng, x = np.random.default_rng(far), np.append(np.linspace(0, 1, 30), far)
    bands = [wc.fit(30 * x + rng.normal(size=x.size), x=x).band() for _ in range(40)]
    assert_rate([band.contains(30 * band.x) for band in bands], at_least=0.92)
    assert_rate([np.median(band.upper - band.lower) > 10 for band in bands], at_most=0.08)


@pytest.mark.parametrize("side", [1, -1])
def test_between_doubling_doses_a_plateau_is_covered_and_stays_narrow(side):
    rng, held, widths = np.random.default_rng(4), [], []
    doses, grid = 2.0 ** np.arange(12), 2 ** np.linspace(0, 11, 45)
    for half in rng.uniform(10, 40, 40):
        fit = wc.fit(100 / (1 + (half / doses) ** 2) + rng.normal(size=12), side * doses)
        band = fit.at(side * grid).band()
        held.append(band.contains(100 / (1 + (half / band.x) ** 2)))
        widths.append((band.upper - band.lower)[np.abs(band.x) > 500].max())
    assert_rate(held, at_least=0.93)
    assert np.median(widths) < 25


def test_the_area_under_a_drugs_curve_is_covered_and_says_something():
    rng, held, widths = np.random.default_rng(5), [], []
    hours = np.tile([0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 24], 3)
    for rates in rng.uniform([0.05, 0.7], [0.35, 3], (40, 2)):
        level = np.exp(-hours[:, None] * rates) @ [100, -100]
        area = wc.fit(level + rng.normal(size=hours.size), hours).area()
        truth = (1 - np.exp(-24 * rates)) / rates @ [100, -100]
        held.append(area.lower < truth < area.upper)
        widths.append((area.upper - area.lower) / truth)
    assert_rate(held, at_least=0.95)
    assert np.median(widths) < 0.4


def test_a_tall_jump_is_covered_wherever_it_falls_between_a_few_samples():
    rng, x, grid = np.random.default_rng(6), np.arange(12.0), np.linspace(0, 11, 133)
    held = [
        wc.fit(300 * (x > at) + rng.normal(size=12), x).at(grid).band().contains(300 * (grid > at))
        for at in rng.uniform(3, 8, 40)
    ]
    assert_rate(held, at_least=0.93)

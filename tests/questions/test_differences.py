"""The difference between two curves, and between two groups of them."""

import pickle

import numpy as np
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import wavecred as wc
from wavecred.bayes.population.shapes import midpoints

N = 400
T = midpoints(N)
DAYS = np.datetime64("2020-01-01") + np.arange(N).astype("m8[D]")
HILL = 10 * np.exp(-(((T - 0.4) / 0.08) ** 2) / 2)


def noisy(f, seed=0):
    return f + np.random.default_rng(seed).standard_normal(len(f))


@pytest.fixture(scope="module")
def hill():
    return wc.fit(noisy(HILL), T)


@pytest.fixture(scope="module")
def subjects():
    """Two conditions for each of 8 subjects, who differ far more than the conditions do."""
    rng = np.random.default_rng(0)
    before = HILL + np.linspace(-20, 20, 8)[:, None] + rng.normal(size=(8, N))
    return before, before + 4 * (np.abs(T - 0.7) < 0.1) + rng.normal(size=(8, N))


def test_difference_on_other_dates_finds_a_bump_and_is_antisymmetric():
    bump = 6.0 * (np.abs(T - 0.7) < 0.04)
    a = wc.fit(noisy(HILL + bump, 1)[:-30], DAYS[:-30])
    b = wc.fit(noisy(HILL, 2)[20::2], DAYS[20::2].astype("datetime64[s]"))
    forward, backward = wc.difference(a, b), wc.difference(b, a)
    assert_array_equal(forward.x, DAYS[20:-30])
    assert_allclose(forward.band().lower, -backward.band().upper, atol=1e-9)
    (stretch,) = forward.departures()
    assert stretch.kind == "above"
    assert DAYS[258] < stretch.start < stretch.end < DAYS[302]


def test_a_shared_jump_between_samples_is_no_difference():
    x = np.arange(200.0)
    a, b = (wc.fit(noisy(80.0 * (x + d > 100.1), seed), x + d) for seed, d in enumerate((0, 0.2)))
    assert not wc.difference(a, b).departures()


def test_difference_spans_both_readings_of_an_outlier(hill):
    y = noisy(HILL, 1)
    y[300] += 30
    band = wc.difference(hill, wc.fit(y, T)).band()
    assert band.lower[300] < -30 < band.lower[299]
    assert band.upper[300] > 0


def test_averaged_difference_is_the_band_of_the_subtracted_data():
    first, second = noisy(HILL, 1), 2 * noisy(HILL, 2)
    second[7] = np.nan
    a, b = wc.fit(first, sigma=1.0, noise="white"), wc.fit(second, sigma=2.0, noise="white")
    expected = wc.fit(first - second, sigma=5**0.5, noise="white").averaged_band(9)
    assert_allclose(wc.difference(a, b).averaged_band(9).upper, expected.upper)


def test_area_and_features_of_two_single_curves(hill):
    flat = wc.fit(noisy(0 * T, 1), T)
    difference = wc.difference(hill, flat)
    assert_allclose(difference.mean, hill.mean - flat.mean)
    assert difference.area().estimate == pytest.approx(hill.area().estimate - flat.area().estimate)
    assert any(peak.start < 0.4 < peak.end for peak in difference.features().peaks)
    moved = wc.difference(hill, wc.fit(noisy(0 * T, 1), T + 1e-3))
    assert moved.area(0.1, 0.9).estimate == pytest.approx(2, abs=0.3)
    with pytest.raises(ValueError, match="same x"):
        moved.features()


def test_pairing_finds_what_the_subjects_hide(subjects):
    before, after = (wc.fit_replicates(curves, T) for curves in subjects)
    assert not wc.difference(after, before).departures()
    table = wc.difference(after, before, paired=True).table()
    assert (table["side"][np.abs(T - 0.7) < 0.08] == 1).all()


def test_areas_are_students_and_welchs(subjects):
    before, after = (wc.fit_replicates(curves, T) for curves in subjects)
    areas = [np.trapezoid(curves, T) for curves in subjects[::-1]]
    for paired, test in (
        (True, stats.ttest_rel(*areas)),
        (False, stats.ttest_ind(*areas, equal_var=False)),
    ):
        found = wc.difference(after, before, paired=paired).area()
        lower, upper = test.confidence_interval()
        assert_allclose(found.lower + found.upper, lower + upper, rtol=1e-6)
        # A little wider, since the two jumps may lie anywhere between their samples.
        assert 0.999 < (found.upper - found.lower) / (upper - lower) < 1.16


def test_pairs_match_by_key_in_any_order(subjects):
    before, after = subjects
    a = wc.fit_replicates({("after", i): after[i] for i in reversed(range(8))}, T)
    b = wc.fit_replicates({("before", i): before[i] for i in range(8)}, T)
    by_key = wc.difference(a, b, paired=True)
    in_order = wc.difference(wc.fit_replicates(after, T), wc.fit_replicates(before, T), paired=True)
    assert_allclose(by_key.band().upper, in_order.band().upper, atol=1e-3)
    assert_array_equal(pickle.loads(pickle.dumps(by_key)).mean, by_key.mean)


def test_groups_on_other_grids_and_in_logs(subjects):
    before, after = (100 + curves for curves in subjects)
    a, b = wc.fit_replicates(after, T, log=True), wc.fit_replicates(before[:, ::2], T[::2] + 1e-3)
    paired = wc.difference(a, b, paired=True)
    assert any(stretch.start < 0.7 < stretch.end for stretch in paired.departures())
    assert not wc.difference(a, b).departures()


def test_the_figure_has_two_colours_over_the_difference(subjects):
    fits = [wc.fit_replicates(curves, T) for curves in subjects]
    top, bottom = wc.difference(*fits, names=("before", "after")).figure().axes
    assert [line.get_label() for line in top.lines] == ["before", "after"]
    assert len({to_hex(line.get_color()) for line in top.lines}) == 2
    assert bottom.lines[0].get_label() == "before - after"


@pytest.mark.parametrize(
    ("other", "paired", "message"),
    [
        (lambda y: HILL, False, "two fits"),
        (lambda y: wc.fit(y[0], T + 2), False, "share no range"),
        (lambda y: wc.fit(y[0], DAYS), False, "both dates"),
        (lambda y: wc.fit(y[0], T), True, "two results of fit_replicates"),
        (lambda y: wc.fit_replicates(y[:4], T), True, "has 3 curves and the second 4"),
        (lambda y: wc.fit_replicates(dict(zip("abd", y, strict=False)), T), True, "has c, d"),
    ],
)
def test_bad_comparisons_are_refused(subjects, other, paired, message):
    group = wc.fit_replicates(dict(zip("abc", subjects[0], strict=False)), T)
    with pytest.raises(ValueError, match=message):
        wc.difference(group, other(subjects[1]), paired=paired)

"""Missing values, gaps, uneven and tied x, dates and grids."""

import numpy as np
import pandas as pd
import pytest
from rates import assert_rate

import wavecred as wc
from wavecred.bayes.population.shapes import midpoints, shape
from wavecred.view import view_of

T = midpoints(600)
F = shape("smooth", 600, 5)
Y = F + np.random.default_rng(0).normal(size=600)


def test_the_band_runs_through_a_gap_and_widens_there():
    hidden = (T > 0.4) & (T < 0.55)
    fit = wc.fit(np.where(hidden, np.nan, Y))
    band = fit.band()
    width = band.upper - band.lower
    assert width[285] > 2 * np.median(width)
    draws = fit.sample(3000, rng=1)
    assert np.median(draws.std(axis=0)[hidden] / fit.std[hidden]) == pytest.approx(1, abs=0.1)
    assert band.contains(draws).mean() == pytest.approx(0.95, abs=0.02)


def test_the_band_holds_all_through_a_gap():
    noise, hidden = np.random.default_rng(3).normal(size=(40, 600)), (T > 0.4) & (T < 0.55)
    held = [wc.fit(y).band().contains(F) for y in np.where(hidden, np.nan, F + noise)]
    assert_rate(held, at_least=0.92)


def test_step_variances_between_samples_match_the_draws():
    posterior, _ = view_of(wc.fit(Y[:60], x=T[:60])).inference.at(np.linspace(T[0], T[59], 140))
    steps = np.diff(posterior.sample(20_000, np.random.default_rng(2)))
    ratios = steps.var(axis=0) / posterior.step_variance * (1 - 2 / posterior.dof)
    # A Student scale's rare large draws make single variances unsteady.
    np.testing.assert_allclose(np.quantile(ratios, [0.1, 0.9]), 1, rtol=0.12)


def test_a_jump_between_two_samples_is_covered_wherever_it_lies():
    fit = wc.fit(Y + 20 * (T > 0.5), x=T)
    grid = np.linspace(T[299], T[300], 41)
    fine = fit.at(grid)
    for place in grid[[0, 10, 20, 39]]:
        assert fine.band().contains(np.interp(grid, T, F) + 20 * (grid > place))
    np.testing.assert_allclose(fine.sample(8000, rng=0).std(axis=0), fine.std, rtol=0.15)


def test_a_grid_reads_the_same_band():
    fit = wc.fit(Y, x=T)
    np.testing.assert_allclose(fit.at(T[::7]).band().upper, fit.band().upper[::7])
    assert fit.at(50).sample(2, rng=0).shape == (2, 50)
    np.testing.assert_allclose(
        fit.at(50).mean, np.interp(np.linspace(T[0], T[-1], 50), T, fit.mean)
    )
    with pytest.raises(ValueError, match="within the data's range"):
        fit.at([0.5, 2])


@pytest.mark.parametrize("x", [[1, 3, 5, 6, 7, 9], [0, 1, 2, 5, 10, 20, 50, 100]])
def test_a_clean_line_on_a_few_uneven_standards_gets_a_narrow_band(x):
    f = 300 * np.array(x) / x[-1]
    bands = [wc.fit(y, x=x).band() for y in np.random.default_rng(4).normal(f, 1, (40, f.size))]
    assert_rate([band.contains(f) for band in bands], at_least=0.92)
    assert_rate([np.mean(band.upper - band.lower) < 25 for band in bands], at_least=0.85)


def test_copied_rows_are_no_new_evidence():
    doubled = wc.fit(np.tile(Y, 2), x=np.tile(T, 2))
    np.testing.assert_array_equal(doubled.std, wc.fit(Y, x=T).std)


def test_dates_stay_dates():
    days = pd.date_range("2020-01-01", periods=600)
    expected = wc.fit(Y).band().upper
    for x in (days, pd.Series(days), days.tz_localize("UTC"), list(days.date), days.to_numpy()):
        band = wc.fit(Y, x=x).band()
        assert (band.x == days.to_numpy()).all()
        np.testing.assert_allclose(band.upper, expected)
    fit = wc.fit(Y, x=days)
    assert (fit.at(2).x == days[[0, -1]].to_numpy()).all()
    assert "2020-01-01" in str(fit)
    with pytest.raises(ValueError, match="dates"):
        fit.at([1.0, 2.0])

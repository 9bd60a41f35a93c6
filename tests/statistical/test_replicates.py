"""Error rates of means, groups, ties and blanks, when curves differ by more than white noise."""

import numpy as np
import pytest
from rates import assert_rate

import wavecred as wc
from wavecred.bayes.sampling.strays import without_spikes

X = np.linspace(0, 1, 64)
F = 40 * np.exp(-(((X - 0.5) / 0.05) ** 2) / 2)


def departures(count, rng):
    """White noise, with an offset, a gain or a drift, or with none of them."""
    white, each = rng.normal(size=(2, count, X.size))
    slow = [0, 3 * each[:, :1], 0.2 * F * each[:, :1], each.cumsum(axis=1) / 2]
    return white + slow[rng.integers(4)]


@pytest.mark.parametrize("count", [3, 8])
def test_a_mean_and_its_questions(count):
    rng, held = np.random.default_rng(count), []
    for _ in range(40):
        fit = wc.fit_replicates(F + departures(count, rng), X)
        average, features = fit.averaged_band(0.1), fit.features()
        held.append(
            [
                fit.band().contains(F),
                fit.area().contains(np.trapezoid(F, X)),
                average.contains(average.smooth(F)),
                all(rise.start < 0.5 for rise in features.rises),
                fit.band().contains(fit.sample(1, rng)[0]),
            ]
        )
    for outcomes in np.transpose(held):
        assert_rate(outcomes, at_least=0.94)


def test_curves_that_differ_by_white_noise_alone_cost_little_width():
    cheap = []
    for rows in F + np.random.default_rng(0).normal(size=(15, 3, X.size)):
        band, alone = wc.fit_replicates(rows).band(), wc.fit(rows.mean(axis=0)).band()
        cheap.append(np.mean(band.upper - band.lower) < 1.65 * np.mean(alone.upper - alone.lower))
    assert_rate(cheap, at_least=0.85)


def test_a_peaks_height_counts_the_gains():
    rng, held = np.random.default_rng(0), []
    for _ in range(25):
        curves = F * rng.normal(1, 0.1, (6, 1)) + rng.normal(0, 0.2, (6, X.size))
        table = wc.fit_replicates(curves, X).peak_table().table()
        row = table["height"].argmax()
        held.append(table["height_lower"][row] < 40 < table["height_upper"][row])
    assert_rate(held, at_least=0.94)


def test_unequal_groups_of_one_population_seldom_differ():
    rng, found = np.random.default_rng(0), []
    for _ in range(30):
        curves = departures(14, rng)
        a, b = wc.fit_replicates(F + 3 * curves[:4], X), wc.fit_replicates(F + curves[4:], X)
        found.append(bool(wc.difference(a, b).departures()))
    assert_rate(found, at_most=0.06)


@pytest.mark.parametrize("copies", [False, True])
def test_tied_rows_that_share_noise(copies):
    rng, held = np.random.default_rng(0), []
    for _ in range(40):
        rows = departures(8, rng)
        if copies:
            rows = rng.normal(size=X.size) + 0.02 * rng.normal(size=rows.shape)
        held.append(wc.fit((F + rows).ravel(), np.tile(X, 8)).band().contains(F))
    assert_rate(held, at_least=0.92)


def test_independent_ties_seldom_cost_width():
    rng, cheap = np.random.default_rng(0), []
    for _ in range(25):
        rows = F + rng.normal(size=(4, X.size))
        tied, alone = wc.fit(rows.ravel(), np.tile(X, 4)).band(), wc.fit(rows.mean(axis=0)).band()
        cheap.append(np.mean(tied.upper - tied.lower) < 1.25 * np.mean(alone.upper - alone.lower))
    assert_rate(cheap, at_least=0.8)


@pytest.mark.parametrize("yes", [1.0, 0.1])
def test_tied_rows_that_agree_by_chance_are_not_exact(yes):
    rng, chance = np.random.default_rng(7), 0.03 + 0.94 * X**2
    tables = yes * (rng.random((30, 6, X.size)) < chance)
    bands = [wc.fit(table.ravel(), np.tile(X, 6)).band() for table in tables]
    assert_rate([band.contains(yes * chance) for band in bands], at_least=0.95)
    assert np.median([band.upper - band.lower for band in bands]) < yes


def test_readings_a_moment_apart_count_as_tied():
    rng, days = np.random.default_rng(10), np.arange(12.0).repeat(3)
    x, y = days + np.tile([0, 1e-4, 3e-4], 12), 4 * days + rng.normal(size=36)
    near, tied = wc.fit(y, x), wc.fit(y, days)
    assert near.x.size == 36
    np.testing.assert_allclose(near.mean, tied.mean.repeat(3), atol=0.02)
    assert "averaged from 36 rows" in str(near)
    y[16] += 90
    assert 16 in wc.fit(y, x).outliers


def test_one_bad_well_widens_the_band_only_at_its_dose():
    doses = np.arange(8.0).repeat(3)
    y = 3 * doses + np.random.default_rng(11).normal(size=24)
    clean = wc.fit(y, doses).band()
    y[13] += 60
    fit = wc.fit(y, doses)
    band = fit.band()
    assert 13 in fit.outliers
    assert np.median(band.upper - band.lower) < 1.3 * np.median(clean.upper - clean.lower)
    assert band.lower[4] < 12 < y[12:15].mean() < band.upper[4]
    assert wc.fit(y, doses, outliers="keep").mean[4] == pytest.approx(y[12:15].mean())


def test_a_stray_among_rows_that_otherwise_agree_exactly_is_the_only_outlier():
    doses = np.arange(12.0)
    y = np.round(3 * doses + np.random.default_rng(0).normal(size=12)).repeat(3)
    y[13] += 80
    assert wc.fit(y, doses.repeat(3)).outliers.tolist() == [12, 13, 14]


@pytest.mark.parametrize(("count", "trials"), [(8, 200), (12, 40)])
def test_few_doses_whose_scatter_grows_with_the_response(count, trials):
    rng, doses = np.random.default_rng(9), np.linspace(0, 7, count)
    f = 2 + 100 * np.exp(-((doses - 4) ** 2) / 1.5)
    tables = f * rng.normal(1, 0.1, (trials, 4, count))
    bands = [wc.fit(table.ravel(), np.tile(doses, 4)).band() for table in tables]
    assert_rate([band.contains(f) for band in bands], at_least=0.95)
    assert_rate([band.upper[0] - band.lower[0] < f[0] for band in bands], at_least=0.7)


def test_a_scatter_plot_with_whole_x_seldom_passes_for_subjects():
    rng, shared = np.random.default_rng(3), []
    for x in rng.integers(0, 40, (30, 120)):
        shared.append("share" in str(wc.fit(x / 7 + rng.normal(0, 0.3 + x / 20), x).noise))
    assert_rate(shared, at_most=0.04)


@pytest.mark.parametrize(("count", "points"), [(3, 8), (2, 12), (10, 12)])
def test_a_bad_well_in_short_replicates_costs_little_width(count, points):
    rng, cheap = np.random.default_rng(points), []
    for table in 20 / (1 + np.geomspace(30, 0.03, points)) + rng.normal(size=(20, count, points)):
        clean = wc.fit_replicates(table).std.mean()
        table[0, rng.integers(points)] = -999
        cheap.append(wc.fit_replicates(table).std.mean() < 1.5 * clean)
    assert_rate(cheap, at_least=0.9)


@pytest.mark.parametrize(
    "curves",
    [
        lambda rng: 50 * (rng.normal(0.5, 0.03, (3, 1)) < X) + rng.normal(size=(3, X.size)),
        lambda rng: (1 + 100 * X**3) * rng.normal(1, 0.1, (2, X.size)),
    ],
    ids=["an edge that moves", "proportional noise"],
)
def test_real_differences_seldom_pass_for_spikes(curves):
    rng = np.random.default_rng(12)
    assert_rate([without_spikes(curves(rng))[1].size > 0 for _ in range(200)], at_most=0.05)


def test_the_mean_of_sparse_counts_is_not_lifted():
    counts = np.random.default_rng(8).poisson(0.08, (6, 1000))
    assert wc.fit_replicates(counts).mean.mean() == pytest.approx(counts.mean(), abs=0.015)


def test_a_blank_covers_drift_and_hum():
    rng, held, steps = np.random.default_rng(0), [], np.arange(5 * X.size)
    for _ in range(40):
        slow = np.convolve(rng.normal(size=steps.size + 19), np.full(20, 0.5), "valid")
        noise = rng.normal(size=steps.size) + slow + 2 * np.sin(steps / 2 + rng.uniform(0, 7))
        held.append(wc.fit(F + noise[: X.size], blank=noise[X.size :]).band().contains(F))
    assert_rate(held, at_least=0.94)

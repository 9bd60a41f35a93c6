"""How often slopes, crossings, extremes and peak tables hold the truth."""

import numpy as np
from rates import assert_rate

import wavecred as wc
from wavecred.bands.curves.local_means import LocalMeans
from wavecred.bands.features.slopes import find_changes
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.population.shapes import midpoints


def assert_rates(outcomes, at_least):
    for column in np.transpose(outcomes):
        assert_rate(column, at_least=at_least)


def test_slopes_steepest_points_and_crossings_of_growth_curves():
    rng, covered, widths = np.random.default_rng(0), [], []
    for _ in range(60):
        t, middle = midpoints(rng.integers(30, 101)), rng.uniform(0.4, 0.6)
        f = 50 / (1 + np.exp(-(t - middle) / 0.07))
        fit = wc.fit(f + rng.standard_normal(t.size), t)
        band, steepest, crossing = fit.derivative().band(), fit.steepest(), fit.crossing(10)
        covered.append(
            [
                band.contains(np.gradient(f, t)),
                steepest.slope.contains(50 / 4 / 0.07),
                steepest.position.contains(middle),
                crossing.contains(middle - 0.07 * np.log(4)),
            ]
        )
        widths.append([one.upper - one.lower for one in (steepest.position, crossing)])
    assert_rates(covered, 0.92)
    assert (np.median(widths, axis=0) < (0.2, 0.05)).all()


def test_the_slope_of_a_long_and_nearly_flat_stretch_has_no_false_spikes():
    rng, t, held = np.random.default_rng(6), np.linspace(0, 1, 1500), []
    for f in [t + 15 / (1 + np.exp((0.9 - t) / 0.02)), 2 * t + 5 * (t > 0.3)] * 10:
        slope = wc.fit(f + rng.normal(size=t.size), t).derivative()
        held.append(slope.band().contains(slope.of(f)))
    assert_rate(held, at_least=0.95)


def test_the_windowed_slopes_band_is_exact_in_known_noise():
    # Its error is the slope of the noise whatever the curve, so one fit serves every trial.
    rng = np.random.default_rng(1)
    for name, correlation in (("white", np.ones(1)), ("ar1:0.7", 0.7 ** np.arange(40))):
        slope = wc.fit(rng.standard_normal(300), sigma=1.0, noise=name).derivative(20)
        band, errors = slope.band(0.9), Noise(np.ones(300), correlation).sample(600, rng)
        covered = [band.contains(band.estimate + slope.of(error)) for error in errors]
        assert_rate(covered, at_least=0.89, at_most=0.93)


def test_features_in_known_correlated_noise_are_rarely_false():
    noise, alarms = Noise(np.ones(120), 0.8 ** np.arange(120)), []
    for y in noise.sample(200, np.random.default_rng(5)):
        means = LocalMeans(y, noise.sd, noise.sd, noise.correlation)
        alarms.append(any(side.start.size for side in find_changes(means, np.inf, 0.8)))
    assert_rate(alarms, at_least=0.08, at_most=0.2)


def test_features_pay_for_a_poorly_known_scale_but_only_once():
    rng, alarms = np.random.default_rng(3), []
    for _ in range(300):
        sd = np.full(12, np.sqrt(rng.chisquare(3) / 3))
        means = LocalMeans(rng.standard_normal(12), np.ones(12), sd, np.ones(1))
        alarms.append(any(side.start.size for side in find_changes(means, 3, 0.7)))
    assert_rate(alarms, at_least=0.22, at_most=0.3)


def test_peak_tables_of_replicates_that_differ_in_gain_and_place():
    rng, x, covered = np.random.default_rng(4), np.arange(100.0), []
    for _ in range(50):
        gains, shifts = rng.normal(1, 0.1, (6, 1)), rng.normal(0, 0.3, (6, 1))
        scans = 100 * gains * np.exp(-(((x - 50 - shifts) / 4) ** 2) / 2)
        row = wc.fit_replicates(scans + rng.standard_normal(scans.shape), x).peak_table()[0]
        covered.append([row.position.contains(50), row.area.contains(400 * 2.50663)])
    assert_rates(covered, 0.92)


def test_peak_tables_and_extremes_of_gaussian_lines():
    rng, x, covered = np.random.default_rng(2), np.arange(200.0), []
    for _ in range(80):
        centre, sd, height = rng.uniform(50, 60), rng.uniform(2, 6), rng.uniform(20, 60)
        f = sum(h * np.exp(-(((x - c) / sd) ** 2) / 2) for c, h in ((centre, height), (145, 12)))
        fit = wc.fit(f + rng.standard_normal(x.size), x)
        table, top = fit.peak_table().by_height(), fit.peak()
        row = table[0]
        covered.append(
            [
                row.position.contains(centre),
                row.height.contains(height),
                row.fwhm.contains(2.35482 * sd),
                row.area.contains(2.50663 * sd * height),
                len(table) > 1 and table.ratio(0, 1).contains(height / 12),
                top.position.contains(centre),
                top.height.contains(height),
                fit.area().contains(np.trapezoid(f)),
            ]
        )
    assert_rates(covered, 0.92)

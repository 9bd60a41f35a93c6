"""Values as loggers, converters and spreadsheets leave them, with nothing stated."""

import numpy as np
import pytest
from rates import assert_rate
from scipy.special import expit

import wavecred as wc

SHAPES = [
    lambda t: expit((t - 0.5) / 0.06),
    lambda t: np.exp(-(((t - 0.4) / 0.12) ** 2)),
    lambda t: np.exp(-t / 0.2),
] * 10


def forward_filled(y, rng):
    measured = np.append(True, rng.random(y.size - 1) > 0.4)
    return y[measured][np.cumsum(measured) - 1]


def upsampled(y, rng):
    return np.interp(np.arange(y.size), np.arange(0, y.size, 4), y[::4])


def with_dropout(y, rng):
    return np.where(np.abs(np.arange(y.size) - rng.integers(y.size)) < 3, -999, y)


# The number of points, the curve's height, and what is done to the values.
RECORDINGS = {
    "held": (60, 15, lambda y, rng: y[::3].repeat(3)),
    "forward filled": (60, 300, forward_filled),
    "upsampled": (41, 15, upsampled),
    "converter, printed": (400, 80, lambda y, rng: (5.0863 * (y / 5.0863).round()).round(1)),
    "two digits": (400, 400, lambda y, rng: np.array([float(f"{v:.2g}") for v in y])),
    "clipped at 0": (600, 15, lambda y, rng: y.clip(0)),
    "dropout": (100, 15, with_dropout),
}


@pytest.mark.parametrize("name", RECORDINGS)
def test_the_band_holds_the_curve_behind_the_record(name):
    (points, height, record), held, widths = RECORDINGS[name], [], []
    rng = np.random.default_rng(0)
    for shape in SHAPES:
        f = height * rng.uniform(1, 1.2) * shape(np.linspace(0, 1, points))
        band = wc.fit(record(f + rng.normal(size=points), rng)).band()
        held.append(band.contains(f))
        widths.append(band.upper - band.lower)
    assert_rate(held, at_least=0.9)
    assert np.median(widths) < 0.65 * height


def test_a_stated_sigma_below_the_rounding_step_still_covers():
    rng, t = np.random.default_rng(1), np.linspace(0, 1, 200)
    curves = [rng.uniform(0, 5) + 60 * shape(t) for shape in SHAPES]
    fits = [wc.fit(5 * ((f + rng.normal(size=200)) / 5).round(), sigma=1) for f in curves]
    assert_rate([a.band().contains(f) for a, f in zip(fits, curves, strict=True)], at_least=0.9)


@pytest.mark.parametrize("doses", [12, 18])
def test_an_error_that_a_doses_rows_share_is_covered(doses):
    rng, t, held = np.random.default_rng(2), np.linspace(0, 1, doses), []
    for shape in SHAPES:
        means = 20 * shape(t) + rng.normal(size=doses)
        fit = wc.fit(means.repeat(3) + 0.1 * rng.normal(size=3 * doses), t.repeat(3))
        held.append(fit.band().contains(20 * shape(t)))
    assert_rate(held, at_least=0.9)


@pytest.mark.parametrize("code", [-999, 1e6, 2**32 - 1])
@pytest.mark.parametrize("even", [True, False])
def test_a_code_for_a_lost_reading_costs_little_more_than_an_empty_cell(code, even):
    rng, held, ratios = np.random.default_rng(3), [], []
    for curve in SHAPES[:18]:
        t = np.linspace(0, 1, 60) if even else np.sort(rng.random(60))
        f = 30 * curve(t)
        y, lost = f + rng.normal(size=60), np.arange(60) == rng.integers(5, 55)
        coded, empty = (wc.fit(np.where(lost, mark, y), t).band() for mark in (code, np.nan))
        held.append(coded.contains(f))
        ratios.append(np.median((coded.upper - coded.lower) / (empty.upper - empty.lower)))
    assert_rate(held, at_least=0.95)
    assert np.median(ratios) < 1.15


def test_an_overflow_code_does_not_make_a_long_curve_seem_free_of_noise():
    y = np.random.default_rng(4).normal(size=12_000)
    y[5001] = 1e15
    assert np.median(wc.fit(y).sigma) == pytest.approx(1, rel=0.05)


@pytest.mark.parametrize("points", [12, 100])
def test_an_overflow_code_in_one_replicate_is_a_spike(points):
    curves = 1000 + np.linspace(0, 9, points) + np.random.default_rng(5).normal(size=(4, points))
    clean = wc.fit_replicates(curves)
    curves[1, 5] = 2**32 - 1
    coded = wc.fit_replicates(curves)
    assert np.abs(coded.mean - clean.mean).max() < 1.5
    assert coded.std.max() < 3 * clean.std.max()


ROWS = np.arange(96.0)
WAVE = 50 + 5 * np.sin(np.pi * ROWS / 6)


@pytest.mark.parametrize(
    ("f", "fitted"),
    [
        (WAVE + ROWS / 9, lambda y: wc.fit(y, season=12)),
        (WAVE, lambda y: wc.fit(y, period=12)),
        (50 + ROWS // 2, lambda y: wc.fit(y, ROWS // 2)),
        (50 + ROWS // 12, lambda y: wc.fit(y, ROWS // 12)),
        (50 + ROWS // 12, lambda y: wc.fit(y, ROWS // 12, sigma=1 + ROWS % 2 / 5)),
        (50 + 0 * ROWS, lambda y: wc.fit(WAVE, blank=y)),
    ],
    ids=["season", "period", "pairs", "dozens", "error bars", "blank"],
)
def test_one_lost_reading_leaves_the_rest_of_the_band_narrow(f, fitted):
    rng, cheap = np.random.default_rng(7), []
    for y in f + rng.normal(size=(10, ROWS.size)):
        clean = np.median(fitted(y).std)
        y[rng.integers(y.size)] = -999
        cheap.append(np.median(fitted(y).std) < 2 * clean)
    assert_rate(cheap, at_least=0.95)


def test_a_stray_row_of_a_folded_curve_is_listed_unless_it_is_kept():
    y = WAVE + np.random.default_rng(8).normal(size=ROWS.size)
    y[27] += 400
    fit = wc.fit(y, period=12)
    assert fit.outliers.tolist() == list(range(3, 96, 12))
    assert fit.mean[3] == pytest.approx(55, abs=1.5)
    assert wc.fit(y, period=12, outliers="keep").outliers.size == 0


def test_two_lost_readings_among_twelve():
    rng, cheap = np.random.default_rng(9), []
    for y in 50 + 2 * ROWS[:12] + rng.normal(size=(15, 12)):
        clean = np.median(wc.fit(y).std)
        y[rng.choice(12, 2, replace=False)] = -999
        cheap.append(np.median(wc.fit(y).std) < 3 * clean)
    assert_rate(cheap, at_least=0.9)


def test_a_saturated_pulse_is_no_overflow_code():
    y = np.random.default_rng(6).normal(size=500)
    y[200:230] = 4095
    assert wc.fit(y).mean[205:225] == pytest.approx(4095, abs=10)

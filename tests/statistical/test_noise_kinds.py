"""Correlated, changing, resampled and wild noise, with nothing stated."""

import re
from pathlib import Path

import numpy as np
import pytest
from rates import assert_rate
from scipy.signal import firwin, resample, savgol_coeffs
from scipy.special import ndtr

import wavecred as wc
from wavecred.bayes.population.shapes import shape
from wavecred.bayes.sampling.error_bars import with_floors
from wavecred.bayes.sampling.glitches import with_copies

EXAMPLES = Path(__file__).parents[2] / "examples/data"
N = 800
T = np.arange(N)
CURVES = [shape(name, N, 6) for name in ("smooth", "blocks", "peaks")] * 8
LINE = 50 + 12_000 * np.exp(-(((T - 431.3) / 2.5) ** 2) / 2)


def filtered(taps, rng):
    return np.convolve(rng.normal(size=N + len(taps) - 1), taps / np.linalg.norm(taps), "valid")


NOISES = {
    "autoregressive": lambda rng: filtered(0.7 ** np.arange(40), rng),
    "boxcar": lambda rng: filtered(np.ones(7), rng),
    "savgol": lambda rng: filtered(savgol_coeffs(9, 2), rng),
    "slow": lambda rng: filtered(0.9 ** np.arange(90), rng) + rng.normal(size=N),
    "held": lambda rng: rng.normal(size=N // 2).repeat(2),
    "upsampled": lambda rng: np.interp(T / 4.5, T, rng.normal(size=N)),
    "heavy": lambda rng: rng.standard_t(3, N),
    "rising": lambda rng: np.geomspace(0.3, 3, N) * rng.normal(size=N),
    "six decades": lambda rng: np.geomspace(1e-3, 1e3, N) * rng.normal(size=N),
    "wild end": lambda rng: (1 + (60 / (T + 3)) ** 2) * filtered(np.ones(3), rng),
    "burst": lambda rng: np.where(np.abs(T - 500) < 10, 8, 1) * rng.normal(size=N),
}
# On a smooth curve these leave part of the spectrum empty, as a clean and wiggly signal would.
PARTLY_SILENT = {
    "zero filled": lambda rng: resample(rng.normal(size=N), 2 * N)[:N],
    "steep filter": lambda rng: filtered(firwin(81, 0.8, window="blackman"), rng),
    "second derivative": lambda rng: filtered(savgol_coeffs(11, 2, 2), rng),
    "vibration": lambda rng: filtered(firwin(41, [0.2, 0.45], pass_zero=False), rng),
}


def width(fit):
    band = fit.band()
    return band.upper - band.lower


@pytest.mark.parametrize("name", NOISES)
def test_the_band_holds_in_each_kind_of_noise(name):
    rng = np.random.default_rng(0)
    assert_rate([wc.fit(f + NOISES[name](rng)).band().contains(f) for f in CURVES], at_least=0.9)


@pytest.mark.parametrize("name", PARTLY_SILENT)
def test_noise_that_fills_only_part_of_the_spectrum_is_not_signal(name):
    rng, f = np.random.default_rng(0), 10 * np.exp(-(((T - 480) / 100) ** 2))
    fits = [wc.fit(f + PARTLY_SILENT[name](rng)) for _ in range(24)]
    assert_rate([fit.band().contains(f) for fit in fits], at_least=0.9)
    assert np.median([fit.noise.sd for fit in fits]) == pytest.approx(1, rel=0.3)


def test_faint_drift_under_differenced_noise_is_covered():
    rng, f, held = np.random.default_rng(1), shape("smooth", 400, 3) / 3, []
    for _ in range(60):
        drift = rng.normal(size=400).cumsum()
        noise = np.diff(rng.normal(size=401)) / 2**0.5 + 0.12 * (drift - drift.mean()) / drift.std()
        held.append(wc.fit(f + noise).band().contains(f))
    assert_rate(held, at_least=0.9)


def test_a_clean_curve_that_bends_everywhere_does_not_pass_for_noise():
    rng, widths, held, narrow = np.random.default_rng(1), np.geomspace(2, 25, 160), [], []
    for _ in range(40):
        squares = ((T[:, None] - rng.uniform(-20, N + 20, widths.size)) / widths) ** 2
        f = (1 / (1 + squares)) @ (widths**1.3 * rng.normal(size=widths.size))
        fit = wc.fit(f + np.ptp(f) / 500 * rng.normal(size=N))
        held.append(fit.band().contains(f))
        narrow.append(width(fit).mean() < 0.15 * np.ptp(f))
    assert_rate(held, at_least=0.9)
    assert_rate(narrow, at_least=0.8)


def test_a_vibration_is_named_with_its_period():
    rng = np.random.default_rng(1)
    words = [str(wc.fit(PARTLY_SILENT["vibration"](rng)).noise) for _ in range(20)]
    assert_rate(
        [re.search("period of about [5-9] ", text) is not None for text in words], at_least=0.9
    )


@pytest.mark.parametrize("sd", [np.sqrt(LINE), 0.04 * LINE])
def test_noise_that_grows_with_a_tall_narrow_line_is_covered(sd):
    rng = np.random.default_rng(1)
    fits = [wc.fit(LINE + sd * rng.normal(size=N)) for _ in range(30)]
    assert_rate([fit.band().contains(LINE) for fit in fits], at_least=0.9)


def test_peaks_like_those_of_a_quiet_stretch_are_covered_where_noise_drowns_them():
    rng, f, sd = np.random.default_rng(9), shape("bumps", N, 3), np.geomspace(1e-3, 1e3, N)
    fits = [wc.fit(f + sd * rng.normal(size=N)) for _ in range(40)]
    assert_rate([fit.band().contains(f) for fit in fits], at_least=0.9)


def test_a_plateau_at_a_glitchs_value_is_no_copy_of_it():
    y = np.repeat([0.0, 9.0], 20)
    y[5] = 9
    assert np.flatnonzero(with_copies(y, np.arange(40) == 5)).tolist() == [5]


def test_a_gap_that_was_filled_by_a_line_counts_as_missing():
    rng, held = np.random.default_rng(2), []
    for f in [CURVES[0]] * 24:
        y = f + rng.normal(size=N)
        y[300:341] = np.linspace(y[300], y[340], 41)
        held.append((fit := wc.fit(y)).band().contains(f))
    assert_rate(held, at_least=0.92)
    assert "39 points that lie exactly on a line" in str(fit)


@pytest.mark.parametrize(("name", "lag_one"), [("autoregressive", 0.7), ("boxcar", 6 / 7)])
def test_the_size_and_correlation_are_found(name, lag_one):
    rng = np.random.default_rng(3)
    fits = [wc.fit(f + NOISES[name](rng)) for f in CURVES[:12]]
    assert np.median([fit.noise.correlation[1] for fit in fits]) == pytest.approx(lag_one, abs=0.08)
    assert np.median([fit.sigma for fit in fits]) == pytest.approx(1, rel=0.2)


@pytest.mark.parametrize("name", ["autoregressive", "held", "heavy"])
def test_the_digits_of_a_file_do_not_change_the_band(name):
    rng, ratios = np.random.default_rng(10), []
    for f in CURVES[:9]:
        y = f + NOISES[name](rng)
        printed = wc.fit(y.round(2), x=(0.363 * T).round(2))
        ratios.append(width(printed).mean() / width(wc.fit(y)).mean())
    assert np.median(np.abs(np.log(ratios))) < 0.02


def test_a_stated_correlation_gives_the_right_size():
    rng = np.random.default_rng(4)
    sizes = [wc.fit(f + filtered(np.ones(11), rng), noise="ma:11").sigma[0] for f in CURVES]
    assert_rate(np.abs(np.log(sizes)) < 0.2, at_least=0.9)


def test_a_stated_size_agrees_with_smoothed_noise():
    rng = np.random.default_rng(5)
    summaries = [str(wc.fit(f + NOISES["savgol"](rng), sigma=1)) for f in CURVES]
    assert_rate(["lag-1" in s and "contradicts" not in s for s in summaries], at_least=0.85)


def test_the_size_is_followed_along_x_and_with_the_signal():
    rng, f = np.random.default_rng(6), 10 + 90 * (CURVES[2] - CURVES[2].min())
    rising, counts = wc.fit(CURVES[0] + NOISES["rising"](rng)), wc.fit(rng.poisson(f))
    assert np.median(np.abs(np.log(rising.sigma / np.geomspace(0.3, 3, N)))) < 0.2
    assert np.median(np.abs(np.log(counts.sigma / np.sqrt(f)))) < 0.2
    assert "growing with the signal" in str(counts)


@pytest.mark.parametrize("periods", [(13,), (9, 23), (12, 19, 41)])
def test_waves_are_not_noise(periods):
    rng, f = np.random.default_rng(7), np.sin(2 * np.pi * T / np.c_[periods].T).sum(axis=0)
    sizes = [np.median(wc.fit(h * f + rng.normal(size=N)).sigma) for h in (3, 100) * 10]
    assert_rate(np.abs(np.log(sizes)) < 0.3, at_least=0.85)


@pytest.mark.parametrize("name", ["nile.csv", "co2.csv", "OO_comma.txt"])
def test_cropping_a_real_curve_barely_changes_the_width(name):
    curve = wc.read(EXAMPLES / name)
    most = curve.x.size // 40
    shared, widths = curve.x[most + 5 : -most - 5], []
    for first in range(0, most + 1, max(most // 8, 1)):
        kept = slice(first, curve.x.size - most + first)
        fit = wc.fit(curve.y[kept], x=curve.x[kept])
        widths.append(width(fit)[np.isin(fit.x, shared)].mean())
    assert max(widths) < 1.3 * min(widths)


def test_a_real_yearly_cycle_is_not_noise():
    fit = wc.fit(wc.read(EXAMPLES / "co2.csv"))
    assert len(fit.features().peaks) >= 38
    assert np.median(width(fit)) < 7  # 10 if the cycle were doubted as noise


def test_uneven_error_bars_do_not_smooth_away_narrow_peaks():
    rng, f, held = np.random.default_rng(6), shape("bumps", 150, 3), []
    for _ in range(40):
        sd = 10 ** rng.uniform(-0.5, 0.5, f.size)
        held.append(wc.fit(f + sd * rng.normal(size=f.size), sigma=sd).band().contains(f))
    assert_rate(held, at_least=0.85)


def test_a_few_vague_points_leave_a_smooth_curve_a_smooth_band():
    rng, smooth = np.random.default_rng(7), []
    for _ in range(20):
        sd = np.exp(rng.exponential(0.7, N))
        widths = width(wc.fit(CURVES[0] + sd * rng.normal(size=N), sigma=sd))
        smooth.append(np.abs(np.diff(np.log(widths), 2)).mean() < 0.2)
    assert_rate(smooth, at_least=0.9)


@pytest.mark.parametrize("count", [2, 3])
def test_error_bars_from_a_few_replicates_are_not_trusted_one_by_one(count):
    scans = np.random.default_rng(10).normal(size=(len(CURVES), count, N))
    bars = scans.std(axis=1, ddof=1) / count**0.5
    fits = [wc.fit(y, sigma=sd) for y, sd in zip(CURVES + scans.mean(axis=1), bars, strict=True)]
    held = [fit.band().contains(f) for fit, f in zip(fits, CURVES, strict=True)]
    assert_rate(held, at_least=0.95)
    assert "small error bars" in str(fits[0])


def test_error_bars_that_are_small_by_chance_prove_no_features():
    scans = np.random.default_rng(14).normal(size=(40, 3, 60))
    fits = [wc.fit(rows.mean(axis=0), sigma=rows.std(axis=0, ddof=1) / 3**0.5) for rows in scans]
    assert_rate([len(fit.features()) > 0 for fit in fits], at_most=0.1)


def test_error_bars_from_the_counts_themselves_leave_no_bias():
    counts = np.random.default_rng(11).poisson(2.0, 5000).astype(float)
    fit = wc.fit(counts, sigma=np.sqrt(np.maximum(counts, 1)))
    assert fit.mean.mean() == pytest.approx(counts.mean(), abs=0.1)  # 1.4 with those weights


def test_the_floors_of_tied_rows_that_share_a_bar_ignore_the_sign():
    rng, x = np.random.default_rng(15), np.arange(12.0).repeat(3)
    for _ in range(30):
        y, sd = rng.normal(size=36), np.exp(rng.normal(size=12)).repeat(3)
        np.testing.assert_array_equal(with_floors(x, y, sd), with_floors(x, 5 - y, sd))


def test_true_error_bars_are_seldom_raised():
    rng, raised = np.random.default_rng(12), []
    for f in CURVES * 2:
        sd = np.exp(rng.normal(0, 0.7, N))
        raised.append((with_floors(T, f + sd * rng.normal(size=N), sd)[0] > sd).mean() > 0.05)
    assert_rate(raised, at_most=0.1)


def test_lost_readings_that_repeat_one_value_are_outliers_even_in_runs():
    rng, found = np.random.default_rng(13), []
    for f in CURVES:
        y, lost = f + 60 + rng.normal(size=N), [50, 170, 300, 301, 420, 550, 551, 552, 700]
        y[lost] = 0
        found.append(set(lost) <= set(wc.fit(y).outliers))
    assert_rate(found, at_least=0.9)


def test_precise_points_narrow_the_band():
    rng, held, ratios = np.random.default_rng(8), [], []
    for f in CURVES[:18]:
        sd = 10 ** rng.uniform(-0.5, 0.5, N)
        fit = wc.fit(y := f + sd * rng.normal(size=N), sigma=sd)
        held.append(fit.band().contains(f))
        ratios.append(width(fit).mean() / width(wc.fit(y)).mean())
    assert_rate(held, at_least=0.9)
    assert np.median(ratios) < 0.8


@pytest.mark.parametrize("rows", [[0], [2], [-1], [147], [220], [70, 74]])
def test_glitches_are_covered_beside_an_end_a_jump_or_each_other(rows):
    rng, t, held, found = np.random.default_rng(9), np.arange(300), [], []
    f = 2 * t + 12 * (t >= 150)
    for _ in range(20):
        y = f + rng.normal(size=300)
        y[rows] += 25 * rng.choice([-1, 1])
        held.append((fit := wc.fit(y)).band().contains(f))
        found.append(fit.outliers.tolist() == t[rows].tolist())
    assert_rate(held, at_least=0.9)
    if rows in ([2], [147], [220]):  # the others may as well be signal, and are only allowed for
        assert_rate(found, at_least=0.7)


@pytest.mark.parametrize("bins", [12, 20])
def test_a_histogram_with_few_filled_bins(bins):
    rng, shares = np.random.default_rng(bins), np.diff(ndtr(np.linspace(-7, 10, bins + 1)))
    histograms = rng.multinomial(40, shares / shares.sum(), size=100)
    assert_rate([wc.fit(y).band().contains(40 * shares) for y in histograms], at_least=0.9)

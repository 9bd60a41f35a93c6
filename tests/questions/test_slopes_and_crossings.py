"""Slopes, steepest points and crossings, as users ask for them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wavecred as wc
from wavecred.commands import main
from wavecred.plots.style import new_figure

X = np.arange(80.0)
DAYS = np.datetime64("2020-01-01") + np.arange(80).astype("m8[D]")
RISE = 500 / (1 + np.exp(-(X - 30.4) / 4))
NOISE = np.random.default_rng(0).standard_normal(80)
SURE = 0.9999


@pytest.fixture(scope="module")
def rise():
    return wc.fit(RISE + NOISE, X)


def test_the_slope_is_that_of_the_estimate_and_says_where_it_is_steep(rise):
    slope = rise.derivative()
    stairs = np.abs(slope.mean - np.gradient(rise.mean, X))
    assert np.all(stairs < (slope.band().upper - slope.mean) / 4)
    assert_allclose(slope.of(RISE), np.gradient(RISE, X))
    (fast,) = (stretch for stretch in slope.departures(15, SURE) if stretch.kind == "above")
    assert 22 < fast.start < 30 < fast.end < 38
    assert_allclose(rise.at(159).derivative().band().upper[::2], slope.band().upper)


def test_a_windows_slope_is_the_least_squares_line(rise):
    slope = rise.derivative(10)
    assert slope.mean[30] == pytest.approx(np.polyfit(X[25:36], (RISE + NOISE)[25:36], 1)[0])
    assert_allclose(slope.of(lambda x: 3 * x), 3)
    assert_allclose(wc.fit(RISE + NOISE, DAYS).derivative("10d").band().lower, slope.band().lower)


def test_positions_lie_between_samples(rise):
    for found in (rise.crossing(250, SURE), rise.steepest(level=SURE).position):
        assert found.contains(30.4)
        assert abs(found.estimate - round(found.estimate)) > 0
    assert rise.crossing(250).upper - rise.crossing(250).lower < 0.5
    top = wc.fit(1000 * np.exp(-(((X - 40.3) / 3) ** 2) / 2) + NOISE, X).peak()
    assert 40 < top.position.lower < 40.3 < top.position.upper < 41
    assert top.height.contains(1000)


def test_the_steeper_direction_is_taken_unless_one_is_chosen():
    fit = wc.fit(RISE - 500 / (1 + np.exp(-(X - 62) / 2)) + NOISE, X)
    assert fit.steepest(level=SURE).slope.contains(-62.5)
    assert fit.steepest(level=SURE, falling=False).slope.contains(31.25)
    assert fit.steepest(-100, 45, SURE).position.contains(30.4)
    assert fit.crossing(250, SURE).contains(30.4)
    assert fit.crossing(250, SURE, last=True).contains(62)


def test_a_crossing_among_dates_and_one_that_is_not_established():
    fit = wc.fit(RISE + NOISE, DAYS)
    assert fit.crossing(250, SURE).contains(DAYS[30] + np.timedelta64(576, "m"))
    missing = fit.crossing(600)
    assert not missing
    assert np.isnat(missing.table()["lower"][0])
    assert "none is established" in repr(missing)


def test_growth_rates():
    fit = wc.fit(np.exp(0.1 * X + 0.01 * NOISE), X, log=True)
    assert fit.derivative(relative=True).band(SURE).contains(0.1)
    assert_allclose(fit.derivative().mean[5:-5], 0.1 * np.exp(0.1 * X[5:-5]), rtol=0.2)
    assert fit.crossing(np.exp(4.05), SURE).contains(40.5)
    assert not fit.crossing(-1)


def test_every_answer_has_a_table_and_a_plot_in_a_colour(rise):
    answers = [rise.derivative(), rise.steepest(), rise.crossing(250), rise.crossing(900)]
    answers += [rise.peak(), rise.area(), rise.features(), rise.peak_table(), rise.peak().height]
    for answer in answers:
        assert len(pd.DataFrame(answer.table()).columns) >= 4
        ax = answer.plot(new_figure().add_subplot(), color="purple", label="mine")
        assert "purple" in [line.get_color() for line in ax.lines]
        assert any("mine" in text.get_text() for text in ax.get_legend().get_texts())


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda fit: fit.derivative(0.5), "holds two"),
        (lambda fit: fit.derivative(-1), "positive"),
        (lambda fit: fit.derivative(relative=True), "log=True"),
        (lambda fit: fit.derivative().band(95), "probability"),
        (lambda fit: fit.steepest(3, 4), "3 or more"),
        (lambda fit: fit.crossing("half"), "finite number"),
        (lambda fit: fit.crossing(np.nan), "finite number"),
        (lambda fit: fit.peak(draws=2), "whole number"),
    ],
)
def test_bad_input(ask, message, rise):
    with pytest.raises(ValueError, match=message):
        ask(rise)


def test_the_command(rise, tmp_path, capsys):
    pd.DataFrame({"x": X, "y": RISE + NOISE}).to_csv(path := tmp_path / "in.csv", index=False)
    outputs = ["--out", str(out := tmp_path / "out.csv"), "--plot", str(tmp_path / "out.png")]
    assert main(["slope", str(path), "--value", "15", "--crossing", "250", *outputs]) == 0
    assert_allclose(pd.read_csv(out)["upper"], rise.derivative().band().upper, rtol=1e-4)
    assert_array_equal(pd.read_csv(out)["side"][[10, 30]], [-1, 1])
    assert repr(rise.crossing(250)) in capsys.readouterr().out

"""The subcommands that answer questions, end to end, and the plots that they draw."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wavecred as wc
from wavecred.commands import main
from wavecred.plots.style import new_figure

DAYS = np.datetime64("2024-01-01") + np.arange(128).astype("m8[D]")
HILL = 12 * np.exp(-(((np.arange(128) - 60) / 8) ** 2))
A, B = np.array([HILL, 0 * HILL]) + np.random.default_rng(0).normal(size=(2, 128))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"day": DAYS, "$a^$": A, "b": B})
    frame.to_csv("wide.csv", index=False)
    frame[["day", "$a^$"]].to_csv("a.csv", index=False)
    frame[["day", "b"]].to_csv("b.csv", index=False)


def run(line, *, plot=True):
    assert main([*line.split(), "--out", "out.csv", *["--plot", "out.svg"] * plot]) == 0
    assert not plot or "$a^$" in Path("out.svg").read_text()
    return pd.read_csv("out.csv")


def test_average():
    table = run("average a.csv --width 2w --level 0.9")
    assert_allclose(table["lower"], wc.fit(A, DAYS).averaged_band(14, 0.9).lower)


def test_features(capsys):
    peak = run("features a.csv").query("kind == 'peak'").squeeze()
    assert peak["start"] < str(DAYS[60]) < peak["end"]
    assert peak["position"] in capsys.readouterr().out


def test_no_features_is_an_empty_table(capsys):
    assert run("features b.csv", plot=False).shape == (0, 4)
    assert "none is established" in capsys.readouterr().out


def test_diff_of_files_or_columns():
    table, difference = run("diff a.csv b.csv"), wc.difference(wc.fit(A, DAYS), wc.fit(B, DAYS))
    assert_allclose(table["upper"], difference.band().upper)
    assert_array_equal(table["side"][[0, 60]], [0, 1])
    assert table.equals(run("diff wide.csv --x day --y 2 --y b", plot=False))
    averaged = run("diff a.csv b.csv --width 9d", plot=False)
    assert_allclose(averaged["upper"], difference.averaged_band(9).upper)


def test_reference_of_each_kind():
    assert_array_equal(run("reference a.csv --value 5")["side"][[0, 60]], [-1, 1])
    table = run("reference a.csv --curve b.csv", plot=False)
    assert_allclose(table["reference"], B)
    assert table.equals(run("reference wide.csv --x day --y 2 --column b", plot=False))


def test_quantity():
    table = run("quantity a.csv --area 2024-02-01 2024-04-01 --peak 2024-02-01 2024-04-01")
    area = wc.fit(A, DAYS).area("2024-02-01", "2024-04-01")
    assert float(table["lower"][0]) == pytest.approx(area.lower)
    assert table["lower"][2] <= str(DAYS[60]) <= table["upper"][2]


def test_plots_show_the_answers():
    fit = wc.fit(A)
    ax = (features := fit.features()).plot(new_figure().add_subplot())
    (marks,) = (line for line in ax.lines if line.get_label() == "peak")
    assert_array_equal(marks.get_xdata(), [peak.position for peak in features.peaks])
    found = fit.interval(np.max, draws=100)
    ax = found.plot(new_figure().add_subplot())
    assert sum(bar.get_height() for bar in ax.containers[0]) == 100


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("average a.csv --width soon", "duration such as 30d"),
        ("diff a.csv", "needs two curves"),
        ("diff - -", "only once"),
        ("reference a.csv", "one of the arguments"),
        ("reference a.csv --value nan", "must be a number"),
        ("reference a.csv --curve b.csv --out b.csv", "overwrite an input"),
        ("quantity a.csv --area 2024-02-01 later", "dates such as"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(line, message, capsys):
    assert main([*line.split(), "--plot", "out.png"]) == 2
    (error,) = capsys.readouterr().err.splitlines()
    assert message in error
    assert not Path("out.png").exists()

"""The fit and coverage commands, end to end, and the plot that they draw."""

import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.dates import num2date
from numpy.testing import assert_array_equal

import wavecred as wc
from wavecred.commands import main
from wavecred.plots import style
from wavecred.plots.band import plot_panels

NILE = str(Path(__file__).parents[2] / "examples" / "data" / "nile.csv")
DAYS = np.datetime64("2024-01-01") + np.arange(64).astype("m8[D]")
Y = np.sin(np.arange(64) / 9) + np.random.default_rng(0).normal(0, 0.1, (3, 64))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    Path(name).write_text("\n".join([header, *rows]))


def columns(text):
    names, *rows = csv.reader(text.splitlines())
    return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))


@pytest.mark.parametrize(("suffix", "mark"), [("png", b"PNG"), ("svg", b"<svg"), ("PDF", b"%PDF")])
def test_table_and_plot_match_python(suffix, mark, capsys):
    assert main(["fit", NILE, "--level", "0.9", "--out", "b.csv", "--plot", f"b.{suffix}"]) == 0
    band = wc.fit(wc.read(NILE)).band(0.9)
    table = columns(Path("b.csv").read_text())
    for name in ("x", "estimate", "lower", "upper"):
        assert_array_equal(table[name].astype(float), getattr(band, name))
    assert mark in Path(f"b.{suffix}").read_bytes()[:400]
    assert "Read 100 rows" in capsys.readouterr().out


def test_dates_gaps_and_outliers_in_the_table(capsys):
    y = Y[0].copy()
    y[10], y[40] = np.nan, 9
    save("d.csv", "day,level", DAYS[::-1], y[::-1])
    assert main(["fit", "d.csv", "--out", "-"]) == 0
    table = columns(capsys.readouterr().out)
    assert_array_equal(table["x"], DAYS.astype(str))
    assert (table["y"][10], table["y"][40]) == ("", "9.0")
    flagged = 63 - wc.fit(wc.read("d.csv")).outliers
    assert 40 in flagged
    assert set(np.flatnonzero(table["outlier"] == "1")) == set(flagged)

    assert main(["fit", "d.csv", "--grid", "2024-01-01:2024-03-01:1mo", "--out", "-"]) == 0
    assert list(columns(capsys.readouterr().out)["x"]) == ["2024-01-01", "2024-02-01", "2024-03-01"]


def test_a_wide_file_loses_only_its_bad_curves(capsys):
    save("w.csv", "t,=a,flat,dirty,b", range(64), Y[0], [1] * 64, ["1o", *Y[1, 1:]], Y[2])
    assert main(["fit", "w.csv", "--y", "all", "--out", "b.csv", "--plot", "b.svg"]) == 1
    table = columns(Path("b.csv").read_text())
    assert list(table["curve"]) == ["'=a"] * 64 + ["b"] * 64
    assert_array_equal(table["upper"][64:].astype(float), wc.fit(Y[2]).band(0.95).upper)
    dirty, flat = capsys.readouterr().err.splitlines()
    assert "'dirty'" in dirty
    assert "flat" in flat


def test_several_files_make_one_table(capsys):
    save("d.csv", "day,level", DAYS, Y[0])
    assert main(["fit", "d.csv", "absent.csv", NILE, "--out", "b.csv"]) == 1
    table = columns(Path("b.csv").read_text())
    assert list(table["curve"]) == ["d.csv"] * 64 + [NILE] * 100
    assert list(table["x"][[0, 64]]) == ["2024-01-01", "1871.0"]
    assert "absent.csv" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "COMMAND"),
        (["fit", "absent.csv"], "no such file"),
        (["fit", "short.csv"], "6 or more"),
        (["fit", NILE, "--level", "95"], "probability"),
        (["fit", NILE, "--sigma", "-1e3"], "positive"),
        (["fit", NILE, "--gamma", "1"], "--prior gaussian"),
        (["fit", NILE, "--wavelet", "bior2.2"], "bior2.2"),
        (["fit", NILE, "--noise", "pink"], "pink"),
        (["fit", NILE, "--jobs", "0"], "jobs"),
        (["fit", NILE, "--plot", "absent/b.png"], "does not exist"),
        (["fit", NILE, "--colour"], "--colour"),
        (["coverage", "wiggly"], "neither a file"),
        (["coverage", NILE], "--sigma"),
        (["coverage", "blocks", "--repeats", "0"], "repeats"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(arguments, message, capsys):
    save("short.csv", "x,y", range(5), Y[0, :5])
    assert main([*arguments, "--out", "b.csv"] if arguments else []) == 2
    out, err = capsys.readouterr()
    assert not out
    assert err.count("\n") == 1
    assert message in err
    assert [path.name for path in Path().iterdir()] == ["short.csv"]


def test_textbook_priors(capsys):
    for options, prior in [
        (["gaussian", "--gamma", "1.5"], wc.Gaussian(gamma=1.5)),
        (["spike-slab"], wc.SpikeSlab()),
    ]:
        assert main(["fit", NILE, "--out", "-", "--prior", *options]) == 0
        estimate = columns(capsys.readouterr().out)["estimate"].astype(float)
        assert_array_equal(estimate, wc.fit(wc.read(NILE), prior=prior).mean)


def test_coverage_command(capsys):
    options = ["--points", "64", "--repeats", "3", "--sigma", "2", "--out", "c.csv"]
    assert main(["coverage", "blocks", NILE, *options, "--plot", "c.png"]) == 0
    table = columns(Path("c.csv").read_text())
    assert list(table["truth"]) == ["blocks, sd 3", NILE]
    assert float(table["width"][0]) == wc.coverage("blocks", 2, 3, points=64, sd=6).width
    assert "worst" in capsys.readouterr().out


def test_a_fit_without_a_plot_loads_no_library_that_it_does_not_need(tmp_path):
    np.savetxt(path := tmp_path / "y.csv", np.random.default_rng(0).normal(size=50))
    script = (
        "import sys; from wavecred.commands import main; main(['fit', sys.argv[1]])\n"
        "assert not {'pandas', 'matplotlib', 'joblib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, path], capture_output=True, check=True)


def test_help_loads_no_heavy_library():
    script = (
        "import contextlib, sys; from wavecred.commands import main\n"
        "with contextlib.suppress(SystemExit): main(['fit', '--help'])\n"
        "assert not {'numpy', 'scipy', 'pandas', 'matplotlib'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"--level" in done.stdout


def test_a_wild_stretch_adds_a_magnified_panel():
    sigma = np.where(np.arange(64) < 8, 300, 0.1)
    band = wc.Band(
        x=DAYS, estimate=Y[0], lower=Y[0] - sigma, upper=Y[0] + sigma, level=0.9, kind=""
    )
    whole, detail = plot_panels({"a": band}).axes
    assert np.ptp(whole.get_ylim()) > 600
    assert np.ptp(detail.get_ylim()) < 4


def test_the_plot_shows_dates_outliers_and_names_as_typed():
    y = Y[0].copy()
    y[40] = 9
    band = wc.fit(wc.Curve(DAYS, y, x_name="day", y_name=r"$\price$ in $^")).band(0.9)
    figure = style.new_figure()
    ax = band.plot(figure.add_subplot())
    figure.draw_without_rendering()  # as mathematics, that name would fail here
    lines = {line.get_label(): line for line in ax.lines}
    assert 9 in lines["possible outlier"].get_ydata()
    assert_array_equal(lines["estimate"].get_ydata(), band.estimate)
    assert num2date(lines["estimate"].get_xdata()[0]).year == 2024
    assert ax.get_legend().get_texts()[-1].get_text() == "90% simultaneous band"
    assert ax.get_legend().get_window_extent().y0 >= ax.get_window_extent().y1

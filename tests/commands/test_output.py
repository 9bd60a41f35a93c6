"""Tables, output paths, grids and thinned plots."""

import csv
import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from wavecred.commands.grids import parse_grid
from wavecred.files.output import Outputs, write_table
from wavecred.plots import style
from wavecred.plots.band import envelope, extremes


def written(columns):
    stream = io.StringIO()
    write_table(stream, columns)
    return list(csv.reader(io.StringIO(stream.getvalue())))


def test_numbers_survive_exactly():
    values = np.random.default_rng(0).normal(size=50) * 10.0 ** np.arange(-25, 25)
    assert_array_equal([float(row[0]) for row in written({"x": values})[1:]], values)


def test_dates_flags_and_gaps():
    days = np.array(["2024-01-31", "2024-02-01"], dtype="datetime64[ns]")
    noon = days + np.array([0, 12], dtype="timedelta64[h]")
    assert written({"a": days, "b": noon, "c": [np.nan, -1.5], "d": [True, False]})[1:] == [
        ["2024-01-31", "2024-01-31T00:00:00", "", "1"],
        ["2024-02-01", "2024-02-01T12:00:00", "-1.5", "0"],
    ]


def test_text_is_never_a_formula():
    cells = [row[0] for row in written({"=A1": ["+B2", " @SUM(1)", "-2+3", "-20", "J-D"]})]
    assert cells == ["'=A1", "'+B2", "' @SUM(1)", "'-2+3", "-20", "J-D"]


def test_bad_paths_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("1")
    (tmp_path / "soft.csv").symlink_to("in.csv")
    (tmp_path / "hard.csv").hardlink_to("in.csv")
    (tmp_path / "folder.csv").mkdir()
    for table, plot, message in [
        ("./in.csv", None, "overwrite an input"),
        ("soft.csv", None, "overwrite an input"),
        ("hard.csv", None, "overwrite an input"),
        ("out.csv", "out.csv", "overwrite the table"),
        ("folder.csv", None, "folder"),
        ("absent/out.csv", None, "does not exist"),
        ("out.xlsx", None, r"end in \.csv"),
        (None, "out.gif", r"end in \.png"),
    ]:
        with pytest.raises(ValueError, match=message):
            Outputs.checked(table, plot, ["in.csv"])


def test_a_failure_leaves_everything_as_it_was(tmp_path):
    table = tmp_path / "out.csv"
    table.write_text("old")
    outputs = Outputs.checked(str(table), str(tmp_path / "out.svg"))
    with pytest.raises(ValueError, match="shorter"):
        outputs.write(lambda: {"a": [1, 2], "b": [1]}, style.new_figure)
    assert list(tmp_path.iterdir()) == [table]
    assert table.read_text() == "old"


def test_grids():
    assert parse_grid("200") == 200
    assert list(parse_grid("-0.1:0.3:0.1")) == [-0.1, 0, 0.1, 0.2, 0.3]
    assert list(parse_grid("0:1:0.4")) == [0, 0.4, 0.8]
    for spec, expected in {
        "1960-01:1961-01:6mo": ["1960-01", "1960-07", "1961-01"],
        "1960-03:1961-06:1y": ["1960-03", "1961-03"],
        "2024-01-31T23:00:2024-02-01:1h": ["2024-01-31T23", "2024-02-01"],
    }.items():
        assert_array_equal(parse_grid(spec), np.array(expected, dtype="datetime64[s]"))


@pytest.mark.parametrize(
    "spec",
    ["1", "fine", "0:1", "1:0:1", "0:1:0", "0:1:1e-12", "0:1e999:1", "1960-01-15:1970-01:1y"],
)
def test_bad_grids(spec):
    with pytest.raises(ValueError, match="--grid"):
        parse_grid(spec)


@pytest.mark.parametrize("seed", range(3))
def test_thinning_keeps_the_band_and_its_spikes(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.lognormal(size=100_000))
    y = rng.standard_cauchy(x.size)
    at, lower, upper = envelope(x, y - 1, y + 1)
    assert at.size <= 4000
    assert (np.interp(x, at, lower) <= y - 1).all()
    assert (np.interp(x, at, upper) >= y + 1).all()
    kept = extremes(x, y)
    assert kept.size <= 8000
    assert {0, y.argmin(), y.argmax(), x.size - 1} <= set(kept)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(is_terminal, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr("wavecred.progress._DELAY_SECONDS", 0)
    written({"x": range(3)})
    assert ("0/3" in stream.getvalue()) == is_terminal

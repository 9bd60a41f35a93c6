"""Scales, cycles, replicates and blanks from the command give what they give in Python."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wavecred as wc
from wavecred.commands import main
from wavecred.plots import style

RNG = np.random.default_rng(0)
T = np.arange(48.0)
HILL = 20 + 8 * np.exp(-(((T - 24) / 5) ** 2))
SUBJECTS = 3 * RNG.normal(size=(5, 1))
BEFORE, AFTER = HILL + SUBJECTS + 0.2 * RNG.normal(size=(2, 5, 48)) + [[[0]], [[1]]]
SEASONAL = 20 + 0.1 * T + 3 * np.sin(2 * np.pi * T / 6) + 0.2 * RNG.normal(size=48)
BLANK = 0.2 * RNG.normal(size=200)
LONG = "long.csv --x t --y y --replicate who"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    rows = [
        pd.DataFrame({"when": when, "who": f"s{who}", "t": T, "y": group[who]})
        for when, group, order in (("before", BEFORE, range(5)), ("after", AFTER, (3, 1, 4, 0, 2)))
        for who in order
    ]
    days = np.datetime64("2024-01-01") + T.astype("m8[D]")
    tables = {
        "long": pd.concat(rows),
        "wide": {"t": T} | {f"a{who}": y for who, y in enumerate(BEFORE)},
        "wide_after": {"t": T} | {f"b{who}": y for who, y in enumerate(AFTER)},
        "series": {"t": T, "y": SEASONAL},
        "dated": {"day": days, "y": np.where(T == 7, np.nan, SEASONAL)},
        "blank": {"y": BLANK},
        "blank_alike": {"other": -BLANK * 9, "t": np.arange(200), "y": BLANK},
    }
    for letter, group in (("a", BEFORE), ("b", AFTER)):
        tables |= {f"{letter}{who}": {"t": T, "y": y} for who, y in enumerate(group)}
    for name, table in tables.items():
        pd.DataFrame(table).to_csv(folder / f"{name}.csv", index=False)
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)
    Path("out.csv").unlink(missing_ok=True)


def run(line):
    assert main([*line.split(), "--out", "out.csv"]) == 0
    return pd.read_csv("out.csv")


def files(letter):
    return " ".join(f"{letter}{who}.csv" for who in range(5))


def assert_band(table, band, prefix=""):
    assert_allclose(table[[f"{prefix}lower", f"{prefix}upper"]].T, [band.lower, band.upper], 1e-6)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--log", {"log": True}),
        ("--bounds none 27", {"bounds": (None, 27)}),
        ("--bounds -inf 27", {"bounds": (None, 27)}),
        ("--period 6", {"period": 6}),
        ("--blank blank.csv", {"blank": BLANK}),
        ("--x t --y y --blank blank_alike.csv", {"blank": BLANK}),
    ],
)
def test_each_option_reaches_the_fit(flags, options):
    assert_band(run(f"fit series.csv {flags}"), wc.fit(SEASONAL, T, **options).band())


def test_a_blank_of_one_column_serves_any_step_in_x():
    pd.DataFrame({"t": T / 10, "y": SEASONAL}).to_csv("fine.csv", index=False)
    band = wc.fit(SEASONAL, T / 10, blank=BLANK).band()
    assert_band(run("fit fine.csv --blank blank.csv"), band)


def test_a_season_writes_and_draws_the_trend_and_the_cycle():
    table, fit = run("fit series.csv --season 6 --plot out.svg"), wc.fit(SEASONAL, T, season=6)
    assert_band(table, fit.band())
    assert_band(table, fit.trend.band(), "trend_")
    assert_allclose(table["phase"], T % 6)
    assert_allclose(table["cycle_upper"], np.tile(fit.cycle.band().upper, 8))
    assert all(f"{part} of y" in Path("out.svg").read_text() for part in ("trend", "cycle"))


def test_phases_of_dates_are_days_at_missing_rows_and_on_a_grid():
    table = run("fit dated.csv --season 6d")
    assert_allclose(table["phase"], (T + table["phase"][0]) % 6)
    fine = run("fit dated.csv --season 6d --grid 95")
    assert_allclose(fine["phase"], (np.arange(95) / 2 + table["phase"][0]) % 6)
    assert_allclose(fine["cycle"][::2], table["cycle"])
    assert_array_equal(run("fit dated.csv --period 6d")["x"], np.arange(6))


def test_a_question_about_the_trend():
    slope = wc.fit(SEASONAL, T, season=6).trend.derivative(24).band()
    assert_band(run("slope series.csv --season 6 --part trend --width 24"), slope)


@pytest.mark.parametrize("line", ["peaks a0.csv", "slope a0.csv", "diff a0.csv b0.csv"])
def test_the_axes_are_as_asked(line, monkeypatch):
    saved = []
    monkeypatch.setattr(style, "save", lambda figure, path: (saved.append(figure), path.touch()))
    run(f"{line} --range 1 47 --logx --logy --reverse-x --plot out.png")
    top, *signed = saved[0].axes
    assert all(ax.get_xscale() == "log" and ax.xaxis_inverted() for ax in saved[0].axes)
    assert [ax.get_yscale() for ax in (top, *signed)] == ["log"] + ["linear"] * len(signed)


def test_the_growth_rate():
    rate = wc.fit(BEFORE[0], T, log=True).derivative(relative=True).band()
    assert_band(run("slope a0.csv --log --relative"), rate)


@pytest.mark.parametrize(
    "source", [f"{LONG} --where when=before", "wide.csv --pool", f"{files('a')} --pool"]
)
def test_replicates_in_rows_columns_or_files(source, capsys):
    mean = wc.fit_replicates(BEFORE, T)
    assert_band(run(f"fit {source}"), mean.band())
    assert "5 replicates" in capsys.readouterr().out
    assert_band(run(f"average {source} --width 5"), mean.averaged_band(5))


def test_a_mean_for_each_group():
    table = run(f"fit {LONG} --by when --log")
    assert list(table["curve"].unique()) == ["before", "after"]
    assert_band(table.query("curve == 'after'"), wc.fit_replicates(AFTER, T, log=True).band())


def test_an_empty_column_is_left_out_and_named(capsys):
    pd.read_csv("wide.csv").assign(lost="NA").to_csv("gap.csv", index=False)
    table = run("fit gap.csv --pool --x t --y a0 --y a1 --y a2 --y lost")
    assert_band(table, wc.fit_replicates(BEFORE[:3], T).band())
    assert "lost" in capsys.readouterr().err


@pytest.mark.parametrize(
    "source",
    [
        f"{LONG} --by when",
        "wide.csv wide_after.csv --pool",
        f"{files('a')} --pool --versus {files('b')}",
    ],
)
def test_groups_paired_and_unpaired(source):
    means = [wc.fit_replicates(group, T) for group in (BEFORE, AFTER)]
    assert_band(run(f"diff {source}"), wc.difference(*means).band())
    assert_band(run(f"diff {source} --paired"), wc.difference(*means, paired=True).band())


def test_the_groups_are_drawn_by_name(capsys):
    assert (run(f"diff {LONG} --by when --paired --plot out.svg")["side"] == -1).all()
    assert "before - after" in Path("out.svg").read_text()
    assert "before minus after" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit series.csv --period 6 --season 6", "--period or --season"),
        ("fit series.csv --blank blank.csv --log", "--blank or --log"),
        ("fit series.csv --blank blank.csv --sigma 1", "--blank or --sigma"),
        ("fit series.csv --blank blank_alike.csv", "--blank takes"),
        ("fit series.csv --blank out.csv", "overwrite an input"),
        ("fit - --blank -", "only once"),
        ("fit series.csv --bounds 2 1", "lower bound first"),
        ("fit series.csv --bounds nan 1", "two numbers"),
        ("fit series.csv --pool", "2 or more"),
        ("fit wide.csv --pool --noise white", "--pool or --noise"),
        ("fit wide.csv --pool --outliers span", "drop or keep"),
        (f"fit {LONG} --season 6", "--replicate or --season"),
        (f"fit {LONG} --by who", "twice"),
        ("fit a0.csv a1.csv ./a0.csv --pool", "a0.csv is given twice"),
        ("peaks a0.csv a1.csv", "--pool"),
        ("peaks a0.csv out.csv --pool", "overwrite an input"),
        ("peaks wide.csv --y all", "one curve, not 5"),
        ("slope series.csv --relative", "--log"),
        ("slope series.csv --part trend", "--season"),
        ("coverage smooth --period 0.5", "no --period"),
        ("diff a0.csv b0.csv --paired", "--paired needs"),
        ("diff a0.csv a1.csv b0.csv b1.csv --pool", "--versus"),
        ("diff a0.csv --versus b0.csv", "--versus needs"),
        ("diff a0.csv a1.csv --pool --paired --versus b0.csv b1.csv b2.csv", "do not match"),
        ("diff long.csv --x t --y y --by who --replicate when", "this gives 5"),
    ],
)
def test_options_that_clash_get_one_line(line, message, capsys):
    assert main([*line.split(), "--out", "out.csv"]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert not Path("out.csv").exists()


def test_rows_of_no_replicate_are_refused(capsys):
    rows = pd.read_csv("long.csv")
    rows.assign(who=rows["who"].where(rows["t"] != 9)).to_csv("odd.csv", index=False)
    assert main(f"fit {LONG} --by when".replace("long", "odd").split()) == 2
    assert "no value for --replicate" in capsys.readouterr().err


def test_the_position_of_a_cycles_peak_is_written_in_days():
    table = run("quantity dated.csv --season 6d --part cycle")
    position = wc.fit(wc.read("dated.csv"), season="6d").cycle.peak().position.estimate
    assert_allclose(table["estimate"].iloc[-1], position / np.timedelta64(1, "D"))


def test_a_subject_without_a_partner_is_named(capsys):
    rows = pd.read_csv("long.csv").query("not (when == 'after' and who == 's2')")
    rows.to_csv("odd.csv", index=False)
    assert main(f"diff {LONG} --by when --paired".replace("long", "odd").split()) == 2
    assert "only before has s2" in capsys.readouterr().err

"""The command chooses among a file's curves, and ends cleanly when it cannot go on."""

import errno
import os
import signal
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from wavecred import parallel
from wavecred.commands import main
from wavecred.files import output

NOISE = np.random.default_rng(0).normal(0, 0.1, (2, 40))
LEVELS = {"a": 1 + NOISE[0], "b": 9 + NOISE[1]}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = {well: [f"{t},{v}\n" for t, v in enumerate(y)] for well, y in LEVELS.items()}
    Path("blocks.csv").write_text("".join(f"Well {w}\n" + "".join(r) for w, r in rows.items()))
    Path("long.csv").write_text("well,t,y\n" + "".join(f"{w},{r}" for w in rows for r in rows[w]))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("blocks.csv --block all", {"block 1": 1, "block 2": 9}),
        ("long.csv --by well", {"a": 1, "b": 9}),
    ],
)
def test_each_curve_gets_its_own_fit(line, expected):
    assert main(["fit", *line.split(), "--out", "out.csv"]) == 0
    means = pd.read_csv("out.csv").groupby("curve")["estimate"].mean()
    assert means.round().to_dict() == expected
    assert main(["diff", *line.split(), "--out", "out.csv"]) == 0
    assert round(pd.read_csv("out.csv")["estimate"].mean()) == -8


@pytest.mark.parametrize(
    "line", ["blocks.csv --block 2", "blocks.csv --skip 41", "long.csv --where well=b"]
)
def test_options_choose_the_rows(line):
    assert (
        main(["average", *line.split(), "--range", "5", "34", "--width", "5", "--out", "o.csv"])
        == 0
    )
    table = pd.read_csv("o.csv")
    assert table["x"].between(5, 34).all()
    assert (table["estimate"].round() == 9).all()


def test_a_failed_write_names_its_file(monkeypatch, capsys):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(output, "write_table", full)
    assert main(["fit", "blocks.csv", "--block", "1", "--out", "band.csv"]) == 2
    assert "band.csv: no space left" in capsys.readouterr().err
    assert sorted(os.listdir()) == ["blocks.csv", "long.csv"]


def test_termination_leaves_no_draft(monkeypatch):
    monkeypatch.setattr(output, "write_table", lambda *_: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        main(["fit", "blocks.csv", "--block", "1", "--out", "band.csv"])
    assert sorted(os.listdir()) == ["blocks.csv", "long.csv"]
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_closed_standard_output(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["fit", "blocks.csv", "--block", "1", "--out", "band.csv"]) == 0
    assert main(["fit", "blocks.csv", "--block", "1", "--out", "-"]) == 2


@pytest.mark.skipif(os.name != "posix", reason="signals are blocked only on POSIX")
def test_workers_leave_ctrl_c_to_the_command():
    # Local, so that it is sent whole: workers cannot import this file.
    def is_deaf(_):
        return signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, [])

    assert parallel.run_all(is_deaf, [1, 2], 2, "tasks") == [True, True]
    assert not is_deaf(None)

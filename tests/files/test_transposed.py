"""Tables with a curve in each row, as plate readers and spectrometers write them."""

import io

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

import wavecred as wc
from wavecred.commands import main

TIMES = np.arange(20) * 600
WELLS = [f"A{number}" for number in range(1, 9)]
Y = (TIMES / 9000 + np.random.default_rng(0).normal(0, 0.05, (8, 20))).round(3)
ROWS = [["Time", *TIMES.tolist()], *([w, *y] for w, y in zip(WELLS, Y.tolist(), strict=True))]


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [["Plate 1"], [], *ROWS]:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


FILES = {
    "plain": text(ROWS),
    "under a title": "Plate 1\nGain,80\n\n" + text(ROWS) + "\nEnd time,12:00\n",
    "decimal commas": text(ROWS, ";").replace(".", ","),
    "times with a unit": text([["Time", *(f"{t} s" for t in TIMES)], *ROWS[1:]], "\t"),
    "workbook": workbook(),
}


@pytest.mark.parametrize("name", FILES)
def test_each_row_is_a_curve(save, name):
    curves = wc.read_many(save(FILES[name]), x="time", transpose=True)
    assert list(curves) == WELLS
    assert_array_equal([curve.y for curve in curves.values()], Y)
    assert_array_equal(curves["A3"].x, TIMES)


def test_a_row_that_ends_early_has_missing_values(read):
    rows = [*ROWS[:2], ROWS[2][:-3], *ROWS[3:]]
    assert_array_equal(read(text(rows), y="A2", transpose=True).y, [*Y[1, :-3], *[np.nan] * 3])
    with pytest.raises(ValueError, match="rows of different lengths"):
        read(text(rows, " "), y="A2", transpose=True)


def test_a_fault_names_its_own_line(read):
    rows = [*ROWS[:3], ["A3", 1, 2, "<3", *Y[2, 3:]], *ROWS[4:]]
    with pytest.raises(ValueError, match=r"line 4, .*'A3'.*'<3'"):
        read(text(rows), y="A3", transpose=True)


def test_an_array(read):
    np.save(stream := io.BytesIO(), Y)
    assert_array_equal(read(stream.getvalue(), x="row", y=3, transpose=True).y, Y[2])


@pytest.mark.parametrize("options", [{}, {"y": "A1"}])
def test_the_error_names_the_option(read, options):
    with pytest.raises(ValueError, match="--transpose"):
        read(FILES["plain"], **options)


def test_the_command_pools_the_rows(save, tmp_path):
    out = tmp_path / "mean.csv"
    path = str(save(FILES["plain"]))
    assert main(["fit", path, "--transpose", "--y", "all", "--pool", "--out", str(out)]) == 0
    expected = wc.fit_replicates(Y, x=TIMES).mean
    np.testing.assert_allclose(wc.read(out, x="x", y="estimate").y, expected, atol=1e-5)

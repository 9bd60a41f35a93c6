"""JCAMP-DX: every form of table, its blocks, and its checks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wavecred as wc

HEAD = "##TITLE=test\n##JCAMP-DX=4.24\n##DATA TYPE=INFRARED SPECTRUM\n##XUNITS=1/CM\n"
AXIS = "##FIRSTX=10\n##LASTX=1\n##NPOINTS=10\n##YFACTOR=0.5\n"
ORDINATES = np.array([1, 2, 3, 3, 2, 1, 0, -1, -2, -3])
TABLES = {
    "plain": "##XYDATA=(X++(Y..Y))\n10 1 2 3 3 2 $$ remark\n5 1 0 -1 -2 -3",
    "packed": "##XYDATA=(X++(Y..Y))\n10+1+2+3+3+2\n5+1+0-1-2-3",
    "squeezed": "##XYDATA=(X++(Y..Y))\n10ABCCB\n5A@abc",
    "differences": "##XYDATA=(X++(Y..Y))\n10AJT%j\n6BjW\n1c",
    "pairs": "##XYPOINTS=(XY..XY)\n" + "; ".join(f"{10 - i}, {y}" for i, y in enumerate(ORDINATES)),
    "pages": "##NTUPLES=NMR SPECTRUM\n##VAR_NAME=FREQUENCY,SPECTRUM/IMAG,SPECTRUM/REAL\n"
    "##SYMBOL=X,I,R\n##VAR_DIM=10,10,10\n##FIRST=10,0,0\n##LAST=1,0,0\n##FACTOR=1,7,0.5\n"
    "##PAGE=N=1\n##DATA TABLE=(X++(I..I)), XYDATA\n10AS0\n"
    "##PAGE=N=2\n##DATA TABLE=(X++(R..R)), XYDATA\n10ABCCBA@abc\n##END NTUPLES=",
}


@pytest.mark.parametrize("form", TABLES)
def test_jcamp(tmp_path, form):
    path = tmp_path / "spectrum.jdx"
    path.write_text(f"{HEAD}{AXIS}{TABLES[form]}\n##END=\n")
    curve = wc.read(path)
    assert_allclose(curve.x, np.arange(10, 0, -1))
    assert_allclose(curve.y, ORDINATES / 2)
    if form == "pages":
        assert_allclose(wc.read(path, y="spectrum/imag").y, 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (AXIS + "##XYDATA=(X++(Y..Y))\n10ABCCB", "promises 10 points, but the table holds 5"),
        (AXIS + "##XYDATA=(X++(Y..Y))\n10As9999999999", "holds more"),
        (TABLES["plain"], "lacks ##NPOINTS"),
    ],
)
def test_damaged_jcamp(tmp_path, text, message):
    path = tmp_path / "spectrum.jdx"
    path.write_text(HEAD + text)
    with pytest.raises(ValueError, match=message):
        wc.read(path)


def spectrum(table, labels="", form="##XYDATA=(X++(Y..Y))"):
    return f"{HEAD}##FIRSTX=1\n##LASTX=6\n##NPOINTS=6\n{labels}{form}\n{table}\n##END=\n"


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("1B0KK\n3B4TJJ", [20, 22, 24, 24, 25, 26]),  # a repeat of the check value
        ("1B0KU\n4B6%T\n6B6", [20, 22, 24, 26, 26, 26]),
        ("1B0KU\n4B6%T\n6@", [20, 22, 24, 26, 26, 26]),  # a last check value of zero
        ("1B0KK\n4B5JJ", [20, 22, 24, 25, 26, 27]),  # no check values at all
        ("1 20KK\n3 24jU", [20, 22, 24, 23, 22, 21]),
        ("1 B0 b1 @ E1 e2 E", [20, -21, 0, 51, -52, 5]),
        ("1E1\n2E2\n3E3\n4E4\n5E5\n6E6", [51, 52, 53, 54, 55, 56]),
        ("1+7U-2T+999", [7, 7, 7, -2, -2, 999]),
        ("1 1.5E+01, -2e-1; 3E2\n4.0\t? .5 6.", [15, -0.2, 300, np.nan, 0.5, 6]),
    ],
)
def test_compressed_forms(read, table, expected):
    assert_array_equal(read(spectrum(table)).y, expected)


@pytest.mark.parametrize("label", ["##XYDATA=\t", "## XY DATA = ", " ##xy_data=\n"])
def test_spellings_of_a_label(read, label):
    curve = read(spectrum("1 5 6 7 8 9 4", "##Y FACTOR =\t2 $$ gain\n", f"{label}( X++(Y..Y) )"))
    assert_array_equal(curve.y, [10, 12, 14, 16, 18, 8])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (spectrum("1B0KK\n3B5JJJ"), "Y check"),
        (spectrum("1 1 2 3\n9 4 5 6"), "X check"),
        (spectrum("1 1\n2 2\n6 6\n4 4\n5 5\n3 3"), "X check"),
        (spectrum("1 1 2 3 <4 5 6"), "holds '<4"),
        (spectrum("1,1 2,2 3,3", form="##XYPOINTS=(XY..XY)"), "promises 6 points.*holds 3"),
        (HEAD + "##$PARAMETER=(0..2)\n1 2 3\n##END=", "no spectrum"),
    ],
)
def test_checks(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_blocks_keep_their_own_labels(read):
    first = spectrum("1ABCDEF", "##YFACTOR=10\n##YUNITS=ABSORBANCE\n")
    text = f"##TITLE=both\n##BLOCKS=2\n{first}{spectrum('1ABCDEF')}##END="
    with pytest.raises(ValueError, match=r"2 curves.*--block"):
        read(text)
    assert read(text, y="absorbance").y[-1] == 60
    assert read(text, block=2).y[-1] == 6


def test_points_with_widths(read):
    table = "\n".join(f"{i}, {i * i}, 0.5" for i in range(6))
    assert_array_equal(read(spectrum(table, form="##PEAK TABLE=(XYW..XYW)")).y, np.arange(6) ** 2)

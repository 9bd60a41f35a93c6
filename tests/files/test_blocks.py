"""Different curves are never merged, no header is fitted, and the bulk is never dropped."""

import logging

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import wavecred as wc

RNG = np.random.default_rng(0)
X = np.arange(60) / 4
Y, Z = (np.sin(X) + RNG.normal(0, 0.1, (2, 60))).round(3)
COUNTS = RNG.poisson(50 + 400 * np.exp(-((np.arange(203) - 100) ** 2) / 200))


def rows(form, *columns):
    lines = (form.format(*row, i=i) for i, row in enumerate(zip(*columns, strict=False)))
    return "\n".join(lines) + "\n"


def wrapped(values, width, separator=" "):
    return rows(
        "{}", [separator.join(map(str, values[i:][:width])) for i in range(0, len(values), width)]
    )


A, B = rows("{},{}", X, Y), rows("{},{}", X, Z)
TWO = {
    "titles": f'"Detector A"\n{A}"Detector B"\n{B}',
    "repeated header": f"t,y\n{A}t,y\n{B}",
    "other units": f"t,y\ns,mg\n{A}\nt,y\ns,mW\n{B}",
    "other name, x going on": f"t,mass\n{A}t,heat\n" + rows("{},{}", X + 15, Z),
    "blank line": f"{A}\n{B}",
    "comments": f"#S 1\n#L t  y\n{A}#S 2\n#L t  y\n{B}".replace(",", " "),
    "numbered notes": f"Scan,1\n{A}Scan,2\n{B}",
    "counts between": f"60\n{A}60\n{B}",
    "overlap": f"{A}again\n" + rows("{},{}", X + 7, Z),
    "other widths": f"t,y\n{A}\nt,z,note\n" + rows("{},{},ok", X, Z),
    "loop": "V,I\n" + A + rows("{},{}", X[::-1], Z),
    "short return": "strain,stress\n" + A + rows("{:.3f},{}", 14.75 - X / 20, Z),
    "lone columns, named": "sample\n" + rows("{}", Y) + "blank\n" + rows("{}", Z),
    "lone columns": "Scan 1\n" + rows("{}", Y) + "Scan 2\n" + rows("{}", Z),
}


@pytest.mark.parametrize("kind", TWO)
def test_two_curves_are_kept_apart(read, save, kind):
    with pytest.raises(ValueError, match=r"2 curves.*--block N.*1 \(lines.*2 \(lines"):
        read(TWO[kind])
    curves = wc.read_many(save(TWO[kind]))
    assert list(curves) == [1, 2]
    for block, y in ((1, Y), (2, Z)):
        assert_array_equal(curves[block].y, y)
        assert_array_equal(read(TWO[kind], block=block).y, y)
    with pytest.raises(ValueError, match="no block 3"):
        read(TWO[kind], block=3)


@pytest.mark.parametrize(
    "text",
    [
        f"t,y\n{A}{B}",
        f"t,y\n{A}\nPage 2\nt,y\n" + rows("{},{}", X + 15, Z),
        (f"t,y\n{A}lamp changed\n" + rows("{},{}", X + 15, Z)).replace(",", " "),
        "V,I\n" + A + rows("{},{}", -X, Z),
        "t,y\n" + rows("{},{}", RNG.lognormal(0, 1, 120), [*Y, *Z]),
        "T,y\n" + rows("{},{}", np.minimum(np.arange(120), 80) + RNG.normal(0, 0.2, 120), [*Y, *Z]),
    ],
    ids=["repeats", "pages", "note", "both signs", "random order", "ramp and hold"],
)
def test_one_curve_is_not_cut(read, text):
    assert_array_equal(read(text).y, [*Y, *Z])


def test_the_apex_goes_with_the_sweep_that_it_continues(read):
    x = [*X, 15, *X[:0:-1]]
    assert_array_equal(read("V,I\n" + rows("{},{}", x, [*Y, *(Z + 50)]), block=1).y, Y)
    assert read("V,I\n" + rows("{},{}", x, [*Y, Y[-1], *(Z + 50)]), block=1).x[-1] == 15


def test_merging_is_asked_for(read):
    assert_array_equal(read(TWO["loop"], block="merge").y, [*Y, *Z])


def test_names_choose_a_block(read):
    peaks = "[Peaks]\nPeak,Time,Area\n" + rows("{i},{},7", X[:20])
    text = f"{peaks}\n[Trace]\nTime (min),Intensity\n{A}"
    assert_array_equal(read(text, x="Time", y="Intensity").y, Y)
    assert_array_equal(read(text, x="Time", y="Area").y, np.full(20, 7))
    assert_array_equal(read(text, block=2).y, Y)
    with pytest.raises(ValueError, match="2 curves"):
        read(text, x=2, y=3)
    with pytest.raises(ValueError, match="no block has all"):
        read(text, x="Peak", y="Intensity")


@pytest.mark.parametrize(
    "text",
    [
        "$TIME:\n60 61\n$DATA:\n0 202\n"
        + rows("{}", COUNTS)
        + "$ROI:\n17\n"
        + rows("{i} 9", X[:17]),
        "<<DATA>>\n" + rows("{}", COUNTS) + "<<END>>\n40\nGain:\n45\n",
        "203\n1200.5\n0.25\n" + rows("{}", COUNTS),
        "10.0 0.02 14.04\n" + rows("{}", COUNTS),
        "10.0 0.02 14.04\n" + wrapped(COUNTS, 8),
        "BANK 1 203 21 CONST 1000 2 0 0 STD\n" + wrapped(COUNTS, 10),
        wrapped(COUNTS, 7, ", "),
        wrapped([f"{i} {count}" for i, count in enumerate(COUNTS)], 4),
        "203 1\n" + rows("{i} {}", COUNTS),
        rows("{i} {}", COUNTS) + "-99 -1\n",
        "Start\n-30.0\t9000.5\n" + rows("{i}\t{}", COUNTS),
        rows("{i} {}", COUNTS).replace("\n90 ", "\n-999 0\n90 "),
        rows("Setting{i}\t{i}", range(300)) + "counts\n" + rows("{}", COUNTS),
    ],
    ids=range(13),
)
def test_only_the_data_are_read(read, text):
    assert_array_equal(read(text).y, COUNTS)


def test_what_looks_odd_may_be_data(read):
    early = rows("{},{}", [-600, *X], [0.1, *Y])
    assert read(early).x[0] == -600
    decay = np.r_[1000, 1000 * np.exp(-X[1:] * 2) + Y[1:] / 7]
    assert_array_equal(read(rows("{}", decay)).y, decay)
    assert read("203 1\n" + rows("{i} {}", COUNTS), skip=0).x[0] == 203
    assert read(rows("{i},{}", [30, 150, 999, 440, 5] + [10] * 5)).y[2] == 999


def test_a_table_in_doubt_is_refused(read):
    text = "10.5\n0.02\n14.54\n" + rows("{}", COUNTS)
    with pytest.raises(ValueError, match="--skip 3"):
        read(text)
    assert_array_equal(read(text, skip=3).y, COUNTS)
    with pytest.raises(ValueError, match="most of the numbers, as in line 11"):
        read(rows("{} {}", X[:10], Y) + f"<counts>{' '.join(map(str, COUNTS))}</counts>")
    with pytest.raises(ValueError, match="most values have no x"):
        read("t,y\n" + rows("{},{}", [x if x % 1 == 0 else "" for x in X], Y), x="t", y="y")


@pytest.mark.parametrize(
    ("header", "y", "name"),
    [
        ("t\tflow\n10d\t8s\n", "flow", "flow"),
        ("X\tCH1\nSequence\tVolt\n", "CH1", "CH1 (Volt)"),
        ("t\tTemp, C (S/N: 1)\n", "temp", "Temp, C (S/N: 1)"),
        ("~A DEPT GR\n", "GR", "GR"),
        ("~Curve\nDEPT.M : depth\nGR .API : gamma\n~ASCII\n", "GR", "GR"),
        ("Sig1 Time (min)\nSig2 Weight (mg)\nStartOfData\n", "Weight", "Weight (mg)"),
    ],
)
def test_names(read, header, y, name):
    curve = read(header + A.replace(",", "\t"), y=y)
    assert curve.y_name == name
    assert_array_equal(curve.y, Y)


def test_the_start_of_a_name_must_be_unique(read):
    text = "t,CH10,CH11\n" + rows("{},{},{}", X, Y, Z)
    with pytest.raises(ValueError, match="columns 2 and 3"):
        read(text, y="CH")
    with pytest.raises(ValueError, match="no column 'CH1'"):
        read(text, y="CH1")


def test_a_header_may_state_the_code_for_missing(read):
    assert np.isnan(read("NULL. -7 : none\nt,y\n" + A + "15,-7\n").y[-1])


LONG = (
    "dose,well,t,od\n"
    + rows("0.5,A1,{},{}", X, Y)
    + rows("2,A1,{},{}", X, Z)
    + rows("2,B1,{},{}", X, -Z)
)


def test_long_tables(save):
    curves = wc.read_many(save(LONG), by=["well", "dose"])
    assert list(curves) == [("A1", 0.5), ("A1", 2.0), ("B1", 2.0)]
    assert_array_equal([curve.y for curve in curves.values()], [Y, Z, -Z])
    assert list(wc.read_many(save(LONG), x="t", y="od", by="well", where={"dose": 2})) == [
        "A1",
        "B1",
    ]
    looped = wc.read_many(save("run,V,I\n" + rows("7,{},{}", [*X, *X[::-1]], [*Y, *Z])), by="run")
    assert list(looped) == [(7, 1), (7, 2)]


def test_wide_tables(save, caplog):
    text = "t,a,unused,b\n" + rows("{},{},,{}", X, Y, Z)
    with caplog.at_level(logging.WARNING, "wavecred"):
        curves = wc.read_many(save(text))
    assert list(curves) == ["a", "b"]
    assert "unused" in caplog.text
    assert_array_equal(wc.read_many(save(text), y="b")["b"].y, Z)
    with pytest.raises(ValueError, match="'1o' is not a number"):
        wc.read_many(save(text + "15,1o,,2\n16,1,,2\n"))


def test_where(read):
    for where in ({"well": "a1", "dose": 2}, ["well!=B1", "dose>1"], ["well=A1", "dose = 2.0"]):
        assert_array_equal(read(LONG, x="t", y="od", where=where).y, Z)
    assert read(LONG, x="t", y="od", where=["well=A1", "well=B1"]).y.size == 180
    with pytest.raises(ValueError, match="no value 'C1'; it holds 'A1', 'B1'"):
        read(LONG, where="well=C1")


def test_range(read):
    spoilt = f"t,y\n{A}15,<0.1\n16,1\n"
    for ends in ((2, 5), ("5", "2")):
        assert_array_equal(read(spoilt, range=ends).y, Y[8:21])
    assert_array_equal(read(A, range=(14, None)).x, X[56:])
    days = "day,y\n" + rows(
        "{}T12:00,{}", np.datetime64("2024-01-20") + np.arange(60).astype("m8[D]"), Y
    )
    assert read(days, range=("2024-02", "2024-02")).y.size == 29
    assert read("t,y\n" + rows("9:{i:02}:00,{}", Y), range=("9:10", "9:19:30")).y.size == 10


def test_an_infinite_error_bar_is_kept(read):
    assert read(rows("{},{},{}", X, Y, ["inf"] + [1] * 59), x=1, y=2, error=3).error[0] == np.inf


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"block": 0}, "block must be"),
        ({"skip": -1}, "skip must be"),
        ({"skip": 10**30}, "nothing is left"),
        ({"range": 5}, "a start and a stop"),
        ({"range": (90, 99)}, "no row lies"),
        ({"range": ("soon", 9)}, "takes numbers"),
        ({"where": "well"}, "COL=VALUE"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(A, **options)

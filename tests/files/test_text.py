"""Files as people save them give the clean file's curve, or a message that names the cause."""

import io
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import wavecred as wc
from wavecred.files import source
from wavecred.files.reading import Unreadable, read_each

EXAMPLES = Path(__file__).parents[2] / "examples" / "data"
X = 400 + 0.5 * np.arange(30)
Y = np.random.default_rng(0).normal(300, 1500, 30).round(2)
WHOLE = np.random.default_rng(1).integers(600, 1400, 30)


def body(row="{x},{y}", x=X, y=Y):
    return "".join(
        row.format(x=a, y=b, i=i) + "\n" for i, (a, b) in enumerate(zip(x, y, strict=True))
    )


def swap(text, marks=".,"):
    return text.translate(str.maketrans(marks, marks[::-1]))


def insert(text, line, new):
    lines = text.split("\n")
    return "\n".join([*lines[: line - 1], new, *lines[line - 1 :]])


def replace(text, line, new):
    lines = text.split("\n")
    return "\n".join([*lines[: line - 1], new, *lines[line:]])


CLEAN = "nm,signal\n" + body()
SPACED = "nm signal\n" + body("{x} {y}")


NAMED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without mark": CLEAN.encode("utf-16-le"),
    "semicolons": swap(CLEAN.replace(",", ";")),
    "spaces and decimal commas": swap(SPACED),
    "aligned": "   nm     signal\n" + body("{x:8.1f} {y:12.2f}"),
    "tabs used to align": "nm\tsignal\n" + body("{x}\t{y}").replace("5\t", "5\t\t"),
    "markdown": "| nm | signal |\n|---|---:|\n" + body("| {x} | {y} |"),
    "underlined": insert(SPACED, 2, "----- ------"),
    "quoted decimal commas": "nm,signal\n" + swap(body('"{x}"."{y}"')),
    "thousands commas": "nm,signal\n" + body('{x},"{y:,}"'),
    "thousands points": "nm;signal\n" + swap(body("{x};{y:,}")),
    "thousands spaces": "nm,signal\n" + body("{x};{y:,}").replace(",", " ").replace(";", ","),
    "swiss": "nm;signal\n" + body("{x};{y:,}").replace(",", "'"),
    "currency": "nm,signal\n" + body('{x},"${y:,}"'),
    "unicode minus": CLEAN.replace("-", "−"),
    "fortran": "nm signal\n" + body("{x:.6E} {y:.6E}").replace("E", "D"),
    "names in a comment": "# by hand\n# nm signal\n" + body("{x}\t{y}"),
    "names after a label": "% columns: nm, signal\n" + body("{x} {y}"),
    "commented csv header": "#" + CLEAN,
    "dated metadata": "# Exported: 2021-08-20\n" + CLEAN,
    "numeric metadata": "Range\n400,700\nPoints,30\n30\n\n" + CLEAN,
    "long metadata": "".join(f"Setting {i}:\t{i}\n" for i in range(300))
    + SPACED.replace(" ", "\t"),
    "title with commas": "Run 5, 12 May, lab 3\n\n" + CLEAN,
    "a shape above bracketed negatives": "(30, 2)\nnm,signal\n" + re.sub(r"-(.*)", r"(\1)", body()),
    "group names": "Details,Values\n" + CLEAN,
    "total": CLEAN + "Total,9000\nMean,300\n",
    "footer": SPACED + "\n30 rows selected\nEnd of data\nGain 2\n",
    "repeated header": insert(CLEAN, 20, "nm,signal"),
    "blank rows": insert(insert(CLEAN, 3, ","), 9, "  ") + ",\n,\n",
    "note between rows": insert(CLEAN, 4, "lamp changed"),
    "row commented out": insert(CLEAN, 9, "#403.2,17"),
    "comment after a row": replace(SPACED, 2, f"{X[0]} {Y[0]}  # run 2"),
    "pandas index": ",nm,signal\n" + body("{i},{x},{y}"),
    "pandas index saved twice": "Unnamed: 0,nm,signal\n" + body("{i},{x},{y}"),
    "r row names": '"nm" "signal"\n' + body('"{i}" {x} {y}'),
    "blank columns": ",nm,,signal,\n" + body(",{x},,{y},"),
    "remarks": "nm,signal,note\n" + replace(body(), 4, f'{X[3]},{Y[3]},"odd,\nchecked twice"'),
    "label column": "site,nm,signal\n" + body("A1,{x},{y}"),
    "each line one cell": '"nm,signal"\n' + body('"{x},{y}"'),
    "kept as text by a formula": "nm,signal\n" + body('="{x}",="{y}"'),
    "kept as text by an apostrophe": "nm,signal\n" + body("'{x},'{y}"),
    "full-width commas": CLEAN.replace(",", "，"),
    "the name's unit in each cell": "nm,signal\n" + body("{x} nm,{y}"),
    "flags that are no units": "nm,signal,sex\n"
    + replace(body("{x},{y},m"), 4, f"{X[3]},{Y[3]},f"),
    "reversed": "signal,nm\n" + body("{y},{x}"),
    "along rows": f"nm,{','.join(map(str, X))}\nsignal,{','.join(map(str, Y))}\n",
}
UNNAMED = {
    "bare": body(),
    "tuples": body("({x}, {y})"),
    "a list of pairs": str(np.c_[X, Y].tolist()),
    "a printed array": "[" + body(" [ {x} {y}]").strip() + "]",
    "count above": "30\n" + body("{x} {y}"),
    "marked off": "Points: 30\n>>>Begin<<<\n" + swap(body("{x}\t{y}")) + ">>>End<<<\n",
    "metadata above": "Gain,2\nPoints,30\n" + body(),
    "metadata in words above": "Title,lamp\nPoints,30\n" + body(),
    "pandas default names": "0,1\n" + body(),
    "pandas default names and index": ",0,1\n" + body("{i},{x},{y}"),
}


@pytest.mark.parametrize("kind", NAMED | UNNAMED)
def test_gives_the_clean_curve(read, kind):
    curve = read((NAMED | UNNAMED)[kind])
    assert_array_equal(curve.x, X)
    assert_array_equal(curve.y, Y)
    if kind in NAMED:
        assert (curve.x_name, curve.y_name) == ("nm", "signal")


@pytest.mark.parametrize("seed", range(60))
def test_random_mixtures_of_habits(read, seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(16, 60)
    x = np.cumsum(rng.integers(1, 9, n)) / rng.choice([1, 4, 100])
    y = (rng.normal(rng.choice([0, 5]), 1, n) * 10.0 ** rng.integers(-1, 5)).round(
        rng.choice([2, 4])
    )
    separator = rng.choice([",", ";", "\t", " ", ", ", "|"])
    rows = body(f"{{x}}{separator}{{y}}", x, y)
    rows = swap(rows) if "," not in separator and rng.random() < 0.5 else rows
    rows = insert(rows, rng.integers(2, n), rng.choice(["", "# paused", "lamp was changed here"]))
    title = rng.choice(["", "Run 7 of 12\n", "Date: 2024-01-31\nGain: 2.5\n\n", "# Größe, µm\n"])
    footer = rng.choice(["", "\n\n", "END\n", f"Total{separator}12\n"])
    text = f"{title}t{separator}résultat\n{rows}{footer}".replace("\n", rng.choice(["\n", "\r\n"]))
    curve = read(text.encode(rng.choice(["utf-8", "utf-16", "cp1252"])))
    assert_array_equal(curve.x, x)
    assert_array_equal(curve.y, y)
    assert curve.y_name == "résultat"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (body("{y}"), Y),
        ("signal\n" + swap(body("{y}")), Y),
        ("Points\n30\nIntensity\n" + body("{y}"), Y),
        ("signal\n-\n" + body("{y}"), Y),
        (",".join(map(str, Y)), Y),
        (str(Y.tolist()), Y),
        ("0\n" + body("{y}", y=WHOLE), WHOLE),
        ("0\n" + body("{y}"), [0, *Y]),
        ("site,signal\n" + body("north,{y}") + "Total,99\n", Y),
        ("NA\n" + body("{y}") + '""\n#N/A\n', [np.nan, *Y, np.nan, np.nan]),
        ("signal\n" + replace(body("{y}"), 2, "error"), [Y[0], np.nan, *Y[2:]]),
    ],
)
def test_a_lone_column_is_read_against_the_row_number(read, text, expected):
    curve = read(text)
    assert_array_equal(curve.y, expected)
    assert_array_equal(curve.x, np.arange(len(expected)) + 1)


def test_frequent_words_in_a_lone_column_lose_no_rows(read):
    y = np.random.default_rng(2).lognormal(0, 4, 300).round(2)
    y[4::3] = np.nan
    assert_array_equal(read("\n".join(map(str, y)).replace("nan", "error")).y, y)


def test_whole_numbers_around_a_comma(read):
    assert_array_equal(read(body("{i},{y}", y=WHOLE)).y, WHOLE)
    unsorted = body("{y},{x:.0f}", y=WHOLE)
    with pytest.raises(ValueError, match="decimal comma, or two columns"):
        read(unsorted)
    assert_array_equal(read(unsorted, decimal=".").x, WHOLE)
    assert_array_equal(read(unsorted, decimal=",").y // 1, WHOLE)


def test_marks_that_could_group_thousands(read):
    assert_array_equal(read(swap(body("{i};{y:,}", y=WHOLE))).y, WHOLE)
    large = WHOLE + 1000
    assert_array_equal(read(body("{x}\t{y:,}", y=large)).y, large)  # x shows the decimal mark
    assert_array_equal(read(body("{i},{y:.3f}", y=large / 1000)).y, large / 1000)
    unclear = body("{i}\t{y:,}", y=large)
    with pytest.raises(ValueError, match=r"line 1, column 2.*--decimal"):
        read(unclear)
    assert_array_equal(read(unclear, decimal=".").y, large)
    assert_array_equal(read(unclear, decimal=",").y, large / 1000)


@pytest.mark.parametrize(
    "mark", ["", "NA", "nan", "***", "#DIV/0!", "-1.#IND", "-9999", "9.97e36", "failed"]
)
@pytest.mark.parametrize("row", [0, 7, 29])
def test_missing_values_keep_their_row(read, mark, row):
    curve = read(replace(CLEAN, row + 2, f"{X[row]},{mark}"))
    assert_array_equal(curve.x, X)
    assert_array_equal(curve.y, np.where(np.arange(30) == row, np.nan, Y))
    assert f"y is missing in 1 row (line {row + 2})" in curve.description


def test_nines_among_the_data_are_data(read):
    assert read(replace(CLEAN, 5, f"{X[3]},-99.99")).y[3] == -99.99
    assert read(replace(body("{x},{y}", y=WHOLE), 4, f"{X[3]},999")).y[3] == 999


def test_every_skipped_line_is_reported(read):
    text = "Title\n\n" + insert(insert(CLEAN, 5, "# paused"), 9, ",12") + "Total,1\n"
    description = read(text).description
    for part in ("Read 30 rows", "'Title'", "line 7: comment", "(line 11) with no x", "'Total,1'"):
        assert part in description


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("nm,signal\n", "no rows of numbers"),
        (bytes(range(256)) * 9, "not text"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        ("a,b,c\n" + body("{x},{y},0.1"), "--x and --y.*1 'a', 2 'b', 3 'c'"),
        (",y,error\n" + body("{i},{y},0.1"), "--x and --y"),
        ("a,b,c\n" + body("{x},{y} kg,0.1"), "--x and --y"),
        ("a,b,c\n" + body("{x},,0.1"), "--x and --y"),
        ("a,b\n" + replace(body("{x},{y} kg"), 5, "402,7 g"), "line 6.*not in the unit of"),
        ("a,b\n" + replace(body("{x},{y} mV"), 5, "402,7 MV"), "line 6.*not in the unit of"),
        (replace(CLEAN, 9, "403.5,12 kg"), "line 9.*'12 kg' is not a number"),
        ("a,b,unit\n" + replace(body("{x},{y},mV"), 5, "402,7,V"), "line 6.*'V' is another unit"),
        (replace(body("{x} s {y}"), 30, "414.5 h 7"), "line 30.*'h' is another unit"),
        ("[" + body('{{"a": {x}, "b": {y}}},') + "]", "a JSON file"),
        (replace(body("{x} s,{y} V"), 1, "6 min,7 V"), "the units 'min' and 's'"),
        ("<table>" + body("<tr><td>{x}<td>{y}"), "an HTML file"),
        ("a,b\n" + body("{x},"), "'b'.*holds no numbers"),
        ("a,b\n" + body("{y},{x}", x=X**9), "only the second column is in order"),
        ("a,b\n" + "".join(f"{t**2},{t}\n" for t in range(12)), "second column is evenly spaced"),
        ("a,b\nabout 0,0\n" + "".join(f"{t},{t**2}\n" for t in range(1, 12)), "line 2.*about 0"),
        (replace(CLEAN, 2, "400,<0.1"), "line 2.*'<0.1' is not a number"),
        (replace(CLEAN, 9, "4o3.5,7"), "line 9.*'4o3.5' is not a number"),
        (replace(CLEAN, 9, "403.5,-inf"), "line 9.*infinite"),
        (replace(CLEAN, 9, "403.5,1,234.5"), "line 9.*3 cells"),
        ("a,b\n" + body("{i},{y:,}", y=WHOLE + 200), "3 cells where the table has 2"),
        (replace(CLEAN, 9, '403.5,"12'), "line 9 opens a quotation mark"),
        (replace(body("{x} {y} 0.1"), 9, "404.0    0.1"), "line 9.*2 cells"),
        (CLEAN + "\nnm,dark\n" + body(), "--block N.*lines 2-31.*lines 34-63"),
        ("site,nm,signal\n" + body("north,{x},{y}") + body("south,{x},{y}"), "x repeats"),
        (" \n\n", "empty"),
        ("a,b\n" + body("{i},{y}").replace(".", ","), "3 cells where the table has 2"),
        ("about,it\n" + body('{x},"{y}"').replace("-", "1.2.3"), "not a number"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(ValueError, match=f"data.txt: .*{message}"):
        read(text)


def test_choosing_columns(read):
    text = "Time,Flux,Err,flux\n(s),mJy,mJy,\n" + body("{x},{y},0.5,{i}")
    curve = read(text, x="TIME", y="Flux", error=3)
    assert (curve.x_name, curve.y_name) == ("Time (s)", "Flux (mJy)")
    assert_array_equal(curve.y, Y)
    assert_array_equal(curve.error, np.full(30, 0.5))
    assert_array_equal(read(text, y="4").x, X)
    assert read(text, x="row", y=2).x[-1] == 30
    for options, message in [
        ({"y": "FLUX"}, "columns 2 and 4"),
        ({"y": 5}, "no column 5"),
        ({"x": 2, "y": 2}, "twice"),
        ({"x": 1}, "--y"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(text, **options)


def test_a_bad_column_of_a_wide_file_spoils_no_other(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("nm,410,420,430\n" + replace(body("{x},{y},1,{i}"), 5, f"{X[4]},{Y[4]},1o,4"))
    first, bad, last = read_each(path, y="all").values()
    assert_array_equal(first.y, Y)
    assert isinstance(bad, Unreadable)
    assert "line 6" in bad.message
    assert (last.y_name, last.y[-1]) == ("430", 29)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert_array_equal(wc.read("-").y, Y)


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        wc.read(tmp_path / "absent.csv")
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(source.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="too large"):
        wc.read(tmp_path / "huge.csv")


@pytest.mark.parametrize(
    ("name", "rows", "valid", "first"),
    [
        ("nile.csv", 100, 100, 1120),
        ("co2.csv", 2284, 2225, 316.1),
        ("OO_comma.txt", 2048, 2048, 401.471),
    ],
)
def test_shipped_examples(name, rows, valid, first):
    curve = wc.read(EXAMPLES / name)
    assert (curve.y.size, np.isfinite(curve.y).sum(), curve.y[0]) == (rows, valid, first)

"""Workbooks, arrays, packed files and code pages."""

import bz2
import gzip
import io
import lzma
import zipfile
from datetime import datetime, time, timedelta

import numpy as np
import openpyxl
import pytest
import scipy.io
from numpy.testing import assert_array_equal

import wavecred as wc
from wavecred.files import source

MOMENTS = [datetime(2024, 1, 9) + timedelta(minutes=317 * i, seconds=i) for i in range(40)]
Y = np.random.default_rng(0).normal(5, 1, 40).round(3)
X = np.arange(40.0)
TEXT = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def workbook(*columns):
    book = openpyxl.Workbook()
    for row in [("t", "y"), *zip(*columns, strict=True)]:
        book.active.append(row)
    return book


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def written(save, *arguments, **options):
    stream = io.BytesIO()
    save(stream, *arguments, **options)
    return stream.getvalue()


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", 2024])
    sheet = book.create_sheet("Run 1")
    for row in [[], [None, "Lake level"], [], [None, "when", "level"]]:
        sheet.append(row)
    for moment, y in zip(MOMENTS, Y, strict=True):
        sheet.append([None, moment, y])
    sheet.append([None, "Mean", 5.0])
    path = tmp_path / "book.xlsx"
    book.save(path)
    curve = wc.read(path)
    assert_array_equal(curve.x, np.array(MOMENTS, dtype="datetime64[s]"))
    assert_array_equal(curve.y, Y)

    book.copy_worksheet(sheet).title = "Run 2"
    book["Run 2"]["C6"] = "about 5"
    book.save(path)
    with pytest.raises(ValueError, match="'Run 1', 'Run 2'"):
        wc.read(path)
    assert_array_equal(wc.read(path, x=1, y=2, sheet="run 1").y, Y)
    with pytest.raises(ValueError, match="line 6"):
        wc.read(path, sheet=3)


def test_hidden_sheets_and_charts_are_no_rivals(read):
    book = workbook(X, Y)
    hidden = book.copy_worksheet(book.active)
    hidden.title, hidden.sheet_state, hidden["B2"] = "lookup", "veryHidden", 7
    book.create_chartsheet("chart").add_chart(openpyxl.chart.LineChart())
    assert_array_equal(read(saved(book)).y, Y)
    assert read(saved(book), sheet="lookup").y[0] == 7
    with pytest.raises(ValueError, match="is a chart"):
        read(saved(book), sheet="chart")


def test_a_workbooks_numbers_are_never_text(read):
    y = [1.234, *(2000 + X[2:]), "2.500,5"]  # as text, the first would be 1234
    assert_array_equal(read(saved(workbook(X, y)), decimal=",").y, [*y[:-1], 2500.5])


def test_tables_of_a_sheet_are_blocks(read):
    book = workbook(X, Y)
    for row in [(), ("t", "dark"), *zip(X, -Y, strict=True)]:
        book.active.append(row)
    with pytest.raises(ValueError, match="2 curves"):
        read(saved(book))
    assert_array_equal(read(saved(book), y="dark").y, -Y)
    assert_array_equal(read(saved(book), skip=42).y, -Y)


def test_times_past_midnight(read):
    book = workbook((23.5 + X / 60) / 24, Y)
    for cell in book.active["A"][1:]:
        cell.number_format = "h:mm"
    assert_array_equal(read(saved(book)).x.round(2), 84_600 + 60 * X)
    mixed = [time(h) if h < 24 else timedelta(hours=h) for h in range(40)]
    assert_array_equal(read(saved(workbook(mixed, Y))).x.round(2), 3600 * X)


def test_long_durations_in_opendocument(read):
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="time" '
        f'office:time-value="PT{hour:02.0f}H00M00S"/><table:table-cell office:value-type="float" '
        f'office:value="{y}"/></table:table-row>'
        for hour, y in zip(X, Y, strict=True)
    )
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
        "content.xml": f'<office:spreadsheet><table:table table:name="a">{rows}</table:table>'
        "</office:spreadsheet>",
    }
    assert_array_equal(read(zipped(files)).x, 3600 * X)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_packed_files(read, pack, monkeypatch):
    assert_array_equal(read(pack(TEXT.encode())).y, Y)
    assert_array_equal(read(pack(written(np.save, Y))).y, Y)
    with pytest.raises(ValueError, match="damaged"):
        read(pack(TEXT.encode())[:-20])
    monkeypatch.setattr(source, "MAX_BYTES", 10_000)
    with pytest.raises(ValueError, match="10,000 bytes, unpacked"):
        read(pack(100 * TEXT.encode()))


def test_arrays(read):
    for array in (np.c_[X, Y], np.array([X, Y]), np.asfortranarray(np.c_[X, Y]).astype(">f8")):
        curve = read(written(np.save, array))
        assert_array_equal([curve.x, curve.y], [X, Y])
    moments = np.array(MOMENTS, dtype="datetime64[s]")
    curve = read(written(np.save, np.rec.fromarrays([moments, Y], names="when,level")))
    assert_array_equal(curve.x, moments)
    assert curve.y_name == "level"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89HDF\r\n\x1a\n" + bytes(99), r"HDF5.*h5py.*fit\(y, x=x\)"),
        (b"SIMPLE  =                    T".ljust(2880), "FITS.*astropy"),
        (written(scipy.io.savemat, {"y": Y}), "MATLAB.*loadmat"),
        (written(np.savez, y=Y), "npz.*numpy.load"),
        (written(np.save, np.array([{}, 1])), "cannot be read"),
        (written(np.save, Y)[:200], "cut short"),
        (written(np.save, Y * 1j), "complex"),
        (written(np.save, Y.reshape(2, 4, 5)), "not a table"),
        (zipped({"data.csv": TEXT}), "zip archive"),
        (zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_say_what_to_do(read, data, message):
    with pytest.raises(ValueError, match=message):
        read(data)


@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1250", "czas,natężenie"),
        ("cp1251", "время,сигнал"),
        ("cp1253", "χρόνος,ένταση"),
        ("cp437", "Zeit,Größe °C"),
        ("koi8_r", "время,сигнал"),
        ("gbk", "时间,强度"),
        ("big5", "時間,強度"),
        ("shift_jis", "時間,ポンプ表示"),
        ("euc_kr", "시간,강도"),
    ],
)
def test_any_code_page_gives_the_numbers(read, encoding, header, padding):
    curve = read(f"{header}{padding}\n{TEXT}".encode(encoding))
    assert_array_equal([curve.x, curve.y], [X, Y])


def test_lines_of_text_pasted_into_one_column(read):
    book = openpyxl.Workbook()
    for line in ["t,y", *TEXT.split()]:
        book.active.append([line])
    curve = read(saved(book))
    assert_array_equal([curve.x, curve.y], [X, Y])

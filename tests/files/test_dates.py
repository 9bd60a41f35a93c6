"""Dates and times, as people spell them."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import wavecred as wc

DAYS = [datetime(1998, 3, 1) + timedelta(days=23 * i) for i in range(40)]
MOMENTS = [datetime(2024, 1, 9) + timedelta(minutes=317 * i, seconds=i) for i in range(40)]
MONTHS = [datetime(1958 + i // 12, i % 12 + 1, 1) for i in range(40)]
Y = np.random.default_rng(0).normal(5, 1, 40).round(3)


@pytest.fixture
def read(tmp_path):
    def read(stamps, separator=";", header="when;level", **options):
        rows = [f"{stamp}{separator}{y}" for stamp, y in zip(stamps, Y, strict=False)]
        path = tmp_path / "data.txt"
        path.write_text("\n".join([header.replace(";", separator), *rows]))
        return wc.read(path, **options)

    return read


def spelled(dates, spelling):
    return [date.strftime(spelling) for date in dates]


@pytest.mark.parametrize(
    ("dates", "spelling"),
    [
        *[
            (DAYS, s)
            for s in ("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y")
        ],
        *[
            (DAYS, s)
            for s in ("%d.%m.%y", "%m/%d/%y", "%y-%m-%d", "%d-%b-%y", "%d%b%Y", "%d %B %Y")
        ],
        *[(DAYS, s) for s in ("%b %d, %Y", "%A, %B %d, %Y", "%Y-%b-%d")],
        *[(MONTHS, s) for s in ("%Y-%m", "%Y%m", "%m/%Y", "%b %Y", "%b-%y")],
        *[(MONTHS, s) for s in ("%Y.%m", "%YM%m", "%Y年%m月", "1st %B, %Y")],
        *[(MOMENTS, s) for s in ("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y%m%d%H%M%S")],
        *[(MOMENTS, s) for s in ("%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S CET", "%Y%m%dT%H%M%S")],
    ],
)
def test_spellings_of_dates(read, dates, spelling):
    curve = read(spelled(dates, spelling))
    assert_array_equal(curve.x, np.array(dates, dtype="datetime64[s]"))
    assert_array_equal(curve.y, Y)


@pytest.mark.parametrize(
    ("separator", "header"), [(",", "day;time;level"), (" ", "day;time;level"), (" ", "when;level")]
)
def test_day_and_time_in_two_columns(read, separator, header):
    curve = read(spelled(MOMENTS, f"%Y-%m-%d{separator}%H:%M:%S"), separator, header)
    assert_array_equal(curve.x, np.array(MOMENTS, dtype="datetime64[s]"))
    assert curve.y_name == "level"


def test_durations_with_days(read):
    durations = [timedelta(hours=7 * i, seconds=i) for i in range(40)]
    assert_array_equal(read(durations).x, [duration.total_seconds() for duration in durations])


def test_weeks_are_their_mondays(read):
    mondays = [datetime(2020, 10, 5) + timedelta(weeks=i) for i in range(40)]  # 2020 has 53
    assert_array_equal(read(spelled(mondays, "%G-W%V")).x, np.array(mondays, "datetime64[s]"))


@pytest.mark.parametrize("step", [0.01, 0.1, 0.25, 1 / 12])
def test_decimal_years_stay_numbers(read, step):
    years = 1990 + step * np.arange(1, 41)
    assert_array_equal(read(years).x, years)


@pytest.mark.parametrize("spelling", ["{0}Q{1}", "Q{1} {0}", "{0}.{1}"])
def test_quarters(read, spelling):
    curve = read([spelling.format(1990 + i // 4, i % 4 + 1) for i in range(40)])
    assert_array_equal(curve.x, np.datetime64("1990-01") + 3 * np.arange(40).astype("m8[M]"))


def test_am_and_pm_between_spaces(read):
    curve = read(spelled(MOMENTS, "%m/%d/%Y %I:%M:%S %p"), " ", "")
    assert_array_equal(curve.x, np.array(MOMENTS, dtype="datetime64[s]"))


def test_offsets_become_utc(read):
    hours = [1] * 20 + [2] * 20
    stamps = [f"{m + timedelta(hours=h)}+0{h}:00" for m, h in zip(MOMENTS, hours, strict=True)]
    curve = read(stamps)
    assert_array_equal(curve.x, np.array(MOMENTS, dtype="datetime64[s]"))
    assert "UTC" in curve.description
    with pytest.raises(ValueError, match="needs an offset"):
        read([stamp.replace("+01:00", " CET").replace("+02:00", " CEST") for stamp in stamps])


def test_an_ambiguous_order_is_asked_for(read):
    stamps = spelled(MONTHS, "%d/%m/%Y")
    with pytest.raises(ValueError, match=r"line 3.*'01/02/1958'.*--dates dmy or --dates mdy"):
        read(stamps)
    assert_array_equal(read(stamps, dates="dmy").x, np.array(MONTHS, dtype="datetime64[s]"))
    assert read(stamps, dates="mdy").x[1] == np.datetime64("1958-01-02")


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y"])
def test_an_impossible_date_is_named(read, spelling):
    stamps = spelled(DAYS, spelling)
    stamps[9] = spelling.replace("%Y", "1999").replace("%m", "02").replace("%d", "30")
    with pytest.raises(ValueError, match=r"line 11.*not a date"):
        read(stamps)


def test_large_numbers_are_not_dates(read):
    for x in (20_000_101 + 50 * np.arange(40), 200_001 + np.arange(40)):
        assert_array_equal(read(x).x, x)


def test_times_alone_run_on_past_midnight(read):
    start = datetime(2024, 1, 1, 23, 50)
    curve = read(spelled([start + timedelta(seconds=30 * i) for i in range(40)], "%H:%M:%S"))
    assert_array_equal(curve.x, 85_800 + 30 * np.arange(40))
    assert curve.x_name == "when (s)"

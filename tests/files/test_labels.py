"""Numbers typed with a word beside them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import wavecred as wc

X = np.array([0, 1, 2, 4, 7, 14, 21, 28, 56, 84])
Y = np.random.default_rng(0).normal(5, 3, X.size).round(2)


def table(row, header="time,level", x=X):
    return header + "\n" + "".join(row.format(x=a, y=b) + "\n" for a, b in zip(x, Y, strict=True))


@pytest.mark.parametrize(
    ("row", "names"),
    [
        ("Day {x},{y}", ("time (Day)", "level")),
        ("day-{x},{y}", ("time (day)", "level")),
        ("D{x},{y}", ("time (D)", "level")),
        ("{x}min,{y}", ("time (min)", "level")),
        ("{x},{y} °C", ("time", "level (°C)")),
        ("{x},{y} mg/L", ("time", "level (mg/L)")),
        ("{x} s,{y} mV", ("time", "level (mV)")),
    ],
)
def test_a_label_that_every_number_carries_goes_to_the_name(read, row, names):
    curve = read(table(row))
    assert_array_equal(curve.x, X)
    assert_array_equal(curve.y, Y)
    assert (curve.x_name, curve.y_name) == names


def test_a_space_before_the_unit_is_no_separator(read):
    curve = read(table("{x} min\t{y}", "time\tlevel"))
    assert (curve.x_name, curve.y_name) == ("time (min)", "level")


@pytest.mark.parametrize("row", ["Day {x},{y}", "D{x},{y}"])
def test_days_before_the_start_are_negative(read, row):
    assert_array_equal(read(table(row, x=X - 3)).x, X - 3)


def test_plurals_and_a_bare_zero_are_one_unit(read):
    text = table("{x} days,{y}").replace("\n0 days", "\n0").replace("\n1 days", "\n1 day")
    assert_array_equal(read(text).x, X)


def test_names_in_no_order_are_not_x(read):
    assert_array_equal(read(table("S{x},{y}", x=np.roll(X, 3))).x, np.arange(1, 11))


def test_groups_keep_their_labels(save):
    text = table("5 mg,{x},{y}", "dose,time,level") + table("10 mg,{x},{y}", "")
    assert list(wc.read_many(save(text), by="dose")) == ["5 mg", "10 mg"]


def test_error_bars_must_be_in_the_unit_of_y(read):
    assert_array_equal(read(table("{x},{y} V,2 V", "t,y,sd"), y="y", error="sd").error, 2)
    with pytest.raises(ValueError, match="'2 mV' is not in the unit of y"):
        read(table("{x},{y} V,2 mV", "t,y,sd"), y="y", error="sd")


def test_a_visit_without_a_number_is_named(read):
    with pytest.raises(ValueError, match=r"line 2.*'Baseline' has no number"):
        read(table("Week {x},{y}").replace("Week 0", "Baseline"))


@pytest.mark.parametrize("count", [1, 3])
def test_words_in_the_first_rows_leave_the_header(read, count):
    rows = table("{x},{y}").split("\n")
    unseen = [f"{x},BLQ" for x in X[:count]]
    curve = read("\n".join([rows[0], *unseen, *rows[1 + count :]]), x="time", y="level")
    assert_array_equal(curve.y, [*[np.nan] * count, *Y[count:]])
    curve = read("\n".join([rows[0], *["control,9"] * count, *rows[1:]]), x="time", y="level")
    assert_array_equal(curve.y, Y)
    assert "with no x" in curve.description

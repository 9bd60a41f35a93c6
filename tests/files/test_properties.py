"""Whatever is written is read back, and whatever is damaged gives a curve or a ValueError."""

from contextlib import suppress
from itertools import groupby

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import wavecred as wc

seeded = settings(max_examples=30)  # the rest is in conftest.py
values = st.lists(st.integers(-90_000, 90_000).map(lambda n: n / 1e4), min_size=8, max_size=40)
separators = st.sampled_from([",", ";", "\t", " ", "|"])


def table(y, separator):
    return "".join(f"{i / 2}{separator}{value}\n" for i, value in enumerate(y))


@seeded
@given(
    curves=st.lists(values, min_size=1, max_size=4),
    separator=separators,
    between=st.sampled_from(["\n", "# next\n", "Run {n} of the day\n", "\nt{s}y\n", "t{s}y{n}\n"]),
    encoding=st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_blocks_come_back_one_by_one(save, curves, separator, between, encoding):
    parts = (between.format(n=n, s=separator) + table(y, separator) for n, y in enumerate(curves))
    found = wc.read_many(save("".join(parts).encode(encoding)))
    assert [curve.y.tolist() for curve in found.values()] == curves


@seeded
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(-50, 50)), min_size=4, max_size=40))
def test_groups_share_out_the_rows(save, rows):
    path = save("g,t,y\n" + "".join(f"{g},{i},{y}\n" for i, (g, y) in enumerate(rows)))
    for group, curve in wc.read_many(path, by="g").items():
        assert curve.y.tolist() == [y for g, y in rows if g == group]
        assert_array_equal(wc.read(path, where={"g": group}).x, curve.x)


def squeezed(number, positive, negative):
    digits = str(abs(number))
    return (negative if number < 0 else positive)[int(digits[0])] + digits[1:]


def difdup(y, width):
    """Write the DIFDUP form: a value, its differences with runs counted, and check values."""
    for start in range(0, len(y), width):
        line = f"{start}{squeezed(y[start], '@ABCDEFGHI', '@abcdefghi')}"
        for step, run in groupby(np.diff(y[start : start + width + 1]).tolist()):
            count = len(list(run))
            line += squeezed(step, "%JKLMNOPQR", "%jklmnopqr")
            line += squeezed(count, " STUVWXYZs", "") * (count > 1)
        yield line


@seeded
@given(
    y=st.lists(st.integers(-2, 2) | st.integers(-(10**9), 10**9), min_size=2, max_size=60),
    width=st.integers(1, 25),
)
def test_jcamp_differences_come_back(read, y, width):
    head = f"##TITLE=t\n##FIRSTX=0\n##LASTX={len(y) - 1}\n##NPOINTS={len(y)}\n##XYDATA=(X++(Y..Y))"
    assert read("\n".join([head, *difdup(y, width), "##END="])).y.tolist() == y


SAMPLES = [
    "t,y\n" + table(range(30), ",") + "\nt,z\n" + table(range(30), ","),
    "$DATA:\n0 39\n" + "5\n7\n" * 20 + "$ROI:\n" + table(range(9), " "),
    "N 60\n" + "1 5 2\n" * 20,
    "day;g;y\n" + "".join(f"2024-01-{d:02};a;{d},5\n" for d in range(1, 25)),
    "##TITLE=t\n##FIRSTX=1\n##LASTX=6\n##NPOINTS=6\n##XYDATA=(X++(Y..Y))\n1A0JJ\n3A2TJJ\n##END=",
]
damage = st.tuples(
    st.integers(0, 400), st.integers(0, 60), st.text('019-.,; \t\n"#=eEx:/?', max_size=6)
)


@settings(seeded, max_examples=120)
@given(st.sampled_from(SAMPLES), st.lists(damage, max_size=4))
def test_damage_gives_curves_or_a_value_error(save, text, edits):
    for start, length, new in edits:
        start %= len(text) + 1
        text = text[:start] + new + text[start + length :]
    with suppress(ValueError):
        for curve in wc.read_many(save(text)).values():
            assert curve.x.shape == curve.y.shape
            assert np.isfinite(curve.y).any()
            assert not np.isnan(curve.x).any()

"""``wavecred quantity``: intervals for areas, and for the heights and positions of peaks."""

import argparse
from typing import Any

lazy import numpy as np
lazy from matplotlib.axes import Axes

from wavecred.commands import options, shared_steps
lazy from wavecred.files.output import Columns, with_coarsest_unit
lazy from wavecred.plots.quantities import plot_quantities
lazy from wavecred.results.interval import Interval


def register(subparsers: options.Subparsers) -> None:
    parser = shared_steps.add_question(
        subparsers,
        "quantity",
        "give intervals for areas, and for peaks' heights and positions",
        "Give an interval for each quantity. By default: the area and the peak of the whole curve.",
    )
    group = parser.add_argument_group("quantities (each may be repeated)")
    for name, meaning in (
        ("area", "the area under the curve"),
        ("peak", "the height and position of the highest point"),
        ("dip", "the same for the lowest point"),
    ):
        group.add_argument(
            f"--{name}",
            nargs=2,
            action="append",
            default=[],
            metavar=("START", "END"),
            help=meaning,
        )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    outputs = shared_steps.checked_outputs(args, args.file)
    fit = shared_steps.read_and_fit(args)
    if not (args.area or args.peak or args.dip):
        args.area = args.peak = [(None, None)]
    areas = [fit.area(start, end, args.level) for start, end in args.area]
    peaks = [fit.peak(start, end, args.level) for start, end in args.peak]
    peaks += [fit.peak(start, end, args.level, dip=True) for start, end in args.dip]
    intervals = [*areas, *(part for peak in peaks for part in (peak.height, peak.position))]

    def draw(ax: Axes) -> None:
        plot_quantities(fit.band(args.level), areas, peaks, ax)

    outputs.write(lambda: _table(intervals), shared_steps.one_panel(draw, options.look(args)))
    shared_steps.report(args, outputs, "\n".join(map(repr, intervals)), fit)


def _table(intervals: list[Interval]) -> Columns:
    def cells(interval: Interval) -> list[Any]:
        values = np.array([interval.estimate, interval.lower, interval.upper])
        if values.dtype.kind == "m":
            values = values / np.timedelta64(1, "D")
        # Heights and dates share columns, so each row is given its own type.
        return list(values if values.dtype.kind == "f" else with_coarsest_unit(values).astype(str))

    rows = np.array([[interval.name, *cells(interval)] for interval in intervals], dtype=object)
    return dict(zip(("quantity", "estimate", "lower", "upper"), rows.T, strict=True))

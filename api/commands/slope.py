"""``wavecred slope``: the slope's band, the steepest point, and crossings."""

import argparse

lazy from matplotlib.figure import Figure

from wavecred.commands import options, shared_steps
lazy from wavecred.plots import style
lazy from wavecred.plots.quantities import plot_crossings


def register(subparsers: options.Subparsers) -> None:
    parser = shared_steps.add_question(
        subparsers,
        "slope",
        "give a band for the slope, the steepest point and crossings",
        "Give a simultaneous band for the slope, the stretches where it is above or below a value, "
        "and the steepest point. The table holds the band.",
    )
    shared_steps.add_width(parser, "take the band's slopes over this width", required=False)
    parser.add_argument(
        "--value", type=float, default=0.0, help="the slope to compare with (default: 0)"
    )
    parser.add_argument(
        "--relative", action="store_true", help="the growth rate, d ln y / dx; needs --log"
    )
    parser.add_argument(
        "--crossing",
        type=float,
        action="append",
        default=[],
        metavar="Y",
        help="print the first x at which the curve equals Y; may be repeated",
    )
    parser.add_argument("--last", action="store_true", help="the last crossing, not the first")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    if args.relative and not args.log:
        raise ValueError("--relative needs --log")
    outputs = shared_steps.checked_outputs(args, args.file)
    fit = shared_steps.read_and_fit(args)
    sides = fit.derivative(args.width, relative=args.relative).departures(args.value, args.level)
    steepest = fit.steepest(level=args.level, relative=args.relative)
    crossings = [fit.crossing(value, args.level, last=args.last) for value in args.crossing]

    def figure() -> Figure:
        look = options.look(args)
        made = style.new_figure((style.SIZE[0], 5.6))
        top, bottom = made.subplots(2, sharex=True)
        plot_crossings(fit.band(args.level), [(one.value, one) for one in crossings], top, **look)
        top.set_xlabel("")
        sides.plot(bottom, **look | {"logy": False})  # a slope may be negative
        return made

    outputs.write(lambda: shared_steps.departures_table(sides), figure)
    shared_steps.report(args, outputs, "\n".join(map(repr, [sides, steepest, *crossings])), fit)

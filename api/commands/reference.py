"""``wavecred reference``: where a curve leaves a threshold or a model curve."""

import argparse

import wavecred as wc
from wavecred.commands import options, shared_steps
lazy from wavecred.curve import Curve


def register(subparsers: options.Subparsers) -> None:
    parser = shared_steps.add_question(
        subparsers,
        "reference",
        "find where a curve leaves a threshold or a model curve",
        "List the stretches where the simultaneous band lies above or below a reference.",
    )
    group = parser.add_argument_group("the reference (one of these)")
    choice = group.add_mutually_exclusive_group(required=True)
    choice.add_argument("--value", type=float, help="a threshold")
    choice.add_argument("--column", metavar="COL", help="a model curve in another column of FILE")
    choice.add_argument("--curve", metavar="FILE", help="a model curve in a file of two columns")
    shared_steps.add_width(parser, "compare moving averages over this width", required=False)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    second_file = args.curve if args.column is None else args.file
    outputs = shared_steps.checked_outputs(args, args.file, second_file)
    fit = shared_steps.read_and_fit(args)
    departures = fit.departures(_reference(args), args.level, width=args.width)
    outputs.write(
        lambda: shared_steps.departures_table(departures),
        shared_steps.one_panel(departures.plot, options.look(args)),
    )
    shared_steps.report(args, outputs, departures, fit)


def _reference(args: argparse.Namespace) -> float | Curve:
    if args.column is not None:
        return wc.read(args.file, **options.other_column(args, args.column))
    if args.curve is not None:
        return wc.read(args.curve, decimal=args.decimal, dates=args.dates)
    return float(args.value)

"""``wavecred compare``: the three balls and the band of one curve, side by side."""

import argparse
from pathlib import Path

lazy from matplotlib.figure import Figure

import wavecred as wc
from wavecred.commands import options, shared_steps
lazy from wavecred.curve import Curve
lazy from wavecred.plots.sets import clouds_figure


def register(subparsers: options.Subparsers) -> None:
    parser = shared_steps.add_question(
        subparsers,
        "compare",
        "compare the l2 ball, the ellipsoid, the multiscale ball and the band",
        "Report each credible set's size and mass, their overlaps, and which hold a model curve.",
    )
    group = parser.add_argument_group("the sets")
    group.add_argument(
        "--candidate",
        metavar="FILE|COL",
        help="a model curve to ask each set about: a file of two columns, or a column of FILE",
    )
    group.add_argument(
        "--small", action="store_true", help="make the ellipsoid and multiscale ball small in l2"
    )
    group.add_argument(
        "--draws",
        type=int,
        help="independent posterior draws, at most a million (default: up to 2000)",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    in_file = args.candidate is not None and (
        args.candidate == "-" or Path(args.candidate).exists()
    )
    second_file = args.candidate if in_file else args.candidate and args.file
    outputs = shared_steps.checked_outputs(args, args.file, second_file)
    fit = shared_steps.read_and_fit(args)
    candidate = None if args.candidate is None else _candidate(args, in_file)
    comparison = wc.compare(
        fit, args.level, candidate=candidate, small=args.small, draws=args.draws
    )

    def figure() -> Figure:
        return clouds_figure(comparison.clouds(), options.look(args))

    outputs.write(comparison.table, figure)
    shared_steps.report(args, outputs, comparison, fit)


def _candidate(args: argparse.Namespace, in_file: bool) -> Curve:
    if in_file:
        return wc.read(args.candidate, decimal=args.decimal, dates=args.dates)
    try:
        return wc.read(args.file, **options.other_column(args, args.candidate))
    except ValueError as error:
        raise ValueError(f"--candidate {args.candidate} is no file, and {error}") from None

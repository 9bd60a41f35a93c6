"""``wavecred peaks``: the position, height, width and area of each peak."""

import argparse

from wavecred.commands import options, shared_steps


def register(subparsers: options.Subparsers) -> None:
    parser = shared_steps.add_question(
        subparsers,
        "peaks",
        "list each peak's position, height, width and area",
        "List each established peak or dip, with intervals for its position, its height above the "
        "local baseline, its full width at half height and its net area.",
    )
    group = parser.add_argument_group("the table")
    group.add_argument(
        "--kind", choices=("peak", "dip"), help="default: whichever stand out from the baseline"
    )
    group.add_argument(
        "--min-height", type=options.positive, default=0.0, metavar="H", help="drop smaller rows"
    )
    group.add_argument(
        "--sort", choices=("position", "height"), default="position", help="default: position"
    )
    group.add_argument(
        "--ratio",
        nargs=2,
        type=int,
        action="append",
        default=[],
        metavar="ROW",
        help="print the ratios of two rows' areas and heights; rows as listed, from 0",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    outputs = shared_steps.checked_outputs(args, args.file)
    fit = shared_steps.read_and_fit(args)
    dip = None if args.kind is None else args.kind == "dip"
    peaks = fit.peak_table(level=args.level, dip=dip).above(args.min_height)
    if args.sort == "height":
        peaks = peaks.by_height()
    ratios = [peaks.ratio(a, b, of) for a, b in args.ratio for of in ("area", "height")]
    outputs.write(peaks.table, shared_steps.one_panel(peaks.plot, options.look(args)))
    shared_steps.report(args, outputs, "\n".join(map(repr, [peaks, *ratios])), fit)

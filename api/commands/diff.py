"""``wavecred diff``: where two curves differ."""

import argparse
from typing import TYPE_CHECKING

import wavecred as wc
from wavecred.commands import options, shared_steps
from wavecred.commands.curves import read_named

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from wavecred.curve import Curve

_LONGEST_NAME = 40


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser(
        "diff",
        help="find where two curves differ",
        description="Give a simultaneous band for A - B, and the stretches where it excludes zero. "
        "Give two files, or one file with --y twice, --by or --block all.",
    )
    parser.add_argument("file", metavar="A", help="text, a workbook or JCAMP-DX; - for stdin")
    parser.add_argument("other", metavar="B", nargs="?", help="the curve to subtract")
    shared_steps.add_width(parser, "compare moving averages over this width", required=False)
    options.add_reading(parser, many=True)
    options.add_model(parser)
    options.add_results(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    outputs = shared_steps.checked_outputs(args, args.file, args.other)
    model = options.model(args)
    names, curves = zip(*_read(args), strict=True)
    fits = []
    for name, curve in zip(names, curves, strict=True):
        try:
            fits.append(wc.fit(curve, **model))
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    difference = wc.difference(*fits)
    departures = difference.departures(args.level, width=args.width)

    def figure() -> "Figure":
        from wavecred.plots.questions import difference_figure

        labels = [f"{ab}: {name[-_LONGEST_NAME:]}" for ab, name in zip("AB", names, strict=True)]
        return difference_figure([fit.band(args.level) for fit in fits], departures, labels)

    outputs.write(lambda: shared_steps.departures_table(departures), figure)
    shared_steps.report(args, outputs, departures, *fits)


def _read(args: argparse.Namespace) -> "list[tuple[str, Curve]]":
    from wavecred.files.reading import Unreadable

    columns = args.y or [None]
    if args.other is not None and len(columns) <= 2 and not args.by:
        pairs = (args.file, columns[0]), (args.other, columns[-1])
        return [(path, wc.read(path, **options.reading(args) | {"y": y})) for path, y in pairs]
    curves = []
    for name, curve in read_named(args.file, args).items() if args.other is None else ():
        if isinstance(curve, Unreadable):
            raise ValueError(curve.message)
        curves.append((name, curve))
    if len(curves) != 2:
        raise ValueError(
            "diff needs two curves: give two files, or one file with --y twice, --by or "
            "--block all"
            + f"; this gives {len(curves)}, so choose with --where"
            * (len(curves) > 2)
        )
    return curves

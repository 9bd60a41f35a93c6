"""``wavecred compare``: the three balls and the band of one curve, side by side."""

import argparse
from typing import TYPE_CHECKING

import wavecred as wc
from wavecred.commands import options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser(
        "compare",
        help="compare the l2 ball, the ellipsoid, the multiscale ball and the band",
        description="Report each credible set's size and mass, and the mass of their overlaps.",
    )
    parser.add_argument("file", metavar="FILE", help="text, a workbook or JCAMP-DX; - for stdin")
    parser.add_argument(
        "--draws", type=int, help="posterior draws (default: 2000; fewer beyond 10,000 points)"
    )
    options.add_reading(parser)
    options.add_model(parser)
    options.add_results(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wavecred.files.output import Outputs

    outputs = Outputs.checked(args.out, args.plot, [args.file])
    model = options.model(args)
    curve = wc.read(args.file, **options.reading(args))
    fit = wc.fit(curve, **model)
    comparison = wc.compare(fit, args.level, draws=args.draws)

    def figure() -> "Figure":
        from wavecred.plots.sets import comparison_figure

        return comparison_figure(comparison)

    outputs.write(comparison.table, figure)
    outputs.say(f"{curve.description}\n{fit}\n\n{comparison}")
    for path in filter(None, (outputs.table and args.out, args.plot)):
        outputs.say(f"Wrote {path}")

"""``wavecred average``: a band for the moving average, with no assumption on the curve."""

import argparse

from wavecred.commands import asking, options


def register(subparsers: options.Subparsers) -> None:
    parser = asking.add_question(
        subparsers,
        "average",
        "a band for the moving average, with no assumption on the curve",
        "Give a band that holds the true curve's moving average at every x, whatever the curve.",
    )
    asking.add_width(parser, "the width to average over", required=True)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wavecred.files.band_table import band_table

    outputs = asking.checked_outputs(args, args.file)
    fit = asking.read_and_fit(args)
    band = fit.averaged_band(args.width, args.level)
    outputs.write(lambda: band_table(band), asking.one_panel(band.plot))
    answer = f"{repr(band).strip('<>')}\n  It rests on the noise model alone, not on the prior."
    asking.report(args, outputs, answer, fit)

"""``wavecred average``: a band for the moving average, with no assumption on the curve."""

import argparse

from wavecred.commands import options, shared_steps
lazy from wavecred.files.band_table import band_table


def register(subparsers: options.Subparsers) -> None:
    parser = shared_steps.add_question(
        subparsers,
        "average",
        "a band for the moving average, with no assumption on the curve",
        "Give a band that holds the true curve's moving average at every x, whatever the curve.",
    )
    shared_steps.add_width(parser, "the width to average over", required=True)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    outputs = shared_steps.checked_outputs(args, args.file)
    fit = shared_steps.read_and_fit(args)
    band = fit.averaged_band(args.width, args.level)
    outputs.write(lambda: band_table(band), shared_steps.one_panel(band.plot, options.look(args)))
    answer = f"{repr(band).strip('<>')}\n  It rests on the noise model alone, not on the prior."
    shared_steps.report(args, outputs, answer, fit)

"""``wavecred features``: the rises, falls, peaks and dips that are real."""

import argparse

from wavecred.commands import asking, options


def register(subparsers: options.Subparsers) -> None:
    parser = asking.add_question(
        subparsers,
        "features",
        "list the rises, falls, peaks and dips that are real",
        "List the rises, falls, peaks and dips that the data establish, each with an interval.",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    outputs = asking.checked_outputs(args, args.file)
    fit = asking.read_and_fit(args)
    features = fit.features(args.level)
    outputs.write(features.table, asking.one_panel(features.plot))
    asking.report(args, outputs, features, fit)

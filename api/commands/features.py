"""``wavecred features``: the rises, falls, peaks and dips that are real."""

import argparse

from wavecred.commands import options, shared_steps


def register(subparsers: options.Subparsers) -> None:
    parser = shared_steps.add_question(
        subparsers,
        "features",
        "list the rises, falls, peaks and dips that are real",
        "List the rises, falls, peaks and dips that the data establish, each with an interval.",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    outputs = shared_steps.checked_outputs(args, args.file)
    fit = shared_steps.read_and_fit(args)
    features = fit.features(args.level)
    outputs.write(features.table, shared_steps.one_panel(features.plot, options.look(args)))
    shared_steps.report(args, outputs, features, fit)

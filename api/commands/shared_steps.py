"""What the subcommands that put a question to a fit share."""

import argparse
from collections.abc import Callable
from typing import Any

lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from wavecred.commands import model_options, options
from wavecred.commands.curves import read_or_refuse
from wavecred.commands.model import Model
lazy from wavecred.files.band_table import band_table
lazy from wavecred.files.output import Columns, Outputs
lazy from wavecred.fitted import Fit
lazy from wavecred.plots.look import Look
lazy from wavecred.plots.style import axes_with, new_figure
lazy from wavecred.questions.departures import Departures


def add_question(
    subparsers: options.Subparsers, name: str, summary: str, description: str
) -> argparse.ArgumentParser:
    """Add a subcommand that reads and fits one curve."""
    parser: argparse.ArgumentParser = subparsers.add_parser(
        name, help=summary, description=description
    )
    parser.add_argument("file", metavar="FILE", help="text, a workbook or JCAMP-DX; - for stdin")
    parser.add_argument(
        "others", nargs="*", default=[], metavar="FILE", help="further replicates, with --pool"
    )
    add_fitting(parser, by=False)
    add_part(parser)
    return parser


def add_fitting(parser: argparse.ArgumentParser, *, by: bool) -> None:
    """Add the options of every command that reads data and fits them."""
    options.add_reading(parser, many=True, by=by)
    model_options.add_replicates(parser)
    model_options.add_model(parser)
    options.add_results(parser)
    options.add_look(parser)


def add_part(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--part", choices=("trend", "cycle"), help="with --season: ask about this part alone"
    )


def add_width(parser: argparse.ArgumentParser, meaning: str, *, required: bool) -> None:
    """Add --width, which `Fit.averaged_band` takes as typed."""
    units = "in x's units; for dates, such as 30d (in y, mo, w, d, h, min, s, ms)"
    parser.add_argument("--width", required=required, help=f"{meaning}, {units}")


def checked_outputs(args: argparse.Namespace, *inputs: str | None) -> Outputs:
    """Check the options that need no data, before any work starts."""
    inputs += (*getattr(args, "others", ()), args.blank)
    if getattr(args, "part", None) and args.season is None:
        raise ValueError("--part needs --season")
    if inputs.count("-") > 1:
        raise ValueError("standard input can be read only once")
    return Outputs.checked(args.out, args.plot, filter(None, inputs))


def read_and_fit(args: argparse.Namespace) -> Fit:
    """Return the fit of the one curve, or group of replicates, that a question is about."""
    if args.others and not args.pool:
        raise ValueError("this command takes one file; if these are replicates, give --pool")
    model = Model.of(args)
    measured, *others = read_or_refuse([args.file, *args.others], args).values()
    if others:
        raise ValueError(
            f"this command takes one curve, not {len(others) + 1}: choose one --y and one --block, "
            "or give --pool if they are replicates"
        )
    return part_of(model.fit(measured), args)


def part_of(fit: Fit, args: argparse.Namespace) -> Fit:
    return {"trend": fit.trend, "cycle": fit.cycle}[args.part] if args.part else fit


def one_panel(draw: Callable[[Axes], Any], look: Look | None = None) -> Callable[[], Figure]:
    """Turn a result's ``plot`` into the figure that `Outputs.write` asks for."""

    def figure() -> Figure:
        made = new_figure()
        ax = axes_with(made.add_subplot(), look or {})
        draw(ax)
        axes_with(ax, look or {})  # what was asked for outranks what the plot chose
        return made

    return figure


def departures_table(departures: Departures) -> Columns:
    """Return the band's columns, the reference, and the side of it that the band is on."""
    return band_table(departures.band) | {
        "reference": departures.reference,
        "side": departures.side,
    }


def report(args: argparse.Namespace, outputs: Outputs, answer: object, *fits: Fit) -> None:
    """Print what was read and assumed, the answer, and the files that were written."""
    for fit in fits:
        outputs.say(f"{fit.curve.description}\n{fit}\n")
    outputs.say(answer)
    if args.season is not None and args.part is None:
        outputs.say("This is for the trend and the cycle together; --part asks about one alone.")
    for path in filter(None, (outputs.table and args.out, args.plot)):
        outputs.say(f"Wrote {path}")

"""What the subcommands that put a question to a fit share."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import wavecred as wc
from wavecred.commands import options

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from wavecred.files.output import Columns, Outputs
    from wavecred.fitted import Fit
    from wavecred.plots.look import Look
    from wavecred.questions.departures import Departures


def add_question(
    subparsers: options.Subparsers, name: str, summary: str, description: str
) -> argparse.ArgumentParser:
    """Add a subcommand that reads and fits one curve."""
    parser: argparse.ArgumentParser = subparsers.add_parser(
        name, help=summary, description=description
    )
    parser.add_argument("file", metavar="FILE", help="text, a workbook or JCAMP-DX; - for stdin")
    options.add_reading(parser)
    options.add_model(parser)
    options.add_results(parser)
    return parser


def add_width(parser: argparse.ArgumentParser, meaning: str, *, required: bool) -> None:
    """Add --width, which `Fit.averaged_band` takes as typed."""
    units = "in x's units; for dates, such as 30d (in y, mo, w, d, h, min, s, ms)"
    parser.add_argument("--width", required=required, help=f"{meaning}, {units}")


def checked_outputs(args: argparse.Namespace, *inputs: str | None) -> "Outputs":
    """Check the options that need no data, before any work starts."""
    from wavecred.files.output import Outputs

    if inputs.count("-") > 1:
        raise ValueError("standard input can be read only once")
    return Outputs.checked(args.out, args.plot, filter(None, inputs))


def read_and_fit(args: argparse.Namespace) -> "Fit":
    model = options.model(args)
    return wc.fit(wc.read(args.file, **options.reading(args)), **model)


def one_panel(draw: Callable[["Axes"], Any], look: "Look | None" = None) -> Callable[[], "Figure"]:
    """Turn a result's ``plot`` into the figure that `Outputs.write` asks for."""

    def figure() -> "Figure":
        from wavecred.plots.style import axes_with, new_figure

        made = new_figure()
        ax = axes_with(made.add_subplot(), look or {})
        draw(ax)
        axes_with(ax, look or {})  # what was asked for outranks what the plot chose
        return made

    return figure


def departures_table(departures: "Departures") -> "Columns":
    """Return the band's columns, the reference, and the side of it that the band is on."""
    from wavecred.files.band_table import band_table

    return band_table(departures.band) | {
        "reference": departures.reference,
        "side": departures.side,
    }


def report(args: argparse.Namespace, outputs: "Outputs", answer: object, *fits: "Fit") -> None:
    """Print what was read and assumed, the answer, and the files that were written."""
    for fit in fits:
        outputs.say(f"{fit.curve.description}\n{fit}\n")
    outputs.say(answer)
    for path in filter(None, (outputs.table and args.out, args.plot)):
        outputs.say(f"Wrote {path}")

"""Options that several subcommands share: each ``add_*`` has a function that reads them back."""

import argparse
from typing import Any

lazy from wavecred.plots.look import Look

type Subparsers = argparse._SubParsersAction[Any]

FILE_LAYOUT = ("x", "skip", "transpose", "sheet", "decimal", "dates")  # a blank's is the same


def add_reading(parser: argparse.ArgumentParser, *, many: bool = False, by: bool = False) -> None:
    """Add the options of `wavecred.read`. With `many`, --y gathers a list."""
    parser.set_defaults(by=None)
    group = parser.add_argument_group("reading (COL is a name, or a number from 1)")
    group.add_argument("--x", metavar="COL", help="positions or dates; 'row' counts the rows")
    group.add_argument(
        "--y",
        metavar="COL",
        action="append" if many else "store",
        help="values; repeat it for several curves, or give 'all'" if many else "values",
    )
    group.add_argument("--error", metavar="COL", help="one standard deviation per row")
    if by:
        group.add_argument(
            "--by", metavar="COL", action="append", help="one curve for each value; may be repeated"
        )
    group.add_argument(
        "--block",
        metavar="N",
        type=_block,
        help="which of a file's tables or sweeps; " + "'all' for each; " * many + "'merge' for "
        "all of a table's rows as one curve",
    )
    group.add_argument(
        "--where",
        metavar="COL=VALUE",
        action="append",
        help="keep the rows with this value; also !=, <, <=, > and >=; may be repeated",
    )
    group.add_argument(
        "--range", nargs=2, metavar=("A", "B"), help="keep the rows with x from A to B"
    )
    group.add_argument(
        "--skip", metavar="LINES", type=int, help="pass over this many lines at the top"
    )
    group.add_argument(
        "--transpose", action="store_true", help="read each row as a column: a spectrum or a well"
    )
    group.add_argument("--sheet", help="the sheet of a workbook that holds several tables")
    group.add_argument(
        "--decimal", choices=(".", ","), metavar="MARK", help="'.' or ',', if 1,234 is ambiguous"
    )
    group.add_argument(
        "--dates", choices=("dmy", "mdy", "ymd"), help="the order, if 01/02/2024 is ambiguous"
    )


def reading(args: argparse.Namespace) -> dict[str, Any]:
    """Return the keywords for `wavecred.read`."""
    names = (*FILE_LAYOUT, "y", "error", "block", "where", "range")
    return {name: getattr(args, name) for name in names}


def other_column(args: argparse.Namespace, column: str) -> dict[str, Any]:
    """Return the keywords that read one more column of the same rows, with no error bars."""
    return reading(args) | {"y": column, "error": None}


def _block(text: str) -> int | str:
    if text.lower() in ("all", "merge"):
        return text.lower()
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"must be a number from 1, 'all' or 'merge', not {text}")
    return int(text)


def add_results(parser: argparse.ArgumentParser) -> None:
    """Add --level, and --out and --plot for `wavecred.files.output.Outputs.checked`."""
    group = parser.add_argument_group("results")
    group.add_argument("--level", type=probability, default=0.95, help="default: 0.95")
    group.add_argument("--out", metavar="FILE", help="write the table (.csv, .tsv; - for stdout)")
    group.add_argument("--plot", metavar="FILE", help="write the figure (.png, .svg, .pdf)")


def add_look(parser: argparse.ArgumentParser) -> None:
    """Add the options of a plot along x."""
    group = parser.add_argument_group("the plot's axes")
    group.add_argument("--logx", action="store_true", help="a logarithmic x axis")
    group.add_argument("--logy", action="store_true", help="a logarithmic y axis")
    group.add_argument(
        "--reverse-x",
        action=argparse.BooleanOptionalAction,
        help="let x fall from left to right (default: for ppm and wavenumbers)",
    )


def look(args: argparse.Namespace) -> Look:
    """Return the keywords for a result's ``plot``."""
    return {"logx": args.logx, "logy": args.logy, "reverse_x": args.reverse_x}


def add_jobs(parser: argparse.ArgumentParser) -> None:
    """Add --jobs."""
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="worker processes (default: 1; -1 for every core)"
    )


def probability(text: str) -> float:
    """Parse a number strictly between 0 and 1."""
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a probability such as 0.95, not {text}")
    return float(text)


def positive(text: str) -> float:
    """Parse a finite number above zero."""
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"must be positive and finite, not {text}")
    return float(text)

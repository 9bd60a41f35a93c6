"""The command line.

Each subcommand is a module whose ``register(subparsers)`` adds a parser and sets its ``run``.
They import numpy and the rest inside ``run``, which keeps ``--help`` quick.
"""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

_SUBCOMMANDS = [
    "fit",
    "average",
    "features",
    "diff",
    "reference",
    "quantity",
    "compare",
    "coverage",
]


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Values such as -1e3 and -5:5:0.1 are not options.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see '{self.prog} --help')")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print("wavecred", version("wavecred"))
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status: 2, with one line on stderr, for bad input."""
    parser = _Parser(prog="wavecred", description="Simultaneous credible bands for noisy curves.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _SUBCOMMANDS:
        import_module(f"{__name__}.{name}").register(subparsers)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # σ on a terminal that lacks it
    try:
        args = parser.parse_args(argv)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
            status = args.run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader left early, as `head` does. Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError, MemoryError) as error:
        complain(f"error: {str(error) or 'out of memory'}")
        return 2
    except KeyboardInterrupt:
        return 130
    return status


def complain(message: str) -> None:
    """Print a message as one line on standard error."""
    print("wavecred:", *message.split(), file=sys.stderr)

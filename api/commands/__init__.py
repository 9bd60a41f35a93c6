"""The command line.

Each subcommand is a module whose ``register(subparsers)`` adds a parser and sets its ``run``.
They import numpy and the rest inside ``run``, which keeps ``--help`` quick.
"""

import argparse
import atexit
import gc
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from threading import current_thread, main_thread
from typing import Any, NoReturn
lazy from importlib.metadata import version

_SUBCOMMANDS = [
    "fit",
    "average",
    "features",
    "peaks",
    "slope",
    "diff",
    "reference",
    "quantity",
    "compare",
    "coverage",
]


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Values such as -1e3, -inf and -5:5:0.1 are not options.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf$)")

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see '{self.prog} --help')")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print("wavecred", version("wavecred"))
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status: 2, with one line on stderr, for bad input."""
    if argv is None:  # the process is ours, and collecting garbage on its way out takes 0.1 s
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # σ on a terminal that lacks it
    try:
        with _tidy_when_terminated(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
            args = _parser().parse_args(argv)
            status = args.run(args) or 0
            if sys.stdout:
                sys.stdout.flush()
    except BrokenPipeError:  # the reader left early, as `head` does
        _abandon_stdout()
        return 1
    except (ValueError, OSError, MemoryError) as error:
        complain(f"error: {str(error) or 'out of memory'}")
        _abandon_stdout()
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status


def _parser() -> _Parser:
    parser = _Parser(prog="wavecred", description="Simultaneous credible bands for noisy curves.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _SUBCOMMANDS:
        import_module(f"{__name__}.{name}").register(subparsers)
    return parser


@contextmanager
def _tidy_when_terminated() -> Iterator[None]:
    """Make SIGTERM and a hang-up unwind the stack, which removes drafts and stops workers."""
    with ExitStack() as restore:
        for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            if current_thread() is main_thread() and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                restore.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _abandon_stdout() -> None:
    """Drop what cannot be written, or Python would try again on its way out and complain."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: str) -> None:
    """Print a message as one line on standard error."""
    if sys.stderr:  # if it is closed, print would write into the table on standard output
        print("wavecred:", *message.split(), file=sys.stderr)

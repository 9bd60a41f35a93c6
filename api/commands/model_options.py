"""The options that say how to fit, and which of them clash."""

import argparse
import math
from contextlib import suppress
from itertools import product
from typing import Any

import wavecred as wc
from wavecred.commands.options import positive

_DEFAULTS = {"noise": "auto", "prior": "adaptive"}
# An option, those that it rules out, and why.
_CLASHES = (
    ("sigma", "error", "each gives the noise's size"),
    ("period", "season", "--period is for a curve that repeats, --season if it has a trend too"),
    ("blank", "sigma error noise", "the blank gives the noise"),
    ("blank", "log period season", "the blank's noise is that of the values as they stand"),
    ("replicate pool", "sigma error noise blank", "the replicates give the noise"),
    ("replicate pool", "period season prior wavelet", "the mean of replicates has no such option"),
)


def add_replicates(parser: argparse.ArgumentParser) -> None:
    """Add the options that give the noise from other measurements."""
    group = parser.add_argument_group("replicates and blanks")
    group.add_argument(
        "--replicate",
        metavar="COL",
        action="append",
        help="each value is a replicate, such as a subject or a scan: fit their mean",
    )
    group.add_argument(
        "--pool",
        action="store_true",
        help="the files, or one file's columns, are replicates: fit their mean",
    )
    group.add_argument(
        "--blank", metavar="FILE", help="a record of the noise alone, sampled at the same rate"
    )


def has_replicates(args: argparse.Namespace) -> bool:
    return _is_given(args, "replicate") or _is_given(args, "pool")


def add_model(parser: argparse.ArgumentParser, *, sigma: bool = True) -> None:
    """Add the options of `wavecred.fit`. A command with its own --sigma passes False."""
    group = parser.add_argument_group("model")
    group.add_argument(
        "--log", action="store_true", help="fit the logs; results stay in the data's units"
    )
    group.add_argument(
        "--bounds",
        nargs=2,
        type=_bound,
        metavar=("LOW", "HIGH"),
        help="where the curve is known to lie; 'none' leaves a side open",
    )
    group.add_argument(
        "--period", metavar="LENGTH", help="fold x by this period; for dates, such as 24h"
    )
    group.add_argument(
        "--season",
        metavar="LENGTH",
        help="fit a trend plus a cycle of this length in x; for dates, such as 1y",
    )
    if sigma:
        group.add_argument(
            "--sigma", type=positive, help="the noise's standard deviation (default: estimated)"
        )
    group.add_argument(
        "--noise",
        default="auto",
        metavar="MODEL",
        help="auto (default), white, correlated, varying, counts, ar1:PHI or ma:WIDTH",
    )
    group.add_argument(
        "--outliers",
        choices=("span", "drop", "keep"),
        help="lone far-out points: span both readings (default), drop them (default for "
        "replicates), or keep them as data",
    )
    group.add_argument("--wavelet", metavar="NAME", help="haar, dbN, symN or coifN")
    group.add_argument(
        "--prior",
        choices=("adaptive", "gaussian", "spike-slab"),
        default="adaptive",
        help="default: adaptive",
    )
    group.add_argument(
        "--gamma", type=positive, help="the Gaussian prior's smoothness (default: estimated)"
    )


def model(args: argparse.Namespace) -> dict[str, Any]:
    """Return the keywords for `wavecred.fit`."""
    for ones, others, reason in _CLASHES:
        for one, other in product(ones.split(), others.split()):
            if _is_given(args, one) and _is_given(args, other):
                raise ValueError(f"give --{one} or --{other}, not both: {reason}")
    if args.gamma is not None and args.prior != "gaussian":
        raise ValueError("--gamma needs --prior gaussian")
    if args.outliers == "span" and has_replicates(args):
        raise ValueError("for replicates, --outliers must be drop or keep")
    if args.bounds and None not in args.bounds and not args.bounds[0] < args.bounds[1]:
        raise ValueError("--bounds takes the lower bound first, and then a higher one")
    names = ("sigma", "log", "period", "season", "noise", "wavelet")
    keywords = {name: getattr(args, name) for name in names}
    keywords |= {"bounds": args.bounds and tuple(args.bounds), "outliers": args.outliers or "span"}
    if args.prior == "gaussian":
        keywords["prior"] = wc.Gaussian() if args.gamma is None else wc.Gaussian(gamma=args.gamma)
    elif args.prior == "spike-slab":
        keywords["prior"] = wc.SpikeSlab()
    return keywords


def _is_given(args: argparse.Namespace, name: str) -> bool:
    return getattr(args, name, None) not in (None, False, _DEFAULTS.get(name))


def _bound(text: str) -> float | None:
    if text.lower() in ("none", "-", ""):
        return None
    with suppress(ValueError):
        if not math.isnan(float(text)):
            return float(text)
    raise argparse.ArgumentTypeError(f"must be two numbers, or 'none' for an open side, not {text}")

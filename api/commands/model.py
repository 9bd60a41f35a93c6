"""The step that every command shares: from its options, and what it has read, to a fit."""

import argparse
from dataclasses import dataclass, replace
from typing import Any

import wavecred as wc
from wavecred.commands import model_options
from wavecred.commands.curves import Measured, Replicates
from wavecred.commands.options import FILE_LAYOUT
lazy from wavecred.curve import Curve
lazy from wavecred.fitted import Fit
lazy from wavecred.view import view_of


@dataclass(frozen=True)
class Model:
    """The keywords of `wavecred.fit`, or for replicates those of `wavecred.fit_replicates`."""

    keywords: dict[str, Any]

    @classmethod
    def of(cls, args: argparse.Namespace) -> Model:
        """Refuse options that clash, and read the blank."""
        keywords = model_options.model(args)
        if model_options.has_replicates(args):
            outliers = args.outliers or "drop"
            return cls({"log": args.log, "bounds": keywords["bounds"], "outliers": outliers})
        return cls(keywords | {"blank": None if args.blank is None else _read_blank(args)})

    def fit(self, measured: Measured) -> Fit:
        """Return the fit, whose curve's description says all that was read."""
        if isinstance(measured, Replicates):
            view = view_of(wc.fit_replicates(measured.curves, **self.keywords))
            curve = replace(view.curve, description=measured.description)
            return wc.Fit(replace(view, curve=curve))
        if blank := self.keywords["blank"]:
            description = f"{measured.description}\nThe blank: {blank.description}"
            measured = replace(measured, description=description)
        return wc.fit(measured, **self.keywords)


def _read_blank(args: argparse.Namespace) -> Curve:
    """Read a file laid out as the data are, or else one whose columns need no choice."""
    if args.y and len(args.y) == 1 and args.blank != "-":
        alike = {name: getattr(args, name) for name in FILE_LAYOUT}
        try:
            return wc.read(args.blank, y=args.y[0], **alike)
        except ValueError:
            pass
    try:
        return wc.read(args.blank, decimal=args.decimal, dates=args.dates)
    except ValueError as error:
        rule = "--blank takes a file of one or two columns, or with those of --x and --y"
        raise ValueError(f"{rule}: {error}") from None

"""``wavecred fit``: a band for each curve in one or more files."""

import argparse
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

import wavecred as wc
from wavecred.commands import complain, options
from wavecred.commands.curves import read_named

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from wavecred.curve import Curve
    from wavecred.results.band import Band

_MOST_PANELS = 36
_MOST_SUMMARIES = 36


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser(
        "fit",
        help="estimate a curve, with a simultaneous credible band",
        description="Estimate each curve, with a band that holds the whole of it at once.",
        epilog="Exit status: 0; 1 if only some of the curves could be fitted; 2 for bad input.",
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="text, a workbook or JCAMP-DX; - for stdin"
    )
    options.add_reading(parser, many=True)
    options.add_model(parser)
    options.add_results(parser)
    options.add_look(parser)
    parser.add_argument(
        "--grid",
        help="report on other points: a count, START:STOP:STEP, or 1960-01:2000-01:6mo for dates "
        "(steps in y, mo, w, d, h, min, s, ms)",
    )
    options.add_jobs(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from wavecred.commands.grids import parse_grid
    from wavecred.files.band_table import band_table, stacked
    from wavecred.files.output import Outputs
    from wavecred.parallel import run_all

    outputs = Outputs.checked(args.out, args.plot, args.files)
    grid = None if args.grid is None else parse_grid(args.grid)
    work = partial(_fit, model=options.model(args), grid=grid, level=args.level)
    curves, failures = _read(args)
    many = len(curves) + len(failures) > 1
    if args.plot and len(curves) > _MOST_PANELS:
        raise ValueError(f"a plot holds at most {_MOST_PANELS} curves, not {len(curves)}")

    bands, summaries = {}, []
    results = run_all(work, list(curves.values()), args.jobs, "curves")
    for (name, curve), (band, summary) in zip(curves.items(), results, strict=True):
        if band is None:
            failures.append(f"{name}: {summary}")
        else:
            bands[name] = band
            summaries.append(f"{curve.description}\n{summary}")
    if not bands:
        raise ValueError("no curve could be fitted; the first: " * many + failures[0])

    def table() -> dict[str, Any]:
        tables = {name: band_table(band, with_data=grid is None) for name, band in bands.items()}
        return stacked(tables) if many else tables.popitem()[1]

    outputs.write(table, lambda: _figure(bands, args))
    outputs.say("\n\n".join(summaries[: 1 if len(summaries) > _MOST_SUMMARIES else None]))
    if many:
        outputs.say(f"\nFitted {len(bands)} of {len(bands) + len(failures)} curves.")
    for path in filter(None, (outputs.table and args.out, args.plot)):
        outputs.say(f"Wrote {path}")
    for failure in failures:
        complain(f"not fitted: {failure}")
    return int(bool(failures))


def _read(args: argparse.Namespace) -> "tuple[dict[str, Curve], list[str]]":
    """Return the curves by distinct names, and a message for each that cannot be read."""
    from wavecred.files.reading import Unreadable

    curves, failures = {}, []
    seen: Counter[str] = Counter()
    for path in args.files:
        try:
            found = read_named(path, args)
        except ValueError as error:
            failures.append(str(error))
            continue
        for label, curve in found.items():
            if isinstance(curve, Unreadable):
                failures.append(curve.message)
                continue
            name = path
            if len(found) > 1:
                name = f"{path}: {label}" if len(args.files) > 1 else label
            seen[name] += 1
            curves[name if seen[name] == 1 else f"{name} #{seen[name]}"] = curve
    return curves, failures


def _fit(
    curve: "Curve", model: dict[str, Any], grid: Any, level: float
) -> "tuple[Band | None, str]":
    """Return the band and the summary, or no band and the reason. A worker sends back no more."""
    try:
        fit = wc.fit(curve, **model)
        return (fit if grid is None else fit.at(grid)).band(level), str(fit)
    except (ValueError, ArithmeticError) as error:
        return None, str(error)


def _figure(bands: "dict[str, Band]", args: argparse.Namespace) -> "Figure":
    from wavecred.plots.band import plot_panels

    return plot_panels(bands, **options.look(args))

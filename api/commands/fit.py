"""``wavecred fit``: a band for each curve in one or more files."""

from __future__ import annotations  # or the class would load what its fields name

import argparse
from functools import partial
from typing import Any, NamedTuple

lazy from matplotlib.figure import Figure

from wavecred.commands import complain, options, shared_steps
from wavecred.commands.curves import Measured, read_all, spelled
from wavecred.commands.model import Model
lazy from wavecred.commands.grids import parse_grid
lazy from wavecred.commands.seasons import Seasons
lazy from wavecred.files.band_table import Table, band_table, stacked
lazy from wavecred.parallel import run_all
lazy from wavecred.plots.band import plot_panels, plot_seasons
lazy from wavecred.results.band import Band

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
    shared_steps.add_fitting(parser, by=True)
    parser.add_argument(
        "--grid",
        help="report on other points: a count, START:STOP:STEP, or 1960-01:2000-01:6mo for dates "
        "(steps in y, mo, w, d, h, min, s, ms)",
    )
    options.add_jobs(parser)
    parser.set_defaults(run=run)


class _Fitted(NamedTuple):
    """All that a worker sends back."""

    band: Band
    seasons: Seasons | None
    summary: str

    def table(self, with_data: bool) -> Table:
        parts = self.seasons.table() if self.seasons else {}
        return band_table(self.band, with_data=with_data) | parts


def run(args: argparse.Namespace) -> int:
    outputs = shared_steps.checked_outputs(args, *args.files)
    grid = None if args.grid is None else parse_grid(args.grid)
    work = partial(_fit, model=Model.of(args), grid=grid, level=args.level)
    curves, failures = read_all(args.files, args)
    many = len(curves) + len(failures) > 1
    most = _MOST_PANELS if args.season is None else _MOST_PANELS // 3
    if args.plot and len(curves) > most:
        raise ValueError(f"a plot holds at most {most} curves, not {len(curves)}")

    fitted = {}
    results = run_all(work, list(curves.values()), args.jobs, "curves")
    for name, result in zip(curves, results, strict=True):
        if isinstance(result, str):
            failures.append(f"{name}: {result}")
        else:
            fitted[name] = result
    if not fitted:
        raise ValueError("no curve could be fitted; the first: " * many + failures[0])

    def table() -> Table:
        tables = {name: one.table(with_data=grid is None) for name, one in fitted.items()}
        return stacked(tables) if many else tables.popitem()[1]

    outputs.write(table, lambda: _figure(fitted, args))
    summaries = [one.summary for one in fitted.values()]
    outputs.say("\n\n".join(summaries[: 1 if len(summaries) > _MOST_SUMMARIES else None]))
    if many:
        outputs.say(f"\nFitted {len(fitted)} of {len(fitted) + len(failures)} curves.")
    for path in filter(None, (outputs.table and args.out, args.plot)):
        outputs.say(f"Wrote {path}")
    for failure in failures:
        complain(f"not fitted: {failure}")
    return int(bool(failures))


def _fit(measured: Measured, model: Model, grid: Any, level: float) -> _Fitted | str:
    """Return the result, or the reason why there is none."""
    try:
        fit = model.fit(measured)
        shown = fit if grid is None else fit.at(grid)
        seasons = Seasons.of(shown, level) if hasattr(shown, "trend") else None
        return _Fitted(shown.band(level), seasons, f"{fit.curve.description}\n{fit}")
    except (ValueError, ArithmeticError) as error:
        return str(error)


def _figure(fitted: dict[str, _Fitted], args: argparse.Namespace) -> Figure:
    fitted = {spelled(name, args): one for name, one in fitted.items()}
    if args.season is None:
        return plot_panels({name: one.band for name, one in fitted.items()}, **options.look(args))
    parts = {n: (f.band, f.seasons.trend, f.seasons.cycle) for n, f in fitted.items() if f.seasons}
    return plot_seasons(parts, **options.look(args))

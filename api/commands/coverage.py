"""``wavecred coverage``: how often the band holds a known curve."""

import argparse
from typing import Any
lazy from pathlib import Path

lazy import numpy as np
lazy from matplotlib.figure import Figure

import wavecred as wc
from wavecred.commands import model_options, options
lazy from wavecred.bayes.population.shapes import SHAPES, SUITE
lazy from wavecred.files.output import Outputs
lazy from wavecred.plots import style
lazy from wavecred.progress import progress
lazy from wavecred.studies.results import Coverage, columns

_REGIONS = "band pointwise l2 ellipsoid multiscale small-ellipsoid small-multiscale ray honest"


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser(
        "coverage",
        help="measure how often the band holds a known curve",
        description="Add noise to a known curve, fit it, and count how often the band holds it.",
    )
    parser.add_argument(
        "truths",
        nargs="*",
        metavar="TRUTH",
        help="a file, a shape (smooth, rough, peaks, heavisine, doppler, blocks, bumps), "
        "or suite: every shape at sd 3 and 7 (default)",
    )
    study = parser.add_argument_group("study")
    study.add_argument("--repeats", type=int, default=400, help="data sets (default: 400)")
    study.add_argument("--points", type=int, default=1024, help="of a shape (default: 1024)")
    study.add_argument(
        "--sd", type=options.positive, help="a shape's standard deviation, in sigmas (default: 3)"
    )
    study.add_argument(
        "--sigma", type=options.positive, help="of the added noise (default for a shape: 1)"
    )
    study.add_argument("--sigma-known", action="store_true", help="tell the fit what sigma is")
    study.add_argument("--seed", type=int, default=0, help="default: 0")
    study.add_argument(
        "--region",
        action="append",
        metavar="SET",
        help=f"{_REGIONS.replace(' ', ', ')} or all (default: band); repeat it, or join names with "
        "commas, to judge several on the same data",
    )
    options.add_reading(parser)
    model_options.add_model(parser, sigma=False)
    options.add_results(parser)
    options.add_jobs(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    outputs = Outputs.checked(args.out, args.plot, args.truths)
    if args.period is not None:
        raise ValueError("coverage compares fits with the truth along x, so it takes no --period")
    if args.seed < 0:
        raise ValueError("--seed must be zero or more")
    shared: dict[str, Any] = model_options.model(args) | {
        "repeats": args.repeats,
        "rng": args.seed,
        "level": args.level,
        "region": _regions(args.region or ["band"]),
        "sigma_known": args.sigma_known,
        "n_jobs": args.jobs,
    }
    cases = [case for truth in args.truths or ["suite"] for case in _cases(truth, args)]
    rows: list[tuple[str, Coverage]] = []
    with progress(len(cases), "curves") as bar:
        for name, keywords in cases:
            rows += [(name, result) for result in wc.coverage(**shared | keywords).values()]
            bar.update()
    by_region = [[row for row in rows if row[1].region == region] for region in shared["region"]]
    table = {"truth": [name for name, _ in rows]} | columns([result for _, result in rows])
    outputs.say("\n\n".join(map(_report, by_region)))
    outputs.write(lambda: table, lambda: _figure(by_region))


def _regions(given: list[str]) -> list[str]:
    names = [name.strip().lower() for text in given for name in text.split(",")]
    return list(dict.fromkeys(_REGIONS.split() if "all" in names else names))


def _cases(truth: str, args: argparse.Namespace) -> list[tuple[str, dict[str, Any]]]:
    """Return a name and the keywords for `wavecred.coverage`, for each curve that `truth` means."""
    if truth == "suite" or truth in SHAPES:
        sigma = args.sigma or 1.0
        shapes = [(truth, args.sd or 3.0)]
        if truth == "suite":
            shapes = [(name, args.sd) for name in SHAPES] if args.sd else list(SUITE)
        return [
            (f"{f}, sd {sd:g}", {"f": f, "sd": sd * sigma, "sigma": sigma, "points": args.points})
            for f, sd in shapes
        ]
    if truth != "-" and not Path(truth).exists():
        if truth in _REGIONS.split():
            raise ValueError(
                f"{truth} is a region: join several with commas, as --region band,{truth}"
            )
        raise ValueError(f"{truth} is neither a file nor one of suite, {', '.join(SHAPES)}")
    curve = wc.read(truth, **options.reading(args))
    known = ~np.isnan(curve.y)
    noise = args.sigma or (None if curve.error is None else curve.error[known])
    if noise is None:
        raise ValueError(f"give --sigma or --error: how much noise should be added to {truth}?")
    return [(truth, {"f": curve.y[known], "x": curve.x[known], "sigma": noise})]


def _report(rows: list[tuple[str, Coverage]]) -> str:
    names, results = zip(*rows, strict=True)
    first = results[0]
    is_band = np.isfinite(first.width)
    sizes = [result.width if is_band else result.radius for result in results]
    pad = max(map(len, [*names, "truth"]))
    lines = [
        f"Region: {first.region} at level {first.level:g}; {first.repeats} data sets per curve",
        f"{'truth':<{pad}}  coverage ± s.e.  {'width/σ' if is_band else 'radius':>7}  RMSE/σ"
        "  l2 diam.  sup diam.",
    ]
    for name, size, r in zip(names, sizes, results, strict=True):
        lines.append(
            f"{name:<{pad}}  {r.coverage:7.3f} ± {r.error:.3f}  {size:#7.3g}  {r.rmse:6.3f}"
            f"  {r.l2_diameter:8.3g}  {r.sup_diameter:9.3g}"
        )
    if len(results) > 1:
        shares = [result.coverage for result in results]
        size, rmse = np.exp(np.log([sizes, [result.rmse for result in results]]).mean(axis=1))
        lines.append(
            f"Coverage: mean {np.mean(shares):.3f}, worst {min(shares):.3f}. "
            f"Geometric means: {'width' if is_band else 'radius'} {size:#.3g}, RMSE {rmse:.3f}."
        )
    return "\n".join(lines)


def _figure(by_region: list[list[tuple[str, Coverage]]]) -> Figure:
    names, count = [name for name, _ in by_region[0]], len(by_region)
    figure = style.new_figure((style.SIZE[0], 1.5 + (0.15 + 0.1 * count) * len(names)))
    ax = figure.add_subplot()
    for place, rows in enumerate(by_region):
        results = [result for _, result in rows]
        errors = [[min(2 * r.error, abs(end - r.coverage)) for r in results] for end in (0, 1)]
        ax.errorbar(
            [result.coverage for result in results],
            np.arange(len(names)) + 0.8 * ((place + 0.5) / count - 0.5),
            xerr=errors,
            fmt="os"[place // len(style.CYCLE)],
            color=style.CYCLE[place % len(style.CYCLE)],
            label=results[0].region,
        )
    ax.axvline(results[0].level, color=style.GREY, linestyle="--", label="nominal")
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set_ylim(len(names) - 0.5, -0.5)
    style.label_axes(ax, "coverage ± 2 s.e.", "")
    style.legend_above(ax, columns=5)
    return figure

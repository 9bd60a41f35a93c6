"""``wavecred diff``: where two curves, or the means of two groups, differ."""

import argparse

import wavecred as wc
from wavecred.commands import model_options, options, shared_steps
from wavecred.commands.curves import Measured, Replicates, read_or_refuse, spelled
from wavecred.commands.model import Model

_LONGEST_NAME = 40
_MOST_LISTED = 3

Named = tuple[str, Measured]


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser(
        "diff",
        help="find where two curves or groups differ",
        description="Give a simultaneous band for A - B, and the stretches where it excludes zero. "
        "Give two files, or one file with --y twice, --by or --block all. With --replicate or "
        "--pool, A and B are the means of two groups.",
    )
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="A and then B, or a file with both: text, a workbook or JCAMP-DX; - for stdin",
    )
    parser.add_argument(
        "--versus", nargs="+", default=[], metavar="FILE", help="with --pool: the files of group B"
    )
    parser.add_argument(
        "--paired",
        action="store_true",
        help="each replicate has a partner of the same name in the other group; pooled files or "
        "columns that share no name pair in order",
    )
    shared_steps.add_width(parser, "compare moving averages over this width", required=False)
    shared_steps.add_part(parser)
    shared_steps.add_fitting(parser, by=True)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    outputs = shared_steps.checked_outputs(args, *args.files, *args.versus)
    if args.paired and not model_options.has_replicates(args):
        raise ValueError("--paired needs --replicate or --pool, which give the curves that pair up")
    model, (a, b), pairing = Model.of(args), _read(args), ""
    if args.paired:
        a, b, pairing = _paired(a, b, by_order=not args.replicate)
    fits = []
    for name, measured in (a, b):
        try:
            fits.append(shared_steps.part_of(model.fit(measured), args))
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    names = a[0][-_LONGEST_NAME:], b[0][-_LONGEST_NAME:]
    if names[0] == names[1]:
        names = f"A: {names[0]}", f"B: {names[1]}"
    difference = wc.difference(*fits, paired=args.paired, names=names)
    departures = difference.departures(args.level, width=args.width)
    outputs.write(
        lambda: shared_steps.departures_table(departures),
        lambda: difference.figure(args.level, width=args.width, **options.look(args)),
    )
    answer = f"The difference is {names[0]} minus {names[1]}{pairing}.\n{departures}"
    shared_steps.report(args, outputs, answer, *fits)


def _read(args: argparse.Namespace) -> list[Named]:
    if args.versus and not args.pool:
        raise ValueError("--versus needs --pool; to compare two files, give A and then B")
    sides = [args.files, args.versus] if args.versus else [[path] for path in args.files]
    if len(sides) > 2:
        raise ValueError(
            f"diff takes one or two files, not {len(sides)}; for two groups of files, give "
            "A1 A2 ... --pool --versus B1 B2 ..."
        )
    # With two files, a second --y is the second file's.
    apart = len(sides) == 2 and args.y and not args.pool and len(args.y) == 2
    found: list[Named] = []
    for side, paths in enumerate(sides):
        curves = read_or_refuse(paths, args, [args.y[side]] if apart else None)
        found += [(spelled(name, args), measured) for name, measured in curves.items()]
    if len(found) != 2:
        names = "; ".join(name for name, _ in found[: _MOST_LISTED + 1])
        names += "; ..." * (len(found) > _MOST_LISTED + 1)
        raise ValueError(
            "diff needs two curves: give two files, or one file with --y twice, --by or --block all"
            + f"; this gives {len(found)} ({names}), so choose with --where" * (len(found) > 2)
        )
    return found


def _paired(a: Named, b: Named, *, by_order: bool) -> tuple[Named, Named, str]:
    """Return the groups with partners under one name, and words for how they were paired."""
    assert isinstance(a[1], Replicates)
    assert isinstance(b[1], Replicates)
    first, second = a[1].curves, b[1].curves
    if by_order and not first.keys() & second.keys():
        if len(first) != len(second):
            counts = f"{a[0]} has {len(first)} curves and {b[0]} has {len(second)}"
            raise ValueError(f"the pairs do not match: {counts}")
        pairs = [f"{one} with {other}" for one, other in zip(first, second, strict=True)]
        groups = (
            Replicates(dict(zip(pairs, one.values(), strict=True))) for one in (first, second)
        )
        return (a[0], next(groups)), (b[0], next(groups)), ", paired in order"
    for (name, own), others in (((a[0], first), second), ((b[0], second), first)):
        if alone := [key for key in own if key not in others]:
            listed = "; ".join(alone[:_MOST_LISTED]) + "; ..." * (len(alone) > _MOST_LISTED)
            raise ValueError(
                f"the pairs do not match: only {name} has {listed}; leave such replicates out "
                "with --where, or drop --paired"
            )
    return a, b, ", paired by name"

"""Reading the curves that a command is given, and gathering replicates into groups."""

from __future__ import annotations  # or the dataclass would load what its fields name

import argparse
import os
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wavecred.commands import complain, model_options, options
lazy from wavecred.curve import Curve
lazy from wavecred.files.reading import Unreadable, read_each

_MOST_LISTED = 6


@dataclass(frozen=True)
class Replicates:
    """The curves of one group, by their names."""

    curves: dict[str, Curve]

    @property
    def description(self) -> str:
        names = list(self.curves)
        listed = "; ".join(names[:_MOST_LISTED]) + "; ..." * (len(names) > _MOST_LISTED)
        return f"{len(names)} replicates ({listed}). The first: {self.curves[names[0]].description}"


type Measured = Curve | Replicates


def read_all(
    paths: Sequence[str], args: argparse.Namespace, columns: list[str] | None = None
) -> tuple[dict[str, Measured], list[str]]:
    """Return what is to be fitted, by distinct names, and a message for each that is unreadable.

    `columns` stands in for --y.
    """
    found: list[tuple[str, Measured]] = []
    failures: list[str] = []
    if model_options.has_replicates(args):
        for files in [paths] if args.pool else [[path] for path in paths]:
            try:
                groups = _groups(files, args, columns)
            except ValueError as error:
                failures.append(str(error))
                continue
            source = files[0] + f" and {len(files) - 1} more" * (len(files) > 1)
            many = len(files) < len(paths)
            found += [
                (_title(source, name, len(groups), many), one) for name, one in groups.items()
            ]
        return dict(_distinct(found)), failures
    for path in paths:
        try:
            curves = _read(path, args, columns)
        except ValueError as error:
            failures.append(str(error))
            continue
        for key, curve in curves.items():
            if isinstance(curve, Unreadable):
                failures.append(curve.message)
            else:
                name = ", ".join(_parts(key, len(args.by or ())))
                found.append((_title(path, name, len(curves), len(paths) > 1), curve))
    return dict(_distinct(found)), failures


def read_or_refuse(
    paths: Sequence[str], args: argparse.Namespace, columns: list[str] | None = None
) -> dict[str, Measured]:
    """Return `read_all`'s curves, if every one of them is readable."""
    found, failures = read_all(paths, args, columns)
    if failures:
        raise ValueError(failures[0])
    return found


def spelled(name: str, args: argparse.Namespace) -> str:
    """Return a name for people to read: a group that is a bare number gets its column's name."""
    is_number = name.lstrip("-").replace(".", "", 1).isdecimal()
    return f"{args.by[0]} {name}" if args.by and is_number and not args.by[0].isdecimal() else name


def _read(
    path: str, args: argparse.Namespace, columns: list[str] | None, *, every: bool = False
) -> dict[Hashable, Curve | Unreadable]:
    reading = options.reading(args)
    reading["y"] = columns or args.y or (None if every else ())
    return read_each(path, by=[*(args.by or ()), *(args.replicate or ())], **reading)


def _groups(
    paths: Sequence[str], args: argparse.Namespace, columns: list[str] | None
) -> dict[str, Replicates]:
    """A curve's name is its --by values, its --replicate values, and its block and column."""
    (twice, count), *_ = Counter(map(os.path.realpath, paths)).most_common()
    if count > 1:
        raise ValueError(f"{twice} is given twice, but replicates must be separate measurements")
    by = len(args.by or ())
    named = by + len(args.replicate or ())
    members: dict[str, list[tuple[str, Curve]]] = {}
    for path in paths:
        curves = _read(path, args, columns, every=len(paths) == 1 and not args.replicate)
        for key, curve in curves.items():
            if isinstance(curve, Unreadable):
                if not curve.is_empty or len(curves) == 1:
                    raise ValueError(curve.message)
                complain(f"left out: {curve.message}")
                continue
            parts = _parts(key, named)
            if "" in parts[by:named]:
                raise ValueError(f"{path}: some rows have no value for --replicate; fill them in")
            group = parts[:by] + ([] if args.pool else parts[named:])
            own = ", ".join(parts[by:] if args.pool else parts[by:named])
            if len(paths) > 1:
                own = _title(path, own, len(curves) if own else 1, many_files=True)
            members.setdefault(", ".join(group), []).append((own, curve))
    for name, curves_of_group in members.items():
        if len(curves_of_group) < 2:
            source = "--pool finds" if args.pool else "--replicate finds"
            where = f" for {name}" * bool(name)
            raise ValueError(f"{paths[0]}: {source} 1 curve{where}, but a mean needs 2 or more")
    if not members:
        raise ValueError(f"{paths[0]}: no replicate has any values")
    return {name: Replicates(dict(_distinct(curves))) for name, curves in members.items()}


def _parts(key: Hashable, groups: int) -> list[str]:
    return [
        f"block {part}" if place >= groups and isinstance(part, int) else str(part)
        for place, part in enumerate(key if isinstance(key, tuple) else (key,))
    ]


def _title(path: str, name: str, in_file: int, many_files: bool) -> str:
    if in_file == 1:
        return path
    return f"{path}: {name}" if many_files else name


def _distinct(named: Sequence[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen: Counter[str] = Counter()
    for name, value in named:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} #{seen[name]}", value

"""Reading several named curves, for the commands that take more than one."""

import argparse
from collections.abc import Hashable
from typing import TYPE_CHECKING

from wavecred.commands import options

if TYPE_CHECKING:
    from wavecred.curve import Curve
    from wavecred.files.reading import Unreadable


def read_named(path: str, args: argparse.Namespace) -> "dict[str, Curve | Unreadable]":
    """Return a file's curves as the options ask, by their group, block and column."""
    from wavecred.files.reading import read_each

    reading = options.reading(args)
    found = read_each(path, y=reading.pop("y") or (), by=args.by, **reading)
    return {_name(key, len(args.by or ())): curve for key, curve in found.items()}


def _name(key: Hashable, groups: int) -> str:
    parts = key if isinstance(key, tuple) else (key,)
    return ", ".join(
        f"block {part}" if place >= groups and isinstance(part, int) else str(part)
        for place, part in enumerate(parts)
    )

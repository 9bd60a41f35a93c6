"""The array types and helpers that every layer shares."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.floating[Any]]
type Indices = NDArray[np.integer[Any]]
type Mask = NDArray[np.bool_]
type Seed = int | np.random.Generator | np.random.SeedSequence | None


class Immutable:
    """A base for frozen dataclasses, which makes their arrays read-only too."""

    def __post_init__(self) -> None:
        self.__setstate__(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Runs after unpickling too, which forgets that an array was read-only.
        vars(self).update({name: read_only(value) for name, value in state.items()})


def read_only[T](value: T) -> T:
    """Return an array as a view that refuses writing, and anything else as it is."""
    if not isinstance(value, np.ndarray):
        return value
    view: Any = value.view()
    view.flags.writeable = False
    return view


def with_read_only_arrays[T](record: T) -> T:
    """Return a copy of a dataclass that is not `Immutable` itself."""
    copied = copy(record)
    vars(copied).update({name: read_only(value) for name, value in vars(record).items()})
    return copied


def reads_backwards(y: Array) -> bool:
    """Say yes to exactly one of a curve and its reverse, whatever its units.

    Wavelets and blocks are not symmetric. Turning every curve the same way round first makes
    results independent of the order of the rows.
    """
    deviations = np.abs(y - y.mean())
    return bool(np.linspace(-1, 1, y.size) @ deviations > 0)


def from_an_end(points: int) -> Indices:
    """Return each point's distance from the nearer end."""
    index = np.arange(points)
    return np.minimum(index, points - 1 - index)

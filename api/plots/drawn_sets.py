"""What the plots of sets and sequences need of a result."""

from typing import Any, Protocol

from numpy.typing import NDArray

from wavecred.wavelets.arrays import Array, Indices


class Ball(Protocol):
    """Limits for coefficients."""

    @property
    def level(self) -> float: ...
    @property
    def levels(self) -> Indices: ...
    @property
    def positions(self) -> NDArray[Any]: ...
    @property
    def limits(self) -> tuple[Array, Array]: ...


class Condition(Protocol):
    """Each block's constant."""

    @property
    def name(self) -> str: ...
    @property
    def symbol(self) -> str: ...
    @property
    def N(self) -> Indices: ...
    @property
    def constants(self) -> Array: ...
    @property
    def required(self) -> float: ...


class HonestBall(Protocol):
    """A centre and a radius."""

    @property
    def centre(self) -> Array: ...
    @property
    def radius(self) -> float: ...
    @property
    def cutoff(self) -> int: ...
    @property
    def tested(self) -> int: ...

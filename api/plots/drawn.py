"""What each plot needs of a result, so that no plot imports one."""

from typing import Any, Protocol

from numpy.typing import NDArray

from wavecred.curve import Curve
from wavecred.wavelets.arrays import Array, Indices


class Band(Protocol):
    """Limits for a curve, with its data."""

    @property
    def x(self) -> NDArray[Any]: ...
    @property
    def estimate(self) -> Array: ...
    @property
    def lower(self) -> Array: ...
    @property
    def upper(self) -> Array: ...
    @property
    def level(self) -> float: ...
    @property
    def kind(self) -> str: ...
    @property
    def curve(self) -> Curve | None: ...
    @property
    def outliers(self) -> Indices: ...
    @property
    def x_name(self) -> str: ...
    @property
    def y_name(self) -> str: ...


class Stretch(Protocol):
    """A range of x."""

    @property
    def start(self) -> Any: ...
    @property
    def end(self) -> Any: ...


class Finding(Protocol):
    """A statement about a range of x."""

    @property
    def kind(self) -> str: ...
    @property
    def start(self) -> Any: ...
    @property
    def end(self) -> Any: ...
    @property
    def position(self) -> Any: ...


class Departures(Protocol):
    """A band, a reference, and the stretches where they part."""

    @property
    def found(self) -> tuple[Finding, ...]: ...
    @property
    def band(self) -> Band: ...
    @property
    def reference(self) -> Array: ...
    @property
    def reference_name(self) -> str: ...


class Interval(Protocol):
    """Limits for one number."""

    @property
    def name(self) -> str: ...
    @property
    def estimate(self) -> Any: ...
    @property
    def lower(self) -> Any: ...
    @property
    def upper(self) -> Any: ...
    @property
    def level(self) -> float: ...
    @property
    def draws(self) -> NDArray[Any]: ...


class Peak(Protocol):
    """Limits for a point of a curve."""

    @property
    def height(self) -> Interval: ...
    @property
    def position(self) -> Interval: ...

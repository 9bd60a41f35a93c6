"""What a coverage study returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wavecred.sets.shown import PrintedResult


@dataclass(frozen=True, eq=False, repr=False)
class Coverage(PrintedResult):
    """The result of `coverage`.

    Attributes
    ----------
    coverage : float
        The share of data sets in which the region held the whole curve.
    error : float
        Its Monte Carlo standard error. With no miss, or no hit, it is that of half of one.
    width : float
        The mean of upper - lower, in units of sigma. NaN for a ball.
    radius : float
        A ball's mean radius, in the data's units. NaN for a band.
    rmse : float
        The root mean squared error of the estimate, in units of sigma.
    level : float
    repeats : int
    region : str
    l2_diameter, sup_diameter : float
        The region's mean diameters, as a root mean square and at its widest point, in the data's
        units. Unlike `width` and `radius`, they compare across regions.
    """

    coverage: float
    error: float
    width: float
    radius: float
    rmse: float
    level: float
    repeats: int
    region: str
    l2_diameter: float = np.nan
    sup_diameter: float = np.nan

    def table(self) -> dict[str, Any]:
        """Return the attributes as columns of one row."""
        return columns([self])

    def __str__(self) -> str:
        parts = [f"coverage {self.coverage:.3f} ± {self.error:.3f}"]
        if np.isfinite(self.width):
            parts.append(f"width {self.width:.2f} σ")
        if np.isfinite(self.radius):
            parts.append(f"radius {self.radius:.3g}")
        if np.isfinite(self.l2_diameter):
            parts.append(f"l2 diameter {self.l2_diameter:.3g}")
        parts.append(f"RMSE {self.rmse:.3f} σ")
        return f"{self.region} at {self.level:g}, {self.repeats} repeats: {', '.join(parts)}"


@dataclass(frozen=True, eq=False, repr=False)
class Coverages(PrintedResult, Mapping[str, Coverage]):
    """A `Coverage` for each of several regions, by name, all on the same data sets."""

    results: tuple[Coverage, ...]

    def __getitem__(self, region: str) -> Coverage:
        return {result.region: result for result in self.results}[region]

    def __iter__(self) -> Iterator[str]:
        return (result.region for result in self.results)

    def __len__(self) -> int:
        return len(self.results)

    def table(self) -> dict[str, Any]:
        """Return a row for each region."""
        return columns(self.results)

    def _caption(self) -> str:
        return f"Coverage of {len(self)} regions, on the same data sets"

    def __str__(self) -> str:
        return "\n".join(map(str, self.results))


def columns(results: Sequence[Coverage]) -> dict[str, Any]:
    """Return the attributes as columns, with a row for each result."""
    return {name: [getattr(result, name) for result in results] for name in vars(results[0])}

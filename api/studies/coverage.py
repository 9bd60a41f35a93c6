"""Coverage studies: how often a band or ball holds a known curve."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.bands.critical.values import check_level
from wavecred.bands.sets.regions import band_diameters
from wavecred.bayes.population.shapes import shape
from wavecred.curve import MAX_POINTS
from wavecred.fitted import Fit
from wavecred.fitting import fit
from wavecred.parallel import run_all
from wavecred.sets.honest import honest_ball
from wavecred.studies.results import Coverage as Coverage
from wavecred.studies.results import Coverages
from wavecred.wavelets.arrays import Array, Indices, Seed

REGIONS: dict[str, Callable[[Fit, float], Any]] = {
    "band": Fit.band,
    "pointwise": Fit.pointwise,
    "l2": lambda fitted, level: fitted.ball("l2", level),
    "ellipsoid": lambda fitted, level: fitted.ball("ellipsoid", level),
    "multiscale": lambda fitted, level: fitted.ball("multiscale", level),
    "small-ellipsoid": lambda fitted, level: fitted.ball("ellipsoid", level, small=True),
    "small-multiscale": lambda fitted, level: fitted.ball("multiscale", level, small=True),
    "ray": Fit.ray_band,
    "honest": lambda fitted, level: honest_ball(fitted, level=level),
}
MAX_REPEATS = 1_000_000

type Region = str | Callable[[Fit], Any]


def coverage(
    f: ArrayLike | str,
    sigma: ArrayLike = 1.0,
    repeats: int = 400,
    rng: Seed = 0,
    level: float = 0.95,
    *,
    region: Region | Sequence[Region] | Mapping[str, Region] = "band",
    x: ArrayLike | None = None,
    points: int = 1024,
    sd: float = 3.0,
    draw_noise: Callable[[np.random.Generator], ArrayLike] | None = None,
    sigma_known: bool = False,
    n_jobs: int | None = None,
    **options: Any,
) -> Any:
    """Add noise to a known curve, fit it, and count how often the region holds the curve.

    Parameters
    ----------
    f : (n,) array or str
        The true curve, or a shape of the suite: "smooth", "rough", "peaks", "heavisine",
        "doppler", "blocks" or "bumps".
    sigma : float or (n,) array
        The standard deviation of the noise, and the unit of the width and the RMSE.
    repeats : int
        The number of data sets.
    rng : int, Generator or None
        Source of the noise. The same seed gives the same result, whatever `n_jobs` is.
    level : float
        The region's credibility.
    region : str or callable; or a list or a dict of them
        "band", "pointwise", "ray"; a ball: "l2", "ellipsoid", "multiscale", "small-ellipsoid",
        "small-multiscale", "honest"; or a function from a `Fit` to an object with ``contains(f)``.
        Several regions are judged on the same fits.
    x : (n,) array, optional
        Positions. A named shape is stretched over their range.
    points, sd : int, float
        A named shape's number of points, unless `x` is given, and its standard deviation.
    draw_noise : callable, optional
        Takes a Generator and returns n values to add to `f`, in place of white noise. They are
        not multiplied by `sigma`. NaN makes a point missing.
    sigma_known : bool
        Tell `sigma` to the fit. By default it has to estimate the noise.
    n_jobs : int, optional
        Worker processes, as in `fit_many`.
    **options
        Passed to `fit`: ``prior``, ``wavelet``, ``noise`` and ``outliers``.

    Returns
    -------
    Coverage
        For several regions, a mapping from their names to these, which has a ``table()`` too.
    """
    _check_count("repeats", repeats, MAX_REPEATS)
    check_level(level)
    if options.get("period") is not None:
        raise ValueError("coverage takes no period: give one period of the truth instead")
    regions = _named(region)
    positions = None if x is None else np.asarray(x)
    truth = _truth(f, positions, points, sd)
    scale = np.asarray(sigma, dtype=float)
    if scale.shape not in ((), truth.shape) or not (np.isfinite(scale) & (scale > 0)).all():
        raise ValueError("sigma must be positive and finite: one number, or one for each point")
    if sigma_known:
        options["sigma"] = scale if scale.ndim else float(scale)
    order = _order(positions, truth)
    scale = np.broadcast_to(scale, truth.shape)
    trial = _Trial(
        truth, positions, order, scale, draw_noise, list(regions.values()), level, options
    )

    # One seed per data set, so that it does not matter which worker draws it.
    entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    seeds = np.random.SeedSequence(entropy).spawn(repeats)
    results, means = [], np.mean(run_all(trial, seeds, n_jobs, "fits"), axis=0).tolist()
    for name, (share, width, radius, mse, *diameters) in zip(regions, means, strict=True):
        bounded = min(max(share, 0.5 / repeats), 1 - 0.5 / repeats)
        error = (bounded * (1 - bounded) / repeats) ** 0.5
        results.append(
            Coverage(share, error, width, radius, mse**0.5, level, repeats, name, *diameters)
        )
    return results[0] if isinstance(region, str) or callable(region) else Coverages(tuple(results))


def _named(given: Any) -> dict[str, Region]:
    if isinstance(given, Mapping):
        regions = {str(name): region for name, region in given.items()}
    elif isinstance(given, list | tuple):
        regions = {r if isinstance(r, str) else f"region {i}": r for i, r in enumerate(given, 1)}
    else:
        regions = {given if isinstance(given, str) else "region": given}
    for region in regions.values() or [given]:
        if not callable(region) and not (isinstance(region, str) and region in REGIONS):
            raise ValueError(f"unknown region {region!r}: choose from {', '.join(REGIONS)}")
    return regions


@dataclass(frozen=True, eq=False)
class _Trial:
    truth: Array
    x: NDArray[Any] | None
    order: Indices  # the rows that give the fit's sorted distinct x
    sigma: Array
    draw_noise: Callable[[np.random.Generator], ArrayLike] | None
    regions: list[Region]
    level: float
    options: dict[str, Any]

    def __call__(self, seed: np.random.SeedSequence) -> list[tuple[float, ...]]:
        """Return each region's (covered, width, radius, squared error, two diameters)."""
        fitted = fit(self.truth + self._noise(np.random.default_rng(seed)), self.x, **self.options)
        truth, sigma = self._at(fitted, fitted.x)
        mse = np.mean(((fitted.mean - truth) / sigma) ** 2)
        rows = []
        for region in self.regions:
            made = region(fitted) if callable(region) else REGIONS[region](fitted, self.level)
            truth, sigma = self._at(fitted, getattr(made, "x", fitted.x))
            if hasattr(made, "upper"):
                width = np.mean((made.upper - made.lower) / sigma)
                diameters = band_diameters(made.lower, made.upper)
            else:
                width = np.nan
                diameters = (
                    getattr(made, "l2_diameter", np.nan),
                    getattr(made, "sup_diameter", np.nan),
                )
            radius = getattr(made, "radius", np.nan)
            rows.append(tuple(map(float, (made.contains(truth), width, radius, mse, *diameters))))
        return rows

    def _at(self, fitted: Fit, x: NDArray[Any]) -> tuple[Array, Array]:
        """Return the truth and sigma at these of the curve's x; missing points may be left out."""
        rows = self.order
        if x.size < rows.size:
            rows = rows[np.isin(np.unique(fitted.curve.x), x)]
        return self.truth[rows], self.sigma[rows]

    def _noise(self, rng: np.random.Generator) -> Array:
        if self.draw_noise is None:
            return self.sigma * rng.standard_normal(self.truth.size)
        noise = np.asarray(self.draw_noise(rng), dtype=float)
        if noise.shape != self.truth.shape:
            raise ValueError(f"draw_noise returned shape {noise.shape}, not {self.truth.shape}")
        return noise


def _check_count(name: str, count: object, most: int) -> None:
    if not isinstance(count, Integral) or not 1 <= int(count) <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most:,}, not {count!r}")


def _truth(f: ArrayLike | str, x: NDArray[Any] | None, points: int, sd: float) -> Array:
    if x is not None and (x.ndim != 1 or x.dtype.kind not in "iufM" or np.unique(x).size < 2):
        raise ValueError("x must be a one-dimensional array of different numbers or dates")
    if not isinstance(f, str):
        truth = np.asarray(f, dtype=float)
    elif x is None:
        _check_count("points", points, MAX_POINTS)
        if points == 1:
            raise ValueError("one point makes no curve")
        truth = shape(f, points, sd)
    else:
        # Evenly spaced x land on the suite's midpoints.
        truth = shape(f, ((x - x.min()) / np.ptp(x) * (x.size - 1) + 0.5) / x.size, sd)
    if truth.ndim != 1 or not np.isfinite(truth).all():
        raise ValueError("the true curve must be one-dimensional and finite")
    return truth


def _order(x: NDArray[Any] | None, truth: Array) -> Indices:
    if x is None:
        return np.arange(truth.size)
    if x.size != truth.size:
        raise ValueError(f"x has {x.size} points, but the true curve has {truth.size}")
    _, first, group = np.unique(x, return_index=True, return_inverse=True)
    if (truth[first][group] != truth).any():
        raise ValueError("the true curve has two values at the same x")
    return first

"""Coverage studies: how often a band or ball holds a known curve."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.bands.critical.values import check_level
from wavecred.bayes.population.shapes import shape
from wavecred.curve import MAX_POINTS
from wavecred.fitted import Fit
from wavecred.fitting import fit
from wavecred.parallel import run_all
from wavecred.results.base import Result
from wavecred.wavelets.arrays import Array, Indices, Seed

REGIONS = ("band", "pointwise", "l2", "ellipsoid", "multiscale")
MAX_REPEATS = 1_000_000


@dataclass(frozen=True, eq=False)
class Coverage(Result):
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
    """

    coverage: float
    error: float
    width: float
    radius: float
    rmse: float
    level: float
    repeats: int
    region: str

    def __str__(self) -> str:
        parts = [f"coverage {self.coverage:.3f} ± {self.error:.3f}"]
        if np.isfinite(self.width):
            parts.append(f"width {self.width:.2f} σ")
        if np.isfinite(self.radius):
            parts.append(f"radius {self.radius:.3g}")
        parts.append(f"RMSE {self.rmse:.3f} σ")
        return f"{self.region} at {self.level:g}, {self.repeats} repeats: {', '.join(parts)}"


def coverage(
    f: ArrayLike | str,
    sigma: ArrayLike = 1.0,
    repeats: int = 400,
    rng: Seed = 0,
    level: float = 0.95,
    *,
    region: str | Callable[[Fit], Any] = "band",
    x: ArrayLike | None = None,
    points: int = 1024,
    sd: float = 3.0,
    draw_noise: Callable[[np.random.Generator], ArrayLike] | None = None,
    sigma_known: bool = False,
    n_jobs: int | None = None,
    **options: Any,
) -> Coverage:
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
    region : str or callable
        "band", "pointwise", a ball ("l2", "ellipsoid", "multiscale"), or a function from a `Fit`
        to an object with ``contains(f)``.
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
    """
    _check_count("repeats", repeats, MAX_REPEATS)
    check_level(level)
    if not callable(region) and region not in REGIONS:
        raise ValueError(f"unknown region {region!r}: choose from {', '.join(REGIONS)}")
    positions = None if x is None else np.asarray(x)
    truth = _truth(f, positions, points, sd)
    scale = np.asarray(sigma, dtype=float)
    if scale.shape not in ((), truth.shape) or not (np.isfinite(scale) & (scale > 0)).all():
        raise ValueError("sigma must be positive and finite: one number, or one for each point")
    if sigma_known:
        options["sigma"] = scale if scale.ndim else float(scale)
    order = _order(positions, truth)
    scale = np.broadcast_to(scale, truth.shape)
    trial = _Trial(truth, positions, order, scale, draw_noise, region, level, options)

    # One seed per data set, so that it does not matter which worker draws it.
    entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    seeds = np.random.SeedSequence(entropy).spawn(repeats)
    share, width, radius, mse = np.mean(run_all(trial, seeds, n_jobs, "fits"), axis=0).tolist()
    bounded = min(max(share, 0.5 / repeats), 1 - 0.5 / repeats)
    error = (bounded * (1 - bounded) / repeats) ** 0.5
    name = region if isinstance(region, str) else "region"
    return Coverage(share, error, width, radius, mse**0.5, level, repeats, name)


@dataclass(frozen=True, eq=False)
class _Trial:
    truth: Array
    x: NDArray[Any] | None
    order: Indices  # the rows that give the fit's sorted distinct x
    sigma: Array
    draw_noise: Callable[[np.random.Generator], ArrayLike] | None
    region: str | Callable[[Fit], Any]
    level: float
    options: dict[str, Any]

    def __call__(self, seed: np.random.SeedSequence) -> tuple[float, float, float, float]:
        """Return (covered, width, radius, mean squared error) for one data set."""
        fitted = fit(self.truth + self._noise(np.random.default_rng(seed)), self.x, **self.options)
        truth, sigma = self.truth[self.order], self.sigma[self.order]
        region = self._region(fitted)
        width = (
            np.mean((region.upper - region.lower) / sigma) if hasattr(region, "upper") else np.nan
        )
        mse = np.mean(((fitted.mean - truth) / sigma) ** 2)
        radius = getattr(region, "radius", np.nan)
        return float(region.contains(truth)), float(width), float(radius), float(mse)

    def _noise(self, rng: np.random.Generator) -> Array:
        if self.draw_noise is None:
            return self.sigma * rng.standard_normal(self.truth.size)
        noise = np.asarray(self.draw_noise(rng), dtype=float)
        if noise.shape != self.truth.shape:
            raise ValueError(f"draw_noise returned shape {noise.shape}, not {self.truth.shape}")
        return noise

    def _region(self, fitted: Fit) -> Any:
        if callable(self.region):
            return self.region(fitted)
        if self.region == "band":
            return fitted.band(self.level)
        if self.region == "pointwise":
            return fitted.pointwise(self.level)
        return fitted.ball(self.region, self.level)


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

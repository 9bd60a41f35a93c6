"""The sequence model Y_k = κ_k θ_k + g_k/√n."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from wavecred.bands.critical.values import simultaneous_critical_value, standard_deviation
from wavecred.bayes.population.shapes import midpoints
from wavecred.bayes.posterior import CoefficientLaw
from wavecred.bayes.priors.coefficients import (
    BasisPosterior,
    CoefficientPrior,
    NoisyCoefficients,
    finite_vector,
    positive_number,
)
from wavecred.bayes.priors.gaussian import Gaussian, NormalMixture
from wavecred.results.band import Band
from wavecred.results.base import Result
from wavecred.sets.balls import Ball, BallMaker
from wavecred.wavelets.arrays import Array, Seed, read_only
from wavecred.wavelets.series import series

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class SequencePosterior(Result):
    """The posterior of θ_1, ..., θ_K, as `fit_sequence` returns it."""

    n: float
    data: NoisyCoefficients = field(repr=False)
    law: CoefficientLaw = field(repr=False)

    @property
    def mean(self) -> Array:
        """Shape (K,)."""
        return read_only(self.law.mean)

    @property
    def std(self) -> Array:
        """Shape (K,)."""
        return np.sqrt(self.law.variance)

    @property
    def gamma(self) -> float | None:
        """A Gaussian prior's γ: as given, as estimated, or its posterior mean. Otherwise None."""
        return self.law.gamma if isinstance(self.law, NormalMixture) else None

    def sample(self, count: int, rng: Seed = None) -> Array:
        """Draw sequences, shape (count, K)."""
        return self.law.sample(count, np.random.default_rng(rng))

    def ball(
        self,
        kind: str,
        level: float = 0.95,
        *,
        weights: ArrayLike | None = None,
        centre: str = "mean",
        blow_up: float = 1.0,
        draws: int | None = None,
        rng: Seed = 0,
    ) -> Ball:
        """Return the ball that holds `level` of the posterior.

        Parameters
        ----------
        kind : {"l2", "ellipsoid", "multiscale"}
            The norm of d = θ - centre: √Σ d_k², √Σ d_k²/w_k, or max |d_lk|/w_l.
        level : float
        weights : array, optional
            For the ellipsoid, w_k per coordinate; by default k log²(k + 1). For the multiscale
            ball, w_l per level l = ⌊log2 k⌋; by default 1 + l/12. Where the noise is not the
            same for all coefficients, the defaults are scaled to it.
        centre : {"mean", "data"}
            The posterior mean, or Y/κ. The l2 ball takes only the first.
        blow_up : float
            A factor L for the radius.
        draws : int, optional
            Unless the posterior is Gaussian, the radius is a quantile over this many draws: by
            default 2000, and fewer beyond 10,000 coefficients, but at least 10/(1 - level).
        rng : int, Generator or None
            Source of those draws.
        """
        return BallMaker.of_law(self.data, self.law).balls(
            {kind: weights}, level, centre=centre, blow_up=blow_up, draws=draws, rng=rng
        )[0]

    def to_curve(
        self, theta: ArrayLike | None = None, *, basis: str = "cosine", points: int | None = None
    ) -> Array:
        """Return the function Σ θ_k e_k at t_i = (i + ½)/points.

        Parameters
        ----------
        theta : (..., K) array, optional
            By default the posterior mean.
        basis : str
            "cosine" for √2 cos((k - ½)πt), "sine" for √2 sin(kπt), or a wavelet's name for its
            basis on the interval, from coarse to fine.
        points : int, optional
            By default 512, or for a wavelet as many as it needs.
        """
        values = self.mean if theta is None else np.asarray(theta, dtype=float)
        if values.shape[-1:] != self.mean.shape:
            raise ValueError(f"expected {self.mean.size} coefficients, not shape {values.shape}")
        return series(basis, self.mean.size, points).synthesise(values)

    def band(
        self, level: float = 0.95, *, basis: str = "cosine", points: int | None = None
    ) -> Band:
        """Return the simultaneous credible band for that function."""
        curve = BasisPosterior(self.law, series(basis, self.mean.size, points))
        critical = simultaneous_critical_value(curve, level)
        reach = critical * standard_deviation(curve)
        return Band(
            x=midpoints(reach.size),
            estimate=curve.mean,
            lower=curve.mean - reach,
            upper=curve.mean + reach,
            level=level,
            kind="simultaneous band",
            critical_value=critical,
            x_name="t",
            y_name="f(t)",
        )

    def plot(
        self, ax: Axes | None = None, *, basis: str = "cosine", points: int | None = None
    ) -> Axes:
        """Draw the posterior mean as a function, with its 95% band."""
        return self.band(basis=basis, points=points).plot(ax)

    def __str__(self) -> str:
        return f"{self.mean.size} coefficients at n = {self.n:g}; prior: {self.law.description}"


def fit_sequence(
    Y: ArrayLike, n: float, *, prior: CoefficientPrior | None = None, kappa: ArrayLike | None = None
) -> SequencePosterior:
    """Return the posterior in the model Y_k = κ_k θ_k + g_k/√n, with standard normal g_k.

    Parameters
    ----------
    Y : (K,) array
        The observations, from k = 1.
    n : float
        The noise's precision.
    prior : Gaussian or SpikeSlab, optional
        By default ``Gaussian()``, with γ by empirical Bayes.
    kappa : (K,) array, optional
        The singular values of an inverse problem. By default 1.

    Returns
    -------
    SequencePosterior
    """
    y, n = finite_vector("Y", Y), positive_number("n", n)
    factors = np.ones(y.size) if kappa is None else finite_vector("kappa", kappa)
    if factors.size != y.size:
        raise ValueError(f"kappa has {factors.size} values, but Y has {y.size}")
    if not factors.any():
        raise ValueError("kappa is zero throughout, so the data say nothing")
    prior = Gaussian() if prior is None else prior
    if not isinstance(prior, CoefficientPrior):
        raise ValueError(f"prior must be Gaussian(...) or SpikeSlab(), not {prior!r}")
    data = NoisyCoefficients.of_sequence(y, n, factors)
    return SequencePosterior(n, data, prior.update(data))

"""The sequence model Y_k = κ_k θ_k + g_k/√n."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike
lazy from matplotlib.axes import Axes

from wavecred.bayes.posterior import CoefficientLaw
from wavecred.bayes.priors.coefficients import (
    CoefficientPrior,
    NoisyCoefficients,
    finite_vector,
    positive_number,
)
from wavecred.bayes.priors.gaussian import Gaussian, NormalMixture
from wavecred.plots.look import Look
from wavecred.results.band import Band
from wavecred.results.base import Result
from wavecred.sets import building
from wavecred.sets.balls import Ball
from wavecred.sets.shown import PrintedResult
from wavecred.sets.spaces import CurveSpace, SequenceSpace, Space
from wavecred.view import view_of
from wavecred.wavelets.arrays import Array, Seed, read_only
from wavecred.wavelets.basis import DEFAULT_WAVELET
from wavecred.wavelets.series import WAVES, series


@dataclass(frozen=True, eq=False, repr=False)
class SequencePosterior(PrintedResult):
    """The posterior of θ_1, ..., θ_K, as `fit_sequence` returns it."""

    n: float
    data: NoisyCoefficients
    law: CoefficientLaw
    prior: CoefficientPrior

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
        small: bool = False,
        gamma: float | None = None,
        draws: int | None = None,
        rng: Seed = 0,
        basis: str = "cosine",
    ) -> Ball:
        """Return the ball that holds `level` of the posterior.

        Parameters
        ----------
        kind : {"l2", "ellipsoid", "multiscale"}
            The norm of d = θ - centre: √Σ d_k², √Σ d_k²/w_k, or max |d_lk|/w_l.
        level : float
        weights : array, optional
            For the ellipsoid, w_k per coordinate; by default k log²(k + 1). For the multiscale
            ball, w_l per level l = ⌊log2 k⌋; by default 1 + l/12, or with "steep"
            √(l + 1) log(l + e). Where the noise is not the same for all coefficients, these are
            scaled to it.
        centre : {"mean", "data"}
            The posterior mean, or Y/κ. The l2 ball takes only the first.
        blow_up : float
            A factor L for the radius.
        small : bool
            Make an ellipsoid or a multiscale ball small in ℓ2, by cutting off what is far rougher
            than the posterior's draws.
        gamma : float, optional
            The smoothness for that. By default a Gaussian prior's, or else by empirical Bayes.
        draws : int, optional
            Unless the coefficients are independent normals, the radius is a quantile over this
            many independent draws, at most a million. By default there are 2000, and fewer beyond
            10,000 coefficients; those of a long curve are recombined from a few.
        rng : int, Generator or None
            Source of those draws.
        basis : str
            As in `to_curve`, for the ball's cloud and its sup-norm diameter.

        References
        ----------
        Section 2 of R. Nickl's discussion, Ann. Statist. 2015, doi:10.1214/14-AOS1270.
        """
        options: dict[str, Any] = {"weights": weights, "centre": centre, "blow_up": blow_up}
        options |= {"small": small, "gamma": gamma, "draws": draws, "rng": rng}
        return building.make_ball(self._space(basis), kind, level, **options)

    def holder_band(
        self,
        gamma: float,
        bound: float,
        level: float = 0.95,
        *,
        basis: str = DEFAULT_WAVELET,
        points: int | None = None,
        **options: Any,
    ) -> Band:
        """Return Castillo and Nickl's band, for a function of known smoothness in a wavelet basis.

        It is the envelope of the multiscale ball's members that satisfy
        |θ_lk| ≤ bound * 2^(-l(gamma + ½)) above level 0. If there are none, the data reject the
        bound: that is a ValueError. The options are the ball's, which is centred on the data.

        References
        ----------
        It follows the outline in section 2 of R. Nickl's discussion, doi:10.1214/14-AOS1270.
        """
        return building.holder_band(self._wavelets(basis, points), gamma, bound, level, **options)

    def ray_band(
        self,
        level: float = 0.95,
        *,
        basis: str = DEFAULT_WAVELET,
        points: int | None = None,
        **options: Any,
    ) -> Band:
        """Return Ray's adaptive band, of one width throughout, in a wavelet basis.

        It rests on a spike-and-slab posterior: this one, or else that of `SpikeSlab()`. It assumes
        `wavecred.conditions.sup_self_similarity`. The options are the multiscale ball's.

        References
        ----------
        It follows the outline in section 2 of R. Nickl's discussion, doi:10.1214/14-AOS1270.
        """
        return building.ray_band(self._wavelets(basis, points), level, **options)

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
            ψ_lj on the interval, with k = 2^l + j. These all have mean zero.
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
        return self._space(basis, points).band(level)

    def table(self) -> dict[str, Any]:
        """Return a row for each coordinate: k, its level, and its posterior mean and sd."""
        index = {"k": np.arange(1, self.mean.size + 1), "level": read_only(self.data.levels)}
        return index | {"mean": self.mean, "std": self.std}

    def plot(
        self,
        ax: Axes | None = None,
        *,
        basis: str = "cosine",
        points: int | None = None,
        **look: Unpack[Look],
    ) -> Axes:
        """Draw the posterior mean as a function, with its 95% band."""
        return self.band(basis=basis, points=points).plot(ax, **look)

    def _space(self, basis: str = "cosine", points: int | None = None) -> SequenceSpace:
        return SequenceSpace(self.data, self.law, self.prior, basis, points)

    def _wavelets(self, basis: str, points: int | None) -> SequenceSpace:
        if basis in WAVES:
            raise ValueError(f"this band needs a wavelet basis, such as 'sym4', not {basis!r}")
        return self._space(basis, points)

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

    References
    ----------
    Equations (3) and (4) of R. Nickl's discussion, Ann. Statist. 2015, doi:10.1214/14-AOS1270.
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
    return SequencePosterior(n, data, prior.update(data), prior)


def space_of(
    fit: object, otherwise: str, basis: str = "cosine", points: int | None = None
) -> Space:
    """Return the space of what `fit_sequence` or `wavecred.fit` returned; or raise `otherwise`."""
    if isinstance(fit, SequencePosterior):
        return fit._space(basis, points)
    return CurveSpace(view_of(fit, otherwise))


def observed_sequence(
    given: Any, n: float | None, name: str
) -> tuple[Array, Array | None, CurveSpace | None]:
    """Return the coefficients of an array or a posterior, their noise variances, and a fit's space.

    An array without `n` has no noise.
    """
    if not isinstance(given, Result):
        y = finite_vector(name, given)
        return y, None if n is None else np.full(y.size, 1 / positive_number("n", n)), None
    if n is not None:
        raise ValueError("a posterior knows its noise: leave n out, and give a level as level=")
    space = space_of(given, f"{name} must be an array, or the result of fit or of fit_sequence")
    of_curve = space if isinstance(space, CurveSpace) else None
    return space.data.estimates, 1 / space.data.precision, of_curve

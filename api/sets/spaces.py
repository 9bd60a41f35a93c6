"""Where sets live: a posterior's coefficients, with the way to the user's curve and back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavecred.bands.critical.values import simultaneous_critical_value, standard_deviation
from wavecred.bands.sets.draws import CoefficientDraws, CurveDraws, Source
from wavecred.bands.sets.recombination import recombination
from wavecred.bayes.inference import Inference
from wavecred.bayes.population.shapes import midpoints
from wavecred.bayes.posterior import CoefficientLaw
from wavecred.bayes.priors.coefficients import (
    BasisPosterior,
    CoefficientPrior,
    Functions,
    NoisyCoefficients,
)
from wavecred.inputs import numbers
from wavecred.questions.bands import simultaneous_band
from wavecred.questions.departures import reference_values
from wavecred.results.band import Band
from wavecred.view import View
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.basis import Basis, wavelet_basis
from wavecred.wavelets.series import WAVES, DyadicWavelets, Waves, series

Envelope = tuple[Array, Array, Array]  # estimate, lower, upper


class Space(ABC):
    """A posterior in one orthonormal basis. Its curves are on `x`, on the scale of the fit."""

    @property
    @abstractmethod
    def data(self) -> NoisyCoefficients: ...

    @property
    @abstractmethod
    def law(self) -> CoefficientLaw | None:
        """The law of the coefficients, if it is known."""

    @property
    @abstractmethod
    def prior(self) -> object:
        """The user's choice, or None."""

    @property
    @abstractmethod
    def mean(self) -> Array:
        """The posterior mean's coefficients."""

    @property
    @abstractmethod
    def functions(self) -> Functions: ...

    @property
    @abstractmethod
    def x(self) -> NDArray[Any]: ...

    @property
    @abstractmethod
    def positions(self) -> NDArray[Any]:
        """Where each coefficient sits."""

    @property
    @abstractmethod
    def names(self) -> tuple[str, str]:
        """Those of x and y."""

    @property
    def remark(self) -> str:
        """What a printed set adds about its space."""
        return ""

    @property
    def sup_functions(self) -> Functions:
        """The functions on the grid where a sup norm is taken."""
        return self.functions

    @abstractmethod
    def coefficients(self, f: ArrayLike) -> Array:
        """Return those of what a user asks a set about, or of each of its rows."""

    @abstractmethod
    def candidate(self, f: Any) -> tuple[Array, Array]:
        """Return a model's coefficients and its curve."""

    @abstractmethod
    def source(self, count: int, rng: np.random.Generator, *, independent: bool) -> Source:
        """Return a way to `count` draws, which may be recombined unless `independent`."""

    @abstractmethod
    def band(self, level: float) -> Band:
        """Return the simultaneous band."""

    @abstractmethod
    def as_band(self, envelope: Envelope, level: float, kind: str) -> Band:
        """Return limits for the curve in the user's terms."""


@dataclass(frozen=True, eq=False)
class SequenceSpace(Space):
    """A sequence, which `basis` turns into a function on `points` midpoints."""

    observed: NoisyCoefficients
    posterior: CoefficientLaw
    chosen: CoefficientPrior
    basis: str = "cosine"
    points: int | None = None

    @property
    def data(self) -> NoisyCoefficients:
        return self.observed

    @property
    def law(self) -> CoefficientLaw:
        return self.posterior

    @property
    def prior(self) -> object:
        return self.chosen

    @property
    def mean(self) -> Array:
        return self.posterior.mean

    @cached_property
    def functions(self) -> Waves | DyadicWavelets:
        return series(self.basis, self.mean.size, self.points)

    @property
    def sup_functions(self) -> Functions:
        # Waves have no fast envelope, and a finer grid would hardly change its top.
        slow = self.basis in WAVES and self.functions.points > 512
        return series(self.basis, self.mean.size) if slow else self.functions

    @property
    def x(self) -> Array:
        return midpoints(self.functions.points)

    @property
    def positions(self) -> Array:
        return np.asarray((np.arange(self.mean.size) + 1.5) / 2.0**self.data.levels - 1)

    @property
    def names(self) -> tuple[str, str]:
        return "t", "f(t)"

    def coefficients(self, f: ArrayLike) -> Array:
        values = _rows(f)
        if values.shape[-1] != self.mean.size:
            raise ValueError(f"expected {self.mean.size} coefficients, not {values.shape[-1]}")
        return values

    def candidate(self, f: Any) -> tuple[Array, Array]:
        theta = self.coefficients(numbers(f, "the candidate of a sequence"))
        return theta, self.functions.synthesise(theta)

    def source(self, count: int, rng: np.random.Generator, *, independent: bool) -> Source:
        return CoefficientDraws(self.law, self.functions, self.functions.points)

    def band(self, level: float) -> Band:
        curve = BasisPosterior(self.law, self.functions)
        critical = simultaneous_critical_value(curve, level)
        reach = critical * standard_deviation(curve)
        envelope = curve.mean, curve.mean - reach, curve.mean + reach
        return replace(self.as_band(envelope, level, "simultaneous band"), critical_value=critical)

    def as_band(self, envelope: Envelope, level: float, kind: str) -> Band:
        (estimate, lower, upper), (x_name, y_name) = envelope, self.names
        limits: dict[str, Any] = {"estimate": estimate, "lower": lower, "upper": upper}
        return Band(x=self.x, level=level, kind=kind, x_name=x_name, y_name=y_name, **limits)


@dataclass(frozen=True, eq=False)
class CurveSpace(Space):
    """A fit at its observed points, in one wavelet basis; a fit of logs stays in logs."""

    view: View

    @property
    def inference(self) -> Inference:
        return self.view.fitted.inference

    @property
    def functions(self) -> Basis:
        return wavelet_basis(self.inference.samples.x.size, self.inference.wavelet)

    @cached_property
    def cleaned(self) -> Array:
        """The samples, with the estimate in place of each outlier."""
        y, outliers = self.inference.samples.y.copy(), self.inference.samples.outliers
        y[outliers] = self.inference.observed.mean[outliers]
        return y

    @cached_property
    def data(self) -> NoisyCoefficients:
        # Dropped points must not come back through the data's centre.
        y = self.inference.samples.y if self.inference.spans_outliers else self.cleaned
        return NoisyCoefficients.of_curve(y, self.inference.noise, self.functions)

    @property
    def law(self) -> CoefficientLaw | None:
        return self.inference.observed.coefficient_law

    @property
    def prior(self) -> object:
        return self.inference.prior

    @cached_property
    def mean(self) -> Array:
        known = self.law
        return self.functions.analyse(self.inference.observed.mean) if known is None else known.mean

    @cached_property
    def x(self) -> NDArray[Any]:
        return self.view.sample_positions(self.inference.samples)

    @property
    def positions(self) -> NDArray[Any]:
        x = self.inference.samples.x
        return self.view.axis.values(np.interp(self.functions.positions, np.arange(x.size), x))

    @property
    def names(self) -> tuple[str, str]:
        return self.view.curve.x_name, self.view.fitted.curve.y_name

    @property
    def remark(self) -> str:
        return f", in the {self.functions.wavelet} basis" + ", in logs" * self.view.scale.log

    def coefficients(self, f: ArrayLike) -> Array:
        values = _rows(f)
        if values.ndim == 1:
            values = reference_values(self.view, f, "the curve")  # aligns a Series
        return self._analysed(np.apply_along_axis(self.view.observed_values, -1, values))[0]

    def candidate(self, f: Any) -> tuple[Array, Array]:
        # An array stands on the fit's x. Anything else can be read at the samples themselves.
        if callable(f) or not np.ndim(f):
            values = reference_values(replace(self.view, x=self.x), f, "the candidate")
        else:
            values = self.view.observed_values(reference_values(self.view, f, "the candidate"))
        if missing := np.sum(~np.isfinite(values)):
            raise ValueError(
                f"the candidate has no finite value at {missing} of the {values.size} observed x; "
                "it must span the whole curve"
            )
        return self._analysed(values)

    def source(self, count: int, rng: np.random.Generator, *, independent: bool) -> Source:
        posterior, basis = self.inference.observed, self.functions
        if not independent and (quick := recombination(posterior, basis, count, rng)):
            return quick
        if self.law is None:
            return CurveDraws(posterior, basis)
        return CoefficientDraws(self.law, basis, basis.points)

    def band(self, level: float) -> Band:
        return simultaneous_band(replace(self.view.fitted, x=self.x), level)

    def as_band(self, envelope: Envelope, level: float, kind: str) -> Band:
        estimate, lower, upper = map(self.view.scale.back, envelope)
        limits: dict[str, Any] = {"estimate": estimate, "lower": lower, "upper": upper}
        return Band(x=self.x, level=level, kind=kind, **limits | self.view.labels)

    def _analysed(self, values: Array) -> tuple[Array, Array]:
        curve = self.view.scale.forward(values)
        if not np.isfinite(curve).all():
            raise ValueError("the fit is of logs, so a curve to compare with it must be positive")
        return self.functions.analyse(curve), curve


def _rows(f: ArrayLike) -> Array:
    values = np.asarray(f, dtype=float)
    if values.ndim not in (1, 2):
        raise ValueError(f"expected one sequence or curve, or rows of them, not {values.shape}")
    if not np.isfinite(values).all():
        raise ValueError("the values to compare with the ball must be finite")
    return values

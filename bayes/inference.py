"""All that is known of one curve: what every question starts from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from wavecred.bayes.noise.model import Noise
from wavecred.bayes.posterior import FittedPosterior, Posterior, Prior
from wavecred.bayes.sampling.interpolation import interpolate
from wavecred.bayes.sampling.observations import Observations
from wavecred.bayes.two_readings import TwoReadings
from wavecred.wavelets.arrays import Array, Immutable, Indices, with_read_only_arrays


@dataclass(frozen=True, eq=False)
class Inference(Immutable):
    """Samples with their noise, and the posterior of the curve behind them. All x are floats.

    Attributes
    ----------
    samples : Observations
        Outliers included.
    posterior : FittedPosterior
    posterior_x : (m,) array
        The x of the samples that the prior saw, on which `posterior` stands.
    spans_outliers : bool
        Whether an outlier may be real. Otherwise it counts as missing.
    error_bars : bool
        Whether each row came with its own sd.
    prior, wavelet
        The user's choices, if any.
    notes : tuple of (label, text)
        Further lines for the summary.
    """

    samples: Observations
    posterior: FittedPosterior
    posterior_x: Array
    spans_outliers: bool = True
    error_bars: bool = False
    prior: Prior | None = None
    wavelet: str | None = None
    notes: tuple[tuple[str, str], ...] = ()

    def __setstate__(self, state: dict[str, Any]) -> None:
        samples = replace(state["samples"], noise=with_read_only_arrays(state["samples"].noise))
        super().__setstate__(state | {"samples": with_read_only_arrays(samples)})

    @property
    def noise(self) -> Noise:
        """The noise of the samples."""
        return self.samples.noise

    @property
    def possibly_real(self) -> Observations:
        """The samples that an average counts: outliers too, unless they were dropped."""
        return self.samples if self.spans_outliers else self.samples.without_outliers()

    @cached_property
    def observed(self) -> Posterior:
        """The posterior on ``samples.x``."""
        return self.at(self.samples.x)[0]

    def at(self, where: Array) -> tuple[Posterior, Indices | slice]:
        """Return the posterior on the samples and the sorted `where`, and their place in it.

        A band is calibrated on all of these points, so a coarse grid does not narrow it.
        """
        data, same = self.samples, np.array_equal(where, self.posterior_x)
        points = where if same else np.union1d(where, self.posterior_x)
        posterior = interpolate(self.posterior, self.posterior_x, points)
        spanned = data.outliers[np.isin(data.x[data.outliers], points, assume_unique=True)]
        if self.spans_outliers and spanned.size:
            at = np.searchsorted(points, data.x[spanned])
            posterior = TwoReadings(posterior, at, data.y[spanned], data.noise.sd[spanned])
        shown = slice(None) if points.size == where.size else np.searchsorted(points, where)
        return posterior, shown


@dataclass(frozen=True, eq=False)
class Cautious(Inference):
    """An `Inference` whose samples' noise errs on the safe side; `noise` describes it best."""

    plain_noise: Noise = field(kw_only=True)

    @property
    def noise(self) -> Noise:
        return self.plain_noise

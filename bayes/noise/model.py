"""The noise model that every prior and every question shares."""

from dataclasses import dataclass, field

import numpy as np

from wavecred.wavelets.arrays import Array

SHORT_CURVE = 500  # with fewer points, correlated noise can pass for white


@dataclass(frozen=True, eq=False)
class Noise:
    """Gaussian noise with Cov(e_i, e_j) = sd_i * sd_j * correlation[|i - j|].

    Attributes
    ----------
    sd : (n,) array
        Standard deviation at each observed point, in the data's units.
    correlation : (lags,) array
        Autocorrelation at lags of 0, 1, ... points, and zero beyond. ``[1.0]`` is white.
    dof : float
        Degrees of freedom behind the overall scale of `sd`; infinite if it was given.
    description : str
        The model in words, for the summary.
    chance_correlated, chance_changing : float
        The probability, from the curve alone, that the noise is correlated and that its size
        changes. Each is 0 where that was stated or measured apart from the curve.
    from_ties : bool
        Whether the size rests on the scatter of tied rows, and not on the curve's roughness.
    """

    sd: Array
    correlation: Array = field(default_factory=lambda: np.ones(1))
    dof: float = np.inf
    description: str = "white"
    chance_correlated: float = 0.0
    chance_changing: float = 0.0
    from_ties: bool = False

    @property
    def is_white(self) -> bool:
        return self.correlation.size == 1

    def of_sums(self, weights: Array, start: int = 0) -> tuple[Array, float]:
        """Return the covariance of ``weights @ noise[start:]`` for rows of weights, and its dof."""
        points = weights.shape[1]
        spread = weights * self.sd[start : start + points]
        if self.is_white:
            return spread @ spread.T, self.dof
        correlation = self.correlation[:points]
        length = 1 << (points + correlation.size).bit_length()
        coloured = np.fft.irfft(np.fft.rfft(spread, length) * power_spectrum(correlation, length))
        return coloured[:, :points] @ spread.T, self.dof

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Draw `count` noise curves, shape (count, n), taking `sd` as known."""
        n = self.sd.size
        if self.is_white:
            return self.sd * rng.standard_normal((count, n))
        # Circulant embedding; the margin keeps the two ends independent.
        length = 1 << (n + 2 * self.correlation.size).bit_length()
        spectrum = power_spectrum(self.correlation, length)
        white = np.fft.rfft(rng.standard_normal((count, length)))
        return self.sd * np.fft.irfft(white * np.sqrt(np.maximum(spectrum, 0)))[:, :n]


def power_spectrum(correlation: Array, length: int) -> Array:
    """Return unit noise's power at the frequencies of a real transform of `length` points."""
    wrapped = np.bincount(np.arange(correlation.size) % length, correlation, length)
    return 2 * np.fft.rfft(wrapped).real - 1

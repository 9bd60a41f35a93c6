"""The noise model for a curve, from what the user stated and what the data show."""

from dataclasses import dataclass

import numpy as np

from wavecred.bayes.correlation import (
    WHITE,
    Correlation,
    autoregressive,
    moving_average,
)
from wavecred.bayes.correlation_search import find_correlation
from wavecred.bayes.detail import noise_detail, noise_variance
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.noise_level import DOF_PER_POINT, find_variance
from wavecred.bayes.rounding import dithered, lattice_step, live_points
from wavecred.wavelets.arrays import Array, reads_backwards

_KINDS = {"constant": "", "varying": ", changing along x", "counts": ", growing with the signal"}
_NO_NOISE = "the data show no noise to estimate; if you know its size, give it as sigma"


@dataclass(frozen=True)
class NoiseSpec:
    """What the user said of the noise; None and "auto" leave it to the data."""

    correlation: Correlation | None = None
    insist_on_correlation: bool = False
    variance: str = "auto"

    @staticmethod
    def parse(text: str) -> "NoiseSpec":
        """Read "auto", "white", "correlated", "varying", "counts", "ar1:PHI" or "ma:WIDTH"."""
        name, _, number = str(text).lower().partition(":")
        plain = {
            "auto": NoiseSpec(),
            "white": NoiseSpec(WHITE, variance="constant"),
            "correlated": NoiseSpec(insist_on_correlation=True, variance="constant"),
            "varying": NoiseSpec(WHITE, variance="varying"),
            "counts": NoiseSpec(WHITE, variance="counts"),
        }
        if name in plain and not number:
            return plain[name]
        value = (
            float(number) if number.removeprefix("-").replace(".", "", 1).isdecimal() else np.nan
        )
        if name == "ar1" and abs(value) <= 0.99:
            return NoiseSpec(autoregressive(value), variance="constant")
        if name == "ma" and 1 <= value <= 1000 and value.is_integer():
            return NoiseSpec(moving_average(int(value)), variance="constant")
        raise ValueError(
            f"unknown noise {text!r}: use {', '.join(plain)}, ar1:PHI with PHI from -0.99 to 0.99, "
            "or ma:WIDTH with a whole WIDTH up to 1000"
        )


def estimate_noise(y: Array, relative_sd: Array, spec: NoiseSpec) -> Noise:
    """Return the noise of `y`, whose sd is `relative_sd` times a factor that may vary."""
    turn = -1 if reads_backwards(y) else 1
    y, relative_sd = y[::turn], relative_sd[::turn]
    live = live_points(y)
    if live.size == 0:
        raise ValueError(_NO_NOISE)
    values = dithered(y[live])
    correlation, ambiguous = _correlation(values, spec)
    detail, apart = noise_detail(values, correlation, relative_sd[live])
    variance, kind = find_variance(values[apart], detail, spec.variance, lattice_step(y))
    if np.ndim(variance):
        variance = np.interp(np.arange(y.size), live[apart], variance)
    sd = (np.sqrt(variance) * relative_sd)[::turn]
    dof = DOF_PER_POINT * live.size
    if spec.correlation is None:
        # What matters is then the noise in long averages, of which there are fewer.
        dof = max(dof / correlation.memory, min(dof, 16))
    description = correlation.name + _KINDS[kind]
    return Noise(sd, correlation.values, dof, description, ambiguous, kind == "varying")


def stated_noise(y: Array, sd: Array, spec: NoiseSpec) -> tuple[Noise, float | None]:
    """Return noise of the given `sd`, and the ratio of the scatter to it if they disagree."""
    if spec.variance in ("varying", "counts"):
        raise ValueError(f"noise={spec.variance!r} estimates the noise's size, so give no sigma")
    turn = -1 if reads_backwards(y) else 1
    live = live_points(y[::turn])
    assumed = spec.correlation or WHITE
    noise = Noise(sd, assumed.values, np.inf, assumed.name)
    if live.size == 0:
        return noise, None
    values, live_sd = y[::turn][live], sd[::turn][live]
    ratio = noise_variance(values, assumed, live_sd) ** 0.5
    correlation, ambiguous = _correlation(values, spec)
    if correlation is not assumed:
        # Correlated noise of the stated size has less fine detail than white. If the data do not,
        # what looked like correlation is signal.
        correlated_ratio = noise_variance(values, correlation, live_sd) ** 0.5
        if spec.insist_on_correlation or abs(np.log(correlated_ratio)) < abs(np.log(ratio)):
            noise = Noise(sd, correlation.values, np.inf, correlation.name, ambiguous)
            ratio = correlated_ratio
    disagrees = abs(np.log(ratio)) > 0.15 + 3 / np.sqrt(live.size)
    return noise, ratio if disagrees else None


def _correlation(y: Array, spec: NoiseSpec) -> tuple[Correlation, bool]:
    if spec.correlation is not None:
        return spec.correlation, False
    return find_correlation(y, insist=spec.insist_on_correlation)

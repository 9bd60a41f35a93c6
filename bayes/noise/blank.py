"""The noise of a curve, from a record of the noise alone."""

from dataclasses import dataclass, replace

import numpy as np

from wavecred.bayes.noise.model import Noise, power_spectrum
from wavecred.bayes.noise.pooling import nearby_mean, student, variance_score
from wavecred.bayes.noise.spread import stationary_noise
from wavecred.wavelets.arrays import Array
from wavecred.wavelets.octaves import cosine_transform, octave_gains, octaves

_ENOUGH = 2048  # points of a blank, however long the curve
_FEWEST = 16
_CLAIMED_DOF = 30
_LINE, _LINE_PASSES = 3.0, 3  # sds above the outline, which is then drawn again without it
_TOLERANCE = 0.15  # in the log of the sd, beyond chance


def shortest_blank(points: int) -> int:
    """Return the fewest points that tell more of a curve's noise than it does itself."""
    return max(min(points // 2, _ENOUGH), _FEWEST)


def noise_of_blank(record: Array, points: int) -> Noise:
    """Return the noise of `points` samples, by Welch's spectrum of stretches about as long."""
    length = min(points, record.size // 2 * 2)
    stretches = np.lib.stride_tricks.sliding_window_view(record - record.mean(), length)
    count = 4 * (record.size - length) // length + 1
    stretches = stretches[np.linspace(0, len(stretches) - 1, count).round().astype(int)]
    taper = np.sin(np.pi * (np.arange(length) + 0.5) / length) ** 2
    levels = stretches @ taper / taper.sum()
    tapered = (stretches - levels[:, None]) * taper
    power = np.mean(np.abs(np.fft.rfft(tapered, 2 * length)[:, :-1]) ** 2, axis=0) / (taper @ taper)
    # The taper hides the slowest swings, which cosines show without it.
    slowest = np.mean(cosine_transform(stretches)[:, :3] ** 2, axis=0)
    power[:3] = np.maximum(slowest, power[:3]) * [2, 1, 1]
    repeats = record.size / length
    spectrum = _smoothed(power + 1e-12 * power.mean(), repeats)
    # The blank holds few of the slowest swings, so its power there is raised.
    in_octave = (repeats * np.arange(_CLAIMED_DOF)).clip(2, _CLAIMED_DOF)[:length]
    spectrum[: in_octave.size] *= [student(dof) / student(_CLAIMED_DOF) for dof in in_octave]
    dof = min(_steady_dof(record, length), record.size / 4)
    noise = stationary_noise(np.ones(points), spectrum, dof, length)
    return replace(noise, description=f"that of a blank of {record.size} points")


def _smoothed(power: Array, dof: float) -> Array:
    """Smooth a periodogram in the log of the frequency, but keep the lines of a hum."""
    octave = np.log2(np.arange(power.size) / 4 + 1)
    below, columns = octave.astype(int), np.arange(power.size)
    outline, lines = power, np.zeros(power.size, dtype=bool)
    for _ in range(_LINE_PASSES):
        rest = np.where(lines, outline, power)
        logs = np.log([nearby_mean(rest, k) for k in range(below[-1] + 2)])
        outline = np.exp(logs[below, columns] + octave % 1 * np.diff(logs, axis=0)[below, columns])
        lines = variance_score(power / outline, 2 * dof) > _LINE
    return np.where(lines, power, outline)


def _steady_dof(record: Array, length: int) -> float:
    """Return how well the record foretells a stretch's variance; bursts make that poor."""
    pieces = np.array_split(record, max(record.size // length, 4))
    return (
        float(2 / (np.var(np.log([piece.var() + 1e-300 for piece in pieces]), ddof=1) + 1e-3)) + 3
    )


@dataclass(frozen=True, eq=False)
class Checked:
    """A blank's noise, raised where the curve shows more, and words for any contradiction."""

    noise: Noise
    warning: str


def checked(blank: Noise, shown: Noise, y: Array) -> Checked:
    """Compare a blank's noise with the size that the curve `y` has `shown` for it."""
    slack = _TOLERANCE + 2 * np.sqrt(0.5 / shown.dof)
    louder = np.log(shown.sd / blank.sd)
    weight = np.clip(2 * louder / slack - 1, 0, 1)
    noise = replace(
        blank, sd=blank.sd * np.exp(weight * louder), chance_changing=shown.chance_changing
    )
    if weight.any():
        noise = replace(noise, dof=1 / (1 / blank.dof + float(weight.max()) / shown.dof))
    if np.quantile(louder, 0.98) > slack:
        text = f"it is up to {np.exp(louder.max()):.2g} times as large, so the noise was scaled up"
        return Checked(noise, f"the curve's fine detail contradicts the blank: {text}")
    # A signal only adds detail, so less of it than the blank has is a contradiction too.
    gain = octave_gains(y.size)[0]
    expected = gain**2 @ power_spectrum(blank.correlation, 2 * y.size)[:-1] / y.size
    ratio = np.sqrt(np.mean((next(octaves(y)) / blank.sd) ** 2) / max(expected, 1e-12))
    if ratio < np.exp(-2 * _TOLERANCE - 3 / np.sqrt(y.size)):
        text = f"it is only {ratio:.2g} times as large, so the band may be too wide"
        return Checked(noise, f"the curve's fine detail contradicts the blank: {text}")
    return Checked(noise, "")

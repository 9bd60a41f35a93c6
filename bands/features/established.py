"""The rises, falls, peaks and dips that the samples establish, whatever the curve."""

import numpy as np

from wavecred.bands.curves.sample_means import local_dof, sample_means
from wavecred.bands.features.outlines import find_lines, settings
from wavecred.bands.features.peaks import Line, measure
from wavecred.bands.features.slopes import find_changes, stretches, turns
from wavecred.bayes.inference import Inference
from wavecred.bayes.noise.model import Noise
from wavecred.bayes.sampling.observations import Observations
from wavecred.wavelets.arrays import Array

Feature = tuple[str, int, int, int]  # the kind, and its first, last and best place among samples


def established_features(inference: Inference, level: float) -> tuple[Observations, list[Feature]]:
    """Return the samples used, and the features in their order."""
    data, f = _samples(inference)
    return data, _features(data, f, inference.error_bars, level)


def established_lines(
    inference: Inference, level: float, dip: bool | None, period: float | None
) -> tuple[Observations, list[Line]]:
    """Return the samples used, and the lines of a peak table.

    With a `period`, the samples and the lines run on for half of it past each end.
    """
    data, f = _samples(inference)
    if period is not None:
        data, f = _unrolled(data, f, period)
    signs = {"peak": 1, "dip": -1}
    rows = _features(data, f, inference.error_bars, level)
    turned = np.array([(row[3], signs[row[0]]) for row in rows if row[0] in signs], dtype=int)
    places, pointing = turned.reshape(-1, 2).T
    outlines = find_lines(data.x, f, places, pointing, dip)
    placed = zip(outlines, settings(data.x, f, outlines), strict=True)
    dof = local_dof(data, inference.error_bars)
    return data, [measure(data, f, outline, setting, dof, level) for outline, setting in placed]


def _samples(inference: Inference) -> tuple[Observations, Array]:
    """Return the samples, and the estimate at them."""
    # What the other points show is true whether a far-out point is a glitch or a real spike.
    data = inference.samples.without_outliers()
    return data, np.interp(data.x, inference.posterior_x, inference.posterior.mean)


def _unrolled(data: Observations, f: Array, period: float) -> tuple[Observations, Array]:
    laps, rows = np.divmod(np.arange(-(f.size // 2), f.size + f.size // 2), f.size)
    noise = Noise(data.noise.sd[rows], data.noise.correlation, data.noise.dof)
    x = data.x[rows] + laps * period
    return Observations(x, data.y[rows], noise, data.row_sd[rows], data.outliers), f[rows]


def _features(data: Observations, f: Array, error_bars: bool, level: float) -> list[Feature]:
    rises, falls = find_changes(sample_means(data, error_bars), local_dof(data, error_bars), level)
    rows = [("rise", *group) for group in stretches(rises)]
    rows += [("fall", *group) for group in stretches(falls)]
    extreme = 0
    for is_peak, first, last in turns(rises, falls):
        # Neighbouring intervals overlap, and their positions must keep their order.
        earliest = min(max(first, extreme) + 1, last - 1)
        inside = f[earliest:last]
        extreme = earliest + int(inside.argmax() if is_peak else inside.argmin())
        rows.append(("peak" if is_peak else "dip", first, last, extreme))
    # A split is named by the point after it, so a rise comes before its peak and a fall after.
    return sorted(rows, key=lambda row: (row[3], row[0] in ("peak", "dip")))

"""The rises, falls, peaks and dips that the samples establish, whatever the curve."""

import numpy as np

from wavecred.bands.curves.sample_means import local_dof, sample_means
from wavecred.bands.features.linear import student_quantile
from wavecred.bands.features.outlines import find_lines, settings
from wavecred.bands.features.peaks import Line, measure
from wavecred.bands.features.slopes import find_changes, stretches, turns
from wavecred.bayes.inference import Inference
from wavecred.bayes.sampling.observations import Observations


def established_features(
    inference: Inference, level: float
) -> tuple[Observations, list[tuple[str, int, int, int]]]:
    """Return the samples used, and each feature's kind, first, last and best place among them."""
    # What the other points show is true whether a far-out point is a glitch or a real spike.
    data = inference.samples.without_outliers()
    means = sample_means(data, inference.error_bars)
    rises, falls = find_changes(means, local_dof(data, inference.error_bars), level)
    rows = [("rise", *group) for group in stretches(rises)]
    rows += [("fall", *group) for group in stretches(falls)]
    extreme = 0
    for is_peak, first, last in turns(rises, falls):
        # Neighbouring intervals overlap, and their positions must keep their order.
        earliest = min(max(first, extreme) + 1, last - 1)
        inside = inference.posterior.mean[earliest:last]
        extreme = earliest + int(inside.argmax() if is_peak else inside.argmin())
        rows.append(("peak" if is_peak else "dip", first, last, extreme))
    # A split is named by the point after it, so a rise comes before its peak and a fall after.
    rows.sort(key=lambda row: (row[3], row[0] in ("peak", "dip")))
    return data, rows


def established_lines(
    inference: Inference, level: float, dip: bool | None
) -> tuple[Observations, list[Line]]:
    """Return the samples used, and the lines of a peak table."""
    data, rows = established_features(inference, level)
    turned = np.array(
        [(at, 1 if kind == "peak" else -1) for kind, _, _, at in rows if kind in ("peak", "dip")],
        dtype=int,
    ).reshape(-1, 2)
    f = np.interp(data.x, inference.posterior_x, inference.posterior.mean)
    q = student_quantile(local_dof(data, inference.error_bars), level)
    outlines = find_lines(data.x, f, turned[:, 0], turned[:, 1], dip)
    placed = zip(outlines, settings(data.x, f, outlines), strict=True)
    return data, [measure(data, f, outline, setting, q) for outline, setting in placed]

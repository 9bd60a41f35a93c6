"""The printed summary of a fit: what was estimated and what was assumed."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wavecred.bayes.adaptive import AdaptivePosterior
from wavecred.bayes.noise.model import SHORT_CURVE
from wavecred.bayes.point_offsets import WithPointOffsets
from wavecred.bayes.sampling.spacing import uneven_share

if TYPE_CHECKING:
    from wavecred.fitting import Fit

_MOST_LISTED = 8


def summarise(fit: "Fit") -> str:
    """Return a title and a few labelled lines."""
    lines = {
        "points": _points(fit),
        "noise": _noise(fit),
        "warning": _disagreement(fit),
        "outliers": _outliers(fit),
        "prior": fit.model.description,
        "assumes": _assumptions(fit),
    }
    wrapped = [
        textwrap.fill(text, 100, initial_indent=f"  {label:<10}", subsequent_indent=" " * 12)
        for label, text in lines.items()
        if text
    ]
    return "\n".join([f"Fit of {fit.curve.y_name} against {fit.curve.x_name}", *wrapped])


def spell(x: NDArray[Any]) -> list[str]:
    """Return numbers or dates as short text."""
    if x.dtype.kind == "M":
        return [str(text) for text in np.datetime_as_string(x, unit="auto")]
    if x.dtype.kind == "m":
        return [f"{value:.8g} s" for value in x / np.timedelta64(1, "s")]
    return [f"{value:.8g}" if x.dtype.kind == "f" else str(value) for value in x]


def _points(fit: "Fit") -> str:
    data, missing = fit.data, int(np.isnan(fit.curve.y).sum())
    first, last = spell(fit.to_x(data.x[[0, -1]]))
    parts = [f"{data.x.size} from {first} to {last}"]
    parts.append("unevenly spaced" if uneven_share(data.x) else "evenly spaced")
    if missing:
        parts.append(f"{missing} row{'s' * (missing > 1)} without a value")
    if fit.curve.y.size - missing > data.x.size:
        parts.append(f"averaged from {fit.curve.y.size - missing} rows with tied x")
    return ", ".join(parts)


def _noise(fit: "Fit") -> str:
    noise, low, high = fit.data.noise, fit.data.row_sd.min(), fit.data.row_sd.max()
    size = f"sd {low:.3g}" if high < 1.001 * low else f"sd from {low:.3g} to {high:.3g}"
    if fit.data.rescaled:
        origin = "the error bars, scaled up"
    else:
        origin = "as given" if np.isinf(noise.dof) else "estimated"
    lag = "" if noise.is_white else f"; lag-1 correlation {noise.correlation[1]:.2f}"
    doubt = "; a rough signal would look alike, so the band is wider to allow for both"
    return f"{noise.description}{lag}; {size}, {origin}{doubt * noise.ambiguous}"


def _disagreement(fit: "Fit") -> str:
    ratio = fit.data.scatter_ratio
    if ratio is None:
        return ""
    given = "given sigma" if fit.curve.error is None else "error bars"
    if fit.data.rescaled:
        outcome = "so they were multiplied by that; state the noise as white to keep them"
    else:
        outcome = f"so the band may be too {'narrow' if ratio > 1 else 'wide'}"
    return f"the scatter contradicts the {given}: it is {ratio:.2g} times as large, {outcome}"


def _outliers(fit: "Fit") -> str:
    where = fit.data.x[fit.data.outliers]
    if where.size == 0:
        return ""
    listed = ", ".join(spell(fit.to_x(where[:_MOST_LISTED]))) + ", ..." * (
        where.size > _MOST_LISTED
    )
    treatment = "the band spans both readings there" if fit.spans_outliers else "dropped"
    return f"{where.size} lone far-out point{'s' * (where.size > 1)}, at {listed}; {treatment}"


def _assumptions(fit: "Fit") -> str:
    if isinstance(fit.model, AdaptivePosterior | WithPointOffsets):
        text = "Gaussian noise; fine detail shows itself at the next coarser scales"
    else:
        text = "Gaussian noise; the curve is typical of the prior, or the band can miss"
    if fit.data.noise.is_white and fit.data.x.size < SHORT_CURVE:
        text += "; no correlation, which so few points cannot confirm"
    if fit.x.size != fit.model_x.size:
        text += "; between samples the curve bends no more than it does nearby"
    return text

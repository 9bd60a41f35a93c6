"""The printed summary of a fit: what was estimated and what was assumed."""

import textwrap

import numpy as np

from wavecred.axis import spell
from wavecred.bayes.noise.model import SHORT_CURVE
from wavecred.bayes.sampling.spacing import uneven_share
from wavecred.results.noise import describe
from wavecred.view import View

_MOST_LISTED = 8


def summarise(view: View) -> str:
    """Return a title and a few labelled lines."""
    lines = {
        "points": _points(view),
        **view.remarks,
        "noise": describe(view),
        "warning": _disagreement(view),
        "outliers": _outliers(view),
        **dict(view.inference.notes),
        "prior": view.inference.posterior.description,
        "assumes": _assumptions(view),
    }
    wrapped = [
        textwrap.fill(text, 100, initial_indent=f"  {label:<10}", subsequent_indent=" " * 12)
        for label, text in lines.items()
        if text
    ]
    return "\n".join([f"Fit of {view.curve.y_name} against {view.curve.x_name}", *wrapped])


def _points(view: View) -> str:
    data, missing = view.inference.samples, int(np.isnan(view.curve.y).sum())
    first, last = spell(view.axis.values(data.x[[0, -1]]))
    parts = [f"{data.x.size} from {first} to {last}"]
    parts.append("unevenly spaced" if uneven_share(data.x) else "evenly spaced")
    if missing:
        parts.append(f"{missing} row{'s' * (missing > 1)} without a value")
    seen = view.fitted_x()
    if seen.size > max(np.unique(seen).size, data.x.size):
        parts.append(f"averaged from {seen.size} rows with tied x")
    return ", ".join(parts)


def _disagreement(view: View) -> str:
    ratio = view.inference.samples.scatter_ratio
    if ratio is None:
        return ""
    given = "given sigma" if view.curve.error is None else "error bars"
    if view.inference.samples.rescaled:
        outcome = "so they were multiplied by that; state the noise as white to keep them"
    else:
        outcome = f"so the band may be too {'narrow' if ratio > 1 else 'wide'}"
    return f"the scatter contradicts the {given}: it is {ratio:.2g} times as large, {outcome}"


def _outliers(view: View) -> str:
    where = view.inference.samples.x[view.inference.samples.outliers]
    if where.size == 0:
        return ""
    listed = ", ".join(spell(view.axis.values(where[:_MOST_LISTED]))) + ", ..." * (
        where.size > _MOST_LISTED
    )
    treatment = "the band spans both readings there" if view.inference.spans_outliers else "dropped"
    return f"{where.size} lone far-out point{'s' * (where.size > 1)}, at {listed}; {treatment}"


def _assumptions(view: View) -> str:
    text = f"Gaussian noise; {view.inference.posterior.assumption}"
    if view.inference.noise.is_white and view.inference.samples.x.size < SHORT_CURVE:
        text += "; no correlation, which so few points cannot confirm"
    if view.x.size != view.inference.posterior_x.size:
        text += "; between samples the curve bends no more than it does nearby"
    return text

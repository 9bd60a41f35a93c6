"""The options `log=` and `bounds=`, checked against the data."""

import warnings
from numbers import Real

import numpy as np

from wavecred.axis import spell
from wavecred.bayes.scale import Scale
from wavecred.view import View
from wavecred.wavelets.arrays import Array

type Bounds = tuple[float | None, float | None] | None

_CONTRADICTION = 6.0  # posterior sds


def chosen_scale(y: Array, log: bool = False, bounds: Bounds = None) -> Scale:
    """Return the scale for values of any shape, with NaN for those that are missing."""
    if not isinstance(log, bool | np.bool_):
        raise ValueError(f"log must be True or False, not {log!r}")
    if log and (bad := y[y <= 0]).size:
        raise ValueError(
            f"a fit in logs needs positive values, but {bad.size} of them "
            f"{'is' if bad.size == 1 else 'are'} not, such as {bad[0]:g}; "
            "a lower bound of 0 keeps a band from going negative without logs"
        )
    if bounds is None:
        return Scale(bool(log), 0.0 if not log and _are_counts(y[~np.isnan(y)]) else -np.inf)
    lower, upper = _limits(bounds)
    if log and upper <= 0:
        raise ValueError(f"a fit in logs needs a positive upper bound, not {upper:g}")
    return Scale(bool(log), lower, upper)


def warn_if_contradicted(view: View) -> None:
    """Warn if the curve plainly passes a bound, where its band would shrink to nothing."""
    if not view.scale.is_bounded:
        return
    fitted = view.fitted.inference
    mean, (lower, upper) = (
        fitted.posterior.mean,
        view.scale.forward([view.scale.lower, view.scale.upper]),
    )
    beyond = np.maximum(lower - mean, mean - upper)
    if (beyond > 0).any() and (beyond > _CONTRADICTION * np.sqrt(fitted.posterior.variance)).any():
        worst = int(beyond.argmax())
        (place,) = spell(view.axis.values(fitted.posterior_x[[worst]]))
        value = view.inference.posterior.mean[worst]
        message = f"the data contradict the bounds: at {place} the curve is near {value:.3g}"
        warnings.warn(f"{message}, but the band is held within them", stacklevel=3)


def _limits(bounds: Bounds) -> tuple[float, float]:
    pair = (
        list(bounds)
        if isinstance(bounds, tuple | list | np.ndarray) and np.iterable(bounds)
        else []
    )
    if len(pair) == 2 and all(end is None or isinstance(end, Real) for end in pair):
        lower = -np.inf if pair[0] is None else float(pair[0])
        upper = np.inf if pair[1] is None else float(pair[1])
        if lower < upper:
            return lower, upper
    raise ValueError(
        f"bounds must be a lower and a higher number, or None for either, not {bounds!r}"
    )


def _are_counts(values: Array) -> bool:
    """Say whether the values are 0, 1, 2, ... times one unit, such as counts per second."""
    if values.size == 0 or values.min() < 0:
        return False
    if (values == values.round()).all():
        return True
    levels = np.unique(np.append(values, 0))
    unit = np.diff(levels).min()
    # Past this, floats could no longer tell a multiple from any other value.
    if levels[-1] > 1e5 * unit:
        return False
    multiples = levels / (levels[-1] / np.round(levels[-1] / unit))
    return bool(np.abs(multiples - multiples.round()).max() < 1e-6)

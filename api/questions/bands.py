"""The simultaneous band and the pointwise interval."""

from wavecred.bands.critical.values import pointwise_critical_value, simultaneous_critical_value
from wavecred.bands.curves.limits import limits
from wavecred.progress import waiting
from wavecred.results.band import Band
from wavecred.view import View


def simultaneous_band(view: View, level: float) -> Band:
    """See `Fit.band`."""
    with waiting("calibrating", view.x.size):
        q = simultaneous_critical_value(view.fitted.reported[0], level)
    return _band(view, level, q, "simultaneous band")


def pointwise_band(view: View, level: float) -> Band:
    """See `Fit.pointwise`."""
    q = pointwise_critical_value(view.fitted.reported[0], level)
    return _band(view, level, q, "pointwise interval")


def _band(view: View, level: float, critical_value: float, kind: str) -> Band:
    posterior, shown = view.fitted.reported
    lower, upper = limits(posterior, critical_value)
    return Band(
        x=view.x,
        estimate=view.mean,
        lower=view.scale.back(lower[shown]),
        upper=view.scale.back(upper[shown]),
        level=float(level),
        kind=kind,
        critical_value=critical_value,
        **view.labels,
    )

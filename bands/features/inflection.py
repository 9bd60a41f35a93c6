"""The steepest point of one smooth transition, from a series fitted to its samples.

The posterior allows for fine detail anywhere, which leaves the place of the greatest slope vague.
Where the slope is a single hump, many samples wide, a short series places it far better.
"""

from dataclasses import replace

import numpy as np

from wavecred.bands.curves.sample_means import local_dof
from wavecred.bands.features.extreme import Extreme
from wavecred.bands.features.linear import sum_reach
from wavecred.bands.features.outlines import CORE, between, half_crossings
from wavecred.bands.features.profiles import FWHM_PER_SD, GRID, StepTerms, apex_limits, fit_series
from wavecred.bands.features.rates import Gradient
from wavecred.bayes.inference import Inference
from wavecred.wavelets.arrays import Array

_FEWEST_SAMPLES = 3  # on the hump's upper half
_SPARE_TERMS = 2, 4  # a second derivative feels what a series leaves out, so the limits span both


def sharpened(
    inference: Inference, vague: Extreme, within: Array, sign: int, level: float
) -> Extreme:
    """Return narrower limits than the posterior's `vague` ones, if a series can give them.

    It can if the slope falls to half on both sides, and no other hump among the x `within` is a
    rival. The result must also lie within the posterior's limits, which catch a poor fit.
    """
    along = inference.posterior_x
    slopes = sign * Gradient.on(along)(inference.posterior.mean)
    top = int(np.abs(along - vague.position[0]).argmin())
    left, right = half_crossings(along, slopes, top)
    if slopes[top] <= 0 or left <= along[0] or right >= along[-1]:
        return vague
    data, centre, width = inference.samples.without_outliers(), (left + right) / 2, right - left
    span = between(data.x, centre - CORE * width / 2, centre + CORE * width / 2)
    x, y = data.x[span], sign * (data.y[span] - data.y[span.start])
    elsewhere = (along >= vague.position[1]) & (along <= vague.position[2])
    elsewhere &= np.abs(along - centre) > width
    if (slopes[elsewhere] > slopes[top] / 2).any():
        return vague
    if np.count_nonzero((x > left) & (x < right)) < _FEWEST_SAMPLES or x.size < 8:
        return vague

    grid, terms = left + width * GRID, StepTerms(x[0], x[-1], centre, width / FWHM_PER_SD)
    law = data.noise, span.start, local_dof(data, inference.error_bars), level
    found, nudge = [], 1e-4 * width
    for spare in _SPARE_TERMS:
        solve, misfit = fit_series(terms, x, y, data.noise, span.start, spare)
        coefficients, weights = solve @ y, misfit * solve
        basis = (terms(grid + nudge, len(solve)) - terms(grid - nudge, len(solve))) / (2 * nudge)
        best = int((basis @ coefficients).argmax())
        if best in (0, grid.size - 1):
            return vague
        slope, reach = sign * basis[best] @ coefficients, sum_reach(basis[best] @ weights, *law)
        apex = apex_limits(grid, basis, coefficients, best, weights, *law)
        found.append([apex, (slope, slope - reach, slope + reach)])
    position, size = ((fits[0, 0], fits.min(), fits.max()) for fits in np.swapaxes(found, 0, 1))
    # A fine wave on the hump, which the series smooths over, may be real.
    position = position[0], min(position[1], vague.position[0]), max(position[2], vague.position[0])
    pairs = (position, vague.position), (size, vague.size)
    agree = all(wide[1] <= narrow[0] <= wide[2] for narrow, wide in pairs)
    narrower = position[2] - position[1] < vague.position[2] - vague.position[1]
    if not (agree and narrower and within[0] < position[1] and position[2] < within[-1]):
        return vague
    return replace(vague, size=size, position=position, sizes=np.empty(0), positions=np.empty(0))

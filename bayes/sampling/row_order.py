"""Telling which of two orders a model's values were meant in."""

import numpy as np

from wavecred.wavelets.arrays import Array

_PLAIN = 20.0  # twice a log likelihood ratio; chance reaches it less than once in 100,000
_FEWEST_EFFECTIVE = 10  # a wrong model leaves smooth residuals, which still say something
_SCALE = 4.0  # how far the model's size may be from the data's


def plainly_fits_better(y: Array, model: Array, rival: Array) -> bool:
    """Say whether `model` follows `y`, up to an offset, far better than `rival` does."""
    known = ~np.isnan(y + model + rival)
    if known.sum() < 3:
        return False
    y, model, rival = (values[known] - values[known].mean() for values in (y, model, rival))
    size = np.abs(model).max()
    if size == 0:
        return False
    y, model, rival = y / size, model / size, rival / size
    if not 1 / _SCALE < (y @ model) / (model @ model) < _SCALE:
        return False
    left = y - model
    misfit, rival_misfit = left @ left, np.sum((y - rival) ** 2)
    correlation = max(left[1:] @ left[:-1] / misfit, 0.0) if misfit else 0.0
    effective = max(y.size * (1 - correlation) / (1 + correlation), min(y.size, _FEWEST_EFFECTIVE))
    return bool(rival_misfit > misfit * np.exp(_PLAIN / effective))

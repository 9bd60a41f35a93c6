"""The one way in which a simulation asserts a rate: ``from rates import assert_rate``."""

import numpy as np
from scipy.stats import binom


def assert_rate(outcomes, *, at_least=0.0, at_most=1.0, risk=1e-3):
    """Assert that independent yes-or-no outcomes agree with a true rate within these limits.

    At a limit, a share `risk` of seeds fails. Too few outcomes to contradict it are refused.
    """
    outcomes = np.asarray(outcomes, dtype=bool)
    hits, count = int(outcomes.sum()), outcomes.size
    fewest, most = binom.ppf(risk, count, at_least), binom.isf(risk, count, at_most)
    if (at_least > 0 and fewest <= 0) or (at_most < 1 and most >= count):
        raise ValueError(f"{count} outcomes could never contradict that rate")
    if at_least <= 0 and at_most >= 1:
        raise ValueError("give at_least or at_most")
    if not fewest <= hits <= most:
        raise AssertionError(f"{hits} of {count} is no rate from {at_least} to {at_most}")

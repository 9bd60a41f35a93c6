"""The prior's noises have the size and the spectrum that the networks are told of."""

import numpy as np
import pytest

from wavecred.bayes.population import noises


@pytest.mark.parametrize("seed", range(4))
def test_skewed_noise_has_unit_variance_and_the_stated_correlation(seed):
    rng, taps = np.random.default_rng(seed), np.full(4, 0.5)
    normal = np.convolve(rng.normal(size=1_000_000), taps, "valid")
    values, power = noises.skewed(normal, np.abs(np.fft.rfft(taps, 64)) ** 2, rng)
    seen = [values[lag:] @ values[: values.size - lag] / values.size for lag in range(6)]
    np.testing.assert_allclose(seen, np.fft.irfft(power)[:6], atol=0.025)
    assert abs(values.mean()) < 0.01
    assert abs(np.mean(values**3)) > 0.7

"""The steps of a fit: rows, samples, noise, posterior."""

import numpy as np

from wavecred.bayes.adaptive import Adaptive
from wavecred.bayes.inference import Inference
from wavecred.bayes.noise_estimation import NoiseSpec
from wavecred.bayes.posterior import Prior
from wavecred.bayes.sampling.observations import observe
from wavecred.bayes.sampling.spacing import condition_on_uneven
from wavecred.wavelets.arrays import Array


def infer(
    x: Array,
    y: Array,
    sigma: Array | float | None = None,
    *,
    noise: str = "auto",
    outliers: str = "span",
    prior: Prior | None = None,
    wavelet: str | None = None,
) -> Inference:
    """Return what finite rows, in any order, say of their curve. The options are `fit`'s."""
    samples = observe(x, y, sigma, NoiseSpec.parse(noise), keep_outliers=outliers == "keep")
    clean = samples.without_outliers()
    if prior is None:
        posterior = condition_on_uneven(Adaptive(), clean.x, clean.y, clean.noise, wavelet)
    else:
        posterior = prior.condition(clean.y, clean.noise, wavelet)
    return Inference(
        samples,
        posterior,
        clean.x,
        spans_outliers=outliers == "span",
        error_bars=isinstance(sigma, np.ndarray),
        prior=prior,
        wavelet=wavelet,
    )

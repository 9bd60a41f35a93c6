"""Which weights serve a curve: each network has general ones, and others for other lengths."""

from math import inf

from wavecred.bayes.network.backend import Weights, fitted

# Each set's file, and the most points that it serves.
SETS = {
    "reader": {"few_reader": 36, "reader": inf},
    "shrinker": {"few_shrinker": 36, "short_shrinker": 450, "shrinker": 8000, "long_shrinker": inf},
}


def shipped(network: str, points: int) -> Weights:
    """Return the weights of the "reader" or the "shrinker" for a curve of this length."""
    return fitted(next(name for name, most in SETS[network].items() if points <= most))

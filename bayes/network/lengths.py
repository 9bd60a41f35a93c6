"""Which weights serve a curve: each network has general ones, and others for shorter curves."""

from wavecred.bayes.network.backend import Weights, fitted

# Each set's file, and the most points that it serves. It was trained on from the set before it.
SETS = {
    "reader": {"reader": float("inf"), "few_reader": 36},
    "shrinker": {"shrinker": float("inf"), "short_shrinker": 450, "few_shrinker": 36},
}


def shipped(network: str, points: int) -> Weights:
    """Return the weights of the "reader" or the "shrinker" for a curve of this length."""
    return fitted([name for name, most in SETS[network].items() if points <= most][-1])

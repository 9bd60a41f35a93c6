"""Simultaneous credible bands for noisy curves, from wavelet posteriors."""

# Each name loads on first use, which keeps the command quick.
lazy from wavecred import conditions
lazy from wavecred.bayes.priors.gaussian import Gaussian
lazy from wavecred.bayes.priors.spike_slab import SpikeSlab
lazy from wavecred.curve import Curve
lazy from wavecred.differences import difference
lazy from wavecred.files.many import read_many
lazy from wavecred.files.reading import read
lazy from wavecred.fitted import Fit
lazy from wavecred.fitting import fit
lazy from wavecred.many import FailedFit, fit_many
lazy from wavecred.replicates import fit_replicates
lazy from wavecred.results.band import Band
lazy from wavecred.sets.comparison import compare
lazy from wavecred.sets.honest import honest_ball
lazy from wavecred.sets.sequence import fit_sequence
lazy from wavecred.studies.coverage import Coverage, coverage

__all__ = [
    "Band",
    "Coverage",
    "Curve",
    "FailedFit",
    "Fit",
    "Gaussian",
    "SpikeSlab",
    "compare",
    "conditions",
    "coverage",
    "difference",
    "fit",
    "fit_many",
    "fit_replicates",
    "fit_sequence",
    "honest_ball",
    "read",
    "read_many",
]

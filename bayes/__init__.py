"""Noise models, priors and posteriors."""

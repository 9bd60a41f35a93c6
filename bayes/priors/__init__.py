"""Priors, and the posteriors that they give."""

"""Credible and confidence sets, on curves and on sequences."""

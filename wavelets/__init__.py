"""Samples to wavelet coefficients and back."""

"""Credible bands and balls, and the conditions under which they cover."""

"""Balls, bands from balls, honest balls and signal-strength conditions."""

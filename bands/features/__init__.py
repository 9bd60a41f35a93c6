"""Rises, peaks, areas and other numbers that describe a curve."""

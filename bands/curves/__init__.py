"""Bands: simultaneous, averaged, and for a difference."""

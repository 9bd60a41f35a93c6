"""Curves that repeat: on a circle, and as a trend plus a cycle."""

"""Fits the default prior's numbers to simulations; `benchmarks/train.py` runs it."""

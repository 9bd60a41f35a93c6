"""Simultaneous credible bands for noisy curves, from wavelet posteriors."""

import lazy_loader

# The names are listed in __init__.pyi and load on first use, which keeps the command quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

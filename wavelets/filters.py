"""Orthogonal filter pairs from PyWavelets."""

from functools import cache

import numpy as np
import pywt

from wavecred.wavelets.arrays import Array

# dmey also claims to be orthogonal, but is off by 1e-2.
FAMILIES = ("haar", "db", "sym", "coif")


@cache
def filters(wavelet: str) -> tuple[Array, Array]:
    """Return the low-pass and high-pass synthesis filters of an orthogonal wavelet."""
    name = str(wavelet).lower()
    if not any(name in pywt.wavelist(family) for family in FAMILIES):
        raise ValueError(
            f"wavelet {wavelet!r} is not an orthogonal wavelet: "
            "use haar, dbN, symN or coifN, such as 'db4'"
        )
    bank = pywt.Wavelet(name)
    return np.array(bank.rec_lo), np.array(bank.rec_hi)

"""Fit curves with a peer written in Python; files are as for `mgcv_band.R`.

Usage: python_peers.py INPUT OUTPUT POINTS pygam|skimage

It runs in an environment of its own, since the peers need an older Python and scipy.
"""

from tables import timed_rows  # isort: skip  (it sets the threads before numpy loads)

import sys

import numpy as np
from numpy.typing import NDArray
from pygam import LinearGAM, s
from skimage.restoration import denoise_wavelet

type Array = NDArray[np.float64]


def pygam(y: Array) -> tuple[Array, Array]:
    x = (np.arange(y.size) + 0.5) / y.size
    lower, upper = LinearGAM(s(0, n_splines=100)).fit(x, y).confidence_intervals(x, 0.95).T
    return (lower + upper) / 2, (upper - lower) / 2


def skimage(y: Array) -> tuple[Array, Array]:
    return denoise_wavelet(y, wavelet="sym8"), np.full(y.size, np.nan)


if __name__ == "__main__":
    given, returned, points, name = sys.argv[1:]
    curves = np.fromfile(given).reshape(-1, int(points))
    timed_rows({"pygam": pygam, "skimage": skimage}[name], curves).tofile(returned)

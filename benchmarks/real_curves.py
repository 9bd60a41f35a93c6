"""The real curves on which the default band is measured: the examples, and others not shipped."""

from pathlib import Path

import numpy as np

import wavecred as wc

_EXAMPLES = Path(__file__).parents[1] / "examples/data"
_SHIPPED = ("nile.csv", "co2.csv", "OO_comma.txt", "GLB.Ts+dSST.csv")
_OTHERS = ("*.rruff", "*.jdx", "*.mjd", "well_log.txt", "ecg.txt", "official.csv", "short/*.csv")
_COLUMNS = {
    "GLB.Ts+dSST.csv": {"x": "Year", "y": "J-D"},
    "official.csv": {"y": "d0001"},
    "lc_1.3567.1310.B.mjd": {"x": "MJD", "y": "Mag", "error": "Err"},
}


def real_curves(folder: Path | None) -> dict[str, wc.Curve]:
    """Return the curves by name, with the first scan of each of the folder's repeats/*.npz."""
    paths, scans = [_EXAMPLES / name for name in _SHIPPED], []
    if folder:
        paths += [path for pattern in _OTHERS for path in sorted(folder.glob(pattern))]
        scans = sorted(folder.glob("repeats/*.npz"))
    curves = {path.name: wc.read(path, **_COLUMNS.get(path.name, {})) for path in paths}
    for path in scans:
        with np.load(path) as arrays:
            curves[path.stem] = wc.Curve(
                x=arrays["x"].astype(float), y=arrays["Y"][0].astype(float)
            )
    return curves

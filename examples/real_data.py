"""The pictures of the real examples in the README and docs/real-data.md.

Run: python examples/real_data.py [FOLDER]
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import wavecred as wc
from wavecred.commands import main

DATA = Path(__file__).parent / "data"

if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else ".")
    columns = ["--x", "Year", "--y", "J-D"]
    main(["fit", str(DATA / "GLB.Ts+dSST.csv"), *columns, "--plot", str(folder / "warming.png")])
    main(["fit", str(DATA / "OO_comma.txt"), "--plot", str(folder / "spectrum.png")])

    days = np.arange("1963-01-01", "1967-01-01", dtype="datetime64[D]")
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    ax = wc.fit(wc.read(DATA / "co2.csv")).at(days).band().plot(figure.subplots())
    ax.set(xlim=(days[0], days[-1]), ylim=(311, 329))
    figure.savefig(folder / "co2.png", dpi=110)

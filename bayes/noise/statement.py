"""What a user may state about the noise."""

from dataclasses import dataclass

import numpy as np

from wavecred.wavelets.arrays import Array

_WHITE = np.ones(1)


@dataclass(frozen=True, eq=False)
class Statement:
    """Each field that is None is left to the data.

    Attributes
    ----------
    correlated, changing : bool or None
    correlation : (lags,) array or None
    name : str
        That of `correlation`.
    sized : bool
        Whether the given sds are the noise's own, and not only in proportion to them.
    may_rescale : bool
        Whether sds that are plainly too small are to be scaled up.
    """

    correlated: bool | None = None
    changing: bool | None = None
    correlation: Array | None = None
    name: str = "white"
    sized: bool = False
    may_rescale: bool = False

    @staticmethod
    def parse(text: str, sigma: Array | float | None = None) -> Statement:
        """Read "auto", "white", "correlated", "varying", "counts", "ar1:PHI" or "ma:WIDTH"."""
        name, _, number = str(text).lower().partition(":")
        sized = sigma is not None
        if name in ("varying", "counts") and not number:
            if sized:
                raise ValueError(f"noise={name!r} estimates the noise's size, so give no sigma")
            return Statement(changing=True, correlation=_WHITE)
        if name == "auto" and not number:
            return Statement(sized=sized, may_rescale=isinstance(sigma, np.ndarray))
        if name == "correlated" and not number:
            return Statement(correlated=True, changing=False, sized=sized)
        correlation, words = _named_correlation(name, number, text)
        return Statement(changing=False, correlation=correlation, name=words, sized=sized)


def _named_correlation(name: str, number: str, text: str) -> tuple[Array, str]:
    value = float(number) if number.removeprefix("-").replace(".", "", 1).isdecimal() else np.nan
    if (name, number) == ("white", "") or (name, value) in (("ar1", 0), ("ma", 1)):
        return _WHITE, "white"
    if name == "ar1" and abs(value) <= 0.99:
        lags = np.arange(int(np.log(1e-6) / np.log(abs(value))) + 2)
        return value**lags, f"autoregressive with φ = {value:.3g}"
    if name == "ma" and 1 <= value <= 1000 and value.is_integer():
        return 1 - np.arange(value) / value, f"a moving average of {value:g} points"
    raise ValueError(
        f"unknown noise {text!r}: use auto, white, correlated, varying, counts, ar1:PHI with PHI "
        "from -0.99 to 0.99, or ma:WIDTH with a whole WIDTH up to 1000"
    )

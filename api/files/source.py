"""A file's bytes and text, within the size limits."""

import bz2
import gzip
import io
import lzma
import math
import re
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

lazy from charset_normalizer import from_bytes

MAX_BYTES = 250_000_000
MAX_ROWS = 5_000_000
MAX_CELLS = 25_000_000

# A table has too few letters to tell one legacy code page from another, so only the Western one
# competes. Under any other, the numbers are still right. So they are in UTF-16 without its mark,
# whose zero bytes are dropped.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_PACKINGS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
# Containers of many arrays: how each starts, its name, and a call that opens it.
_CONTAINERS = [
    (rb"MATLAB 7\.3", "a MATLAB 7.3", "h5py.File"),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB", "scipy.io.loadmat"),
    (rb"(?:.{512})?\x89HDF\r\n", "an HDF5", "h5py.File"),
    (rb"SIMPLE  = +T", "a FITS", "astropy.io.fits.getdata"),
    (rb"CDF[\x01\x02\x05]", "a NetCDF", "xarray.open_dataset"),
    (rb"PAR1\x15", "a Parquet", "pandas.read_parquet"),
    (rb"PK\x03\x04.{26}[^\0]{1,200}\.npy", "an .npz", "numpy.load"),
    (rb'\s*(?:\[\s*\{\s*"|\{").*[]}]\s*\Z', "a JSON", "pandas.read_json"),
    (rb"(?i)\s*<(?:!doctype html|html|table).*?<td", "an HTML", "pandas.read_html"),
]


def load(path: str) -> bytes:
    """Return the contents of a file, or of standard input for "-", unpacked."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        else:
            file = Path(path).expanduser()
            check_size(file.stat().st_size, MAX_BYTES, "bytes")
            with file.open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)  # a pipe has no size in advance
    except OSError as error:
        raise ValueError((error.strerror or str(error)).lower()) from error
    check_size(len(data), MAX_BYTES, "bytes")
    data = _unpacked(data)
    if not data:
        raise ValueError("the file is empty")
    for start, kind, call in _CONTAINERS:
        if re.match(start, data, re.DOTALL):
            raise ValueError(
                f"this is {kind} file: load its arrays with {call} and pass them to "
                "wavecred.fit(y, x=x), or save them as CSV or .npy"
            )
    return data


def _unpacked(data: bytes) -> bytes:
    for start, opener in _PACKINGS.items():
        if re.match(start, data):
            try:
                with opener(io.BytesIO(data)) as stream:
                    data = stream.read(MAX_BYTES + 1)
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise ValueError(f"this compressed file is damaged ({error})") from error
            check_size(len(data), MAX_BYTES, "bytes, unpacked")
    if data[257:263] in (b"ustar\0", b"ustar "):
        raise ValueError("this is a tar archive: unpack it, and give one of its files")
    return data


def decode(data: bytes) -> str:
    """Return the text, with Unix line ends."""
    check_size(max(data.count(b"\n"), data.count(b"\r")), MAX_ROWS, "lines")
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf).best()
    text = str(match or "")
    if match is None or sum(char < "\t" for char in text[:4096].replace("\0", "")) > 2:
        raise ValueError("this is not text, a workbook or JCAMP-DX; unpack it or export it as CSV")
    for stray in "\0\x1a\ufeff":  # padding, the DOS end mark, and the marks of joined files
        text = text.replace(stray, "")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_size(size: int, limit: int, unit: str) -> None:
    """Refuse input past a limit."""
    if size > limit:
        raise ValueError(f"too large: the limit is {limit:,} {unit}")

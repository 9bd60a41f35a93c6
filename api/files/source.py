"""A file's bytes and text, within the size limits."""

import sys
from pathlib import Path

MAX_BYTES = 250_000_000
MAX_ROWS = 5_000_000
MAX_CELLS = 25_000_000

# A table has too few letters to tell one legacy code page from another, so only the Western one
# competes. Under any other, the numbers are still right.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def load(path: str) -> bytes:
    """Return the contents of a file, or of standard input for "-"."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            file = Path(path).expanduser()
            check_size(file.stat().st_size, MAX_BYTES, "bytes")
            with file.open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)  # a pipe has no size in advance
    except OSError as error:
        raise ValueError((error.strerror or str(error)).lower()) from error
    check_size(len(data), MAX_BYTES, "bytes")
    if not data:
        raise ValueError("the file is empty")
    return data


def decode(data: bytes) -> str:
    """Return the text, with Unix line ends."""
    from charset_normalizer import from_bytes

    check_size(max(data.count(b"\n"), data.count(b"\r")), MAX_ROWS, "lines")
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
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

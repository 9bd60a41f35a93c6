"""What other programs leave around a table's text: brackets, quotation marks, comments."""

import re

from wavecred.files.cells import TEXT, classify

_PROBE = 20_000  # characters that show how the lines are written
# A whole line in one quoted cell, as a spreadsheet saves a table that it failed to split.
_ONE_CELL = re.compile(r'(?m)^"((?:[^"\n]|"")*)"[,;]*$')
# A number that a spreadsheet is told to keep as text.
_KEPT_AS_TEXT = re.compile(
    r"""(?m)(?<![^,;\t\n])(?:=(?="[-+\d])|'(?=[-+\d][^,;\t\n']*(?:[,;\t]|$)))"""
)
_TWO_UNITS = re.compile(
    r"(?m)^(-?\d+(?:\.\d+|,\d+(?=.*[;\t]))?) ?([^\W\d]+)(?=[,;\t] ?-?[\d.,]+ ?[°\w/]*[^\W\d]$)"
)
_LIST = re.compile(r"\s*\[\s*-?\d")
_PAIRS = re.compile(r"\s*(?:\[\s*[\[(]\s*-?\d|[\[(]-?[\d.]+, -?\d)")


def undecorated(text: str) -> str:
    """Return the bare table. Lines keep their numbers, unless one holds several rows."""
    if "#" in text:
        text = re.sub(r"[ \t](?<=\d[ \t])[ \t]*# .*", "", text)  # a comment after the numbers
    last = text[-_PROBE:]
    half = len(re.findall(r"(?m)^.*\S", last)) / 2
    split = [cell for cell in _ONE_CELL.findall(last) if re.search(r'\d"*[,;\t]', cell)]
    if len(split) > half and (classify(split) == TEXT).sum() > half:
        text = _ONE_CELL.sub(lambda match: match[1].replace('""', '"'), text)
    if _KEPT_AS_TEXT.search(last):
        text = _KEPT_AS_TEXT.sub("", text)
    # A row needs one bare number to count as data, so the first column's one unit goes.
    if len(_TWO_UNITS.findall(last)) > half:
        if len(units := sorted({unit for _, unit in _TWO_UNITS.findall(text)})) > 1:
            raise ValueError(f"column 1 has the units {units[0]!r} and {units[1]!r}: use only one")
        text = _TWO_UNITS.sub(r"\1", text)
    if last.count("，") > half and "." in last and "," not in last:
        text = text.replace("，", ",")
    # Lists, as Python prints them.
    if _PAIRS.match(text) and len(re.findall(r"(?m)[])],? *$", last)) > half:
        text = re.sub(r"[][()]", "", re.sub(r"[])],? *\n?(?=[\s\[(]|$)", "\n", text))
    elif text.count("[") == 1 and _LIST.match(text):
        text = text.replace("[", "").replace("]", "")
    return text

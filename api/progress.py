"""The progress bar that all long work shares."""

from typing import Any

_DELAY_SECONDS = 1.0


def progress(total: int, unit: str) -> Any:
    """Return a tqdm bar, to use in a ``with`` block and advance with ``.update(count)``.

    It shows only when standard error is a terminal and the work lasts, and erases itself.
    """
    from tqdm import tqdm

    return tqdm(total=total, unit=f" {unit}", delay=_DELAY_SECONDS, disable=None, leave=False)

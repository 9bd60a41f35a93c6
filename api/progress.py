"""The progress displays that all long work shares."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy from tqdm import tqdm

_DELAY_SECONDS = 1.0
_LONG_CURVE = 10_000  # shorter ones are done before the clock would show


def progress(total: int, unit: str) -> Any:
    """Return a tqdm bar, to use in a ``with`` block and advance with ``.update(count)``.

    It shows only when standard error is a terminal and the work lasts, and erases itself.
    """
    return tqdm(total=total, unit=f" {unit}", delay=_DELAY_SECONDS, disable=None, leave=False)


@contextmanager
def waiting(doing: str, points: int) -> Iterator[None]:
    """Show a running clock, on the same terms, for work on a curve that has no steps to count."""
    if points < _LONG_CURVE:
        yield
        return
    done = threading.Event()

    def tick() -> None:
        if not done.wait(_DELAY_SECONDS):
            with tqdm(desc=doing, bar_format="{desc} {elapsed}", disable=None, leave=False) as bar:
                while not done.wait(_DELAY_SECONDS):
                    bar.refresh()

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()

"""What the benchmarks share: one thread each, a timer, and Markdown tables."""

import gc
import os
import time
import timeit
from collections.abc import Callable
from typing import Any

for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_name] = "1"

import numpy as np  # noqa: E402  (it reads those on loading)


def seconds(
    call: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.process_time
) -> float:
    """Return the least time of several calls, with garbage collection on, as users have it."""
    return min(timeit.repeat(call, gc.enable, clock, repeat=repeats, number=1))


def timed_rows(method: Callable[[Any], tuple[Any, ...]], curves: Any) -> Any:
    """Return a row for each curve: its seconds, then its results. One call warms up."""
    method(curves[0])
    rows = []
    for y in curves:
        start = time.process_time()
        result = method(y)
        rows.append(np.concatenate([[time.process_time() - start], *result]))
    return np.array(rows)


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    """Print a titled Markdown table."""
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)

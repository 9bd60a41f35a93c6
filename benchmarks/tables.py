"""What the benchmarks share: one thread each, a timer, and Markdown tables."""

import gc
import os
import time
import timeit
from collections.abc import Callable, Iterator
from typing import Any

for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_name] = "1"


def seconds(
    call: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.process_time
) -> float:
    """Return the least time of several calls, with garbage collection on, as users have it."""
    return min(timeit.repeat(call, gc.enable, clock, repeat=repeats, number=1))


def timed_rows(method: Callable[[Any], tuple[Any, ...]], curves: Any) -> Iterator[tuple[Any, ...]]:
    """Yield the seconds that each curve took, then its results, after one call to warm up."""
    method(curves[0])
    for y in curves:
        start = time.process_time()
        result = method(y)
        yield [time.process_time() - start], *result


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    """Print a titled Markdown table."""
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)

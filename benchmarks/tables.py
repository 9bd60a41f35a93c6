"""What the benchmarks share: one thread each, a timer, and Markdown tables."""

import os
import time
import timeit
from collections.abc import Callable

for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_name] = "1"


def seconds(call: Callable[[], object], repeats: int) -> float:
    """Return the least processor time of several calls."""
    return min(timeit.repeat(call, timer=time.process_time, repeat=repeats, number=1))


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    """Print a titled Markdown table."""
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)

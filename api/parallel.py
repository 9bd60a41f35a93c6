"""Independent tasks, run in order or through joblib, with a progress bar."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import TypeVar

from wavecred.progress import progress

Task = TypeVar("Task")
Result = TypeVar("Result")


def run_all(
    work: Callable[[Task], Result], tasks: Sequence[Task], n_jobs: int | None, unit: str
) -> list[Result]:
    """Return ``[work(task) for task in tasks]``, computed on joblib's active backend."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"the number of jobs must be 1 or more, or -1 for every core: {n_jobs!r}")
    if len(tasks) == 1:
        return [work(tasks[0])]
    from joblib import Parallel, delayed

    # joblib batches quick tasks by itself. Memory maps would hand workers read-only arrays.
    parallel = Parallel(n_jobs=n_jobs, return_as="generator", max_nbytes=None)
    results = []
    with progress(len(tasks), unit) as bar:
        for result in parallel(delayed(work)(task) for task in tasks):
            results.append(result)
            bar.update()
    return results

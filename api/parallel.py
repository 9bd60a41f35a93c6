"""Independent tasks, run in order or through joblib, with a progress bar."""

import os
import signal
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from numbers import Integral
from threading import current_thread, main_thread
from typing import Any
lazy from multiprocessing import resource_tracker

lazy from joblib import Parallel, delayed, effective_n_jobs
lazy from joblib.parallel import get_active_backend

from wavecred.progress import progress


def run_all[Task, Result](
    work: Callable[[Task], Result], tasks: Sequence[Task], n_jobs: int | None, unit: str
) -> list[Result]:
    """Return ``[work(task) for task in tasks]``, computed on joblib's active backend."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"the number of jobs must be 1 or more, or -1 for every core: {n_jobs!r}")
    if len(tasks) == 1:
        return [work(tasks[0])]
    calls = (delayed(work)(task) for task in tasks)
    # joblib batches quick tasks by itself. Memory maps would hand workers read-only arrays.
    if not get_active_backend()[0].supports_return_generator:
        return list(Parallel(n_jobs=n_jobs, max_nbytes=None)(calls))
    results = []
    with ExitStack() as stack:
        bar = stack.enter_context(progress(len(tasks), unit))
        parallel = stack.enter_context(Parallel(n_jobs, return_as="generator", max_nbytes=None))
        with _workers_deaf_to_interrupts() if effective_n_jobs(n_jobs) > 1 else nullcontext():
            pending = parallel(calls)
            stack.callback(_cancel, pending)
        for result in pending:
            results.append(result)
            bar.update()
    return results


@contextmanager
def _workers_deaf_to_interrupts() -> Iterator[None]:
    """Hold back Ctrl-C while workers are launched, and raise it afterwards.

    They inherit the blocked signal, so they print no tracebacks; joblib stops them for us.
    """
    handler = signal.getsignal(signal.SIGINT)
    if current_thread() is not main_thread() or handler is None or os.name != "posix":
        yield
        return
    resource_tracker.ensure_running()  # its start would unblock the signal
    held = []
    signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if held:
        signal.raise_signal(signal.SIGINT)


def _cancel(pending: Generator[Any]) -> None:
    with warnings.catch_warnings(action="ignore"):  # joblib warns of the results that go unused
        pending.close()

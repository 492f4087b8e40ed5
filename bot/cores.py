"""Spreading work over the machine's cores. Results never depend on how many there are."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from store.errors import CalmwireError

A = TypeVar("A")
B = TypeVar("B")
MOST = 4  # more gain little, and each process takes memory
CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, MOST)
WORTH_A_THREAD = 8000  # rows
_job: Callable[[Any], Any]  # in a worker process


def in_threads(job: Callable[[A], B], parts: list[A]) -> list[B]:
    """For jobs that numpy and scipy do, as those let other threads run."""
    if len(parts) < 2:
        return list(map(job, parts))
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(job, parts))


@contextmanager
def beside(job: Callable[[], B], size: int) -> Iterator[Callable[[], B]]:
    """Gives a function that returns the job's result. A job of some size is begun at once, on another thread."""
    if size < WORTH_A_THREAD:
        yield job
        return
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(job).result


def in_processes(job: Callable[[A], B], parts: Iterable[A]) -> list[B]:
    """For long jobs in Python. Each part is begun as soon as it is made."""
    # A fork would copy the locks that the daemon's other threads hold.
    pool = ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn"), _begin, (job,))
    try:
        return list(pool.map(_work, parts))
    except BrokenExecutor:
        raise CalmwireError("A worker process was stopped, perhaps for lack of memory. Free some.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _work(part: Any) -> Any:
    return _job(part)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

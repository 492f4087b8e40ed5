"""Spreading work over the machine's cores. Results never depend on how many there are."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from store.errors import CalmwireError

A = TypeVar("A")
B = TypeVar("B")
MOST = 4  # more gain little, and each process takes memory
WORTH_A_THREAD = 8000  # rows
_job: Callable[[Any], Any]  # in a worker process


@cache
def available() -> int:
    from loky import cpu_count  # which heeds a container's limit

    return min(int(cpu_count()), MOST)


def threads_for(rows: int) -> int:
    return available() if rows >= WORTH_A_THREAD else 1


def in_threads(job: Callable[[A], B], parts: list[A]) -> list[B]:
    """For jobs that numpy and scipy do, as those let other threads run."""
    if len(parts) < 2:
        return list(map(job, parts))
    with ThreadPoolExecutor(available()) as pool:
        return list(pool.map(job, parts))


@contextmanager
def beside(job: Callable[[], B], rows: int) -> Iterator[Callable[[], B]]:
    """Gives a function that returns the job's result. A large job is begun at once, on another thread."""
    if threads_for(rows) == 1:
        yield job
        return
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(job).result


def in_processes(job: Callable[[A], B], parts: Iterable[A]) -> list[B]:
    """For long jobs in Python. Each part is begun as soon as it is made."""
    # The standard pool either forks the daemon's locks, or runs the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    no_imports_from_here = {"PYTHONSAFEPATH": "1"}
    pool = ProcessPoolExecutor(available(), initializer=_begin, initargs=(job, os.getpid()), env=no_imports_from_here)
    futures: list[Future[B]] = []
    try:
        futures += (pool.submit(_work, part) for part in parts)
        return [future.result() for future in futures]
    except BrokenExecutor:
        raise CalmwireError("A worker process was stopped, perhaps for lack of memory. Free some.") from None
    finally:
        for future in futures:
            future.cancel()
        pool.shutdown()


def _begin(job: Callable[[Any], Any], parent: int) -> None:
    global _job
    _job = job
    gc.disable()  # the pool collects between parts
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _work(part: Any) -> Any:
    return _job(part)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.name != "posix" or os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)

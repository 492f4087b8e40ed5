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
from typing import Any, TypeVar, cast
from weakref import WeakSet

from store.errors import CalmwireError

A = TypeVar("A")
B = TypeVar("B")
MOST = 4  # more gain little, and each process takes memory
WORTH_A_THREAD = 8000  # rows
_lent: list[int] = []  # the cores that worker processes are using
_job: Callable[[Any], Any]  # in a worker process


class WorkerStopped(CalmwireError):
    pass


@cache
def available() -> int:
    from loky import cpu_count  # which heeds a container's limit

    return min(int(cpu_count()), MOST)


def threads_for(rows: int) -> int:
    return max(available() - sum(_lent), 1) if rows >= WORTH_A_THREAD else 1


def in_threads(job: Callable[[A], B], parts: list[A]) -> list[B]:
    """For jobs that numpy and scipy do, as those let other threads run. A job must not call this itself."""
    if len(parts) < 2 or threads_for(WORTH_A_THREAD) == 1:
        return list(map(job, parts))
    return list(_threads().map(job, parts))


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(available())


@contextmanager
def beside(job: Callable[[], B], rows: int) -> Iterator[Callable[[], B]]:
    """Gives a function that returns the job's result. A large job is begun at once, on another thread."""
    if threads_for(rows) == 1:
        yield job
        return
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(job).result


def in_processes(job: Callable[[A], B], parts: Iterable[A]) -> list[B]:
    """For long jobs in Python. Parts are made only a little ahead of the workers, which bounds memory."""
    futures, ahead = [], 2 * available()
    with processes(job, available()) as begin:
        for part in parts:
            futures.append(begin(part))
            if len(futures) > ahead:
                futures[-ahead - 1].result()
        return [future.result() for future in futures]


@contextmanager
def processes(job: Callable[[A], B], count: int) -> Iterator[Callable[[A], Future[B]]]:
    """Gives a function that begins the job on its argument, in one of so many other processes."""
    # The standard pool either forks the daemon's locks, or runs the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    # A worker imports nothing from the current folder, and leaves a core to each other process.
    env = {"PYTHONSAFEPATH": "1", "LOKY_MAX_CPU_COUNT": str(max(available() - count, 1))}
    pool = ProcessPoolExecutor(
        count, initializer=_set_up_worker, initargs=(job, os.getpid(), gc.get_threshold()[0]), env=env
    )
    begun: WeakSet[Future[B]] = WeakSet()

    def begin(part: A) -> Future[B]:
        with _interrupts_held():
            begun.add(future := pool.submit(_work, part))
        return cast(Future[B], future)

    _lent.append(count)
    try:
        yield begin
    except BrokenExecutor:
        raise WorkerStopped(
            "A worker process was stopped, perhaps for lack of memory. Free some, or set LOKY_MAX_CPU_COUNT=1."
        ) from None
    finally:
        _lent.remove(count)
        for future in list(begun):
            future.cancel()
        with _interrupts_held():  # or a second Ctrl-C leaves a worker that is waited for at exit
            pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C takes effect afterwards. A worker that starts meanwhile inherits this, until it has been set up."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]) if os.name == "posix" else None
    try:
        yield
    finally:
        if before is not None:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _set_up_worker(job: Callable[[Any], Any], parent: int, gc_threshold: int) -> None:
    global _job
    _job = job
    gc.set_threshold(gc_threshold)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _work(part: Any) -> Any:
    return _job(part)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.name != "posix" or os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)

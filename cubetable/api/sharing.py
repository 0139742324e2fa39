"""Threads for the array functions. NumPy and the kernel release the GIL, so plain threads use every core."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event, Lock
from typing import TypeVar

_Item = TypeVar("_Item")
_WAKE = 0.1  # seconds: on Windows, Ctrl-C does not end an endless wait


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def share_out(work: Callable[[_Item, Event], object], items: Sequence[_Item], threads: int) -> None:
    """Do the work for each item. On Ctrl-C or an error the event is set, and long work must then end early.

    Items are begun in order, so of several errors the earliest item's is raised, whatever the timing.
    """
    stop, lock = Event(), Lock()
    waiting = iter(range(len(items)))
    errors: dict[int, BaseException] = {}

    def worker() -> None:
        while not stop.is_set():
            with lock:
                number = next(waiting, None)
            if number is None:
                return
            try:
                work(items[number], stop)
            except BaseException as error:
                errors[number] = error
                stop.set()

    if min(threads, len(items)) <= 1:
        worker()
    else:
        with ThreadPoolExecutor(threads) as pool:
            try:
                workers = [pool.submit(worker) for _ in range(min(threads, len(items)))]
                while wait(workers, _WAKE).not_done:
                    pass
            finally:
                stop.set()
    if errors:
        raise errors[min(errors)]

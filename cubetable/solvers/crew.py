"""Threads for one search. They work in slices of a few milliseconds, and all stop at the end of each.

So between slices nothing is running: the caller may look at the clock, report, or walk away, and Ctrl-C needs no
flag to stop anyone.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Result = TypeVar("Result")

_ALONE = 0.001  # most searches are over sooner than threads could be started
_SLICE = 0.005
_SLICE_PER_THREAD = 0.0005  # waking and collecting a thread costs about a twentieth of this


class Crew:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._pool: ThreadPoolExecutor | None = None  # its threads end when it is dropped

    def alone(self, work: Callable[[int, float], Result]) -> list[Result]:
        """A short slice of `work(thread, seconds)` on the calling thread."""
        return [work(0, _ALONE)]

    def together(self, work: Callable[[int, float], Result]) -> list[Result]:
        """A slice on every thread."""
        seconds = max(_SLICE, _SLICE_PER_THREAD * self.threads)
        if self.threads == 1:
            return [work(0, seconds)]
        if self._pool is None:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(self.threads - 1)
        others = [self._pool.submit(work, thread, seconds) for thread in range(1, self.threads)]
        return [work(0, seconds), *(other.result() for other in others)]

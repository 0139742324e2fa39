"""This machine's cores, as a pool for `labelling`.

Easy cubes are mostly Python, which threads cannot share, so they are answered on the spot. Hard ones get a core each.
When there are fewer of them than cores, each gets several.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from ..cube.state import Cube
from ..solvers.request import Request
from .batches import Abandoned, Batch, answer_batch
from .shelf import Shelf


class _Widen(Exception):
    pass


class Threads:
    easy = 0.0005
    patience = 0.01

    def __init__(self, shelf: Shelf, request: Request) -> None:
        self._shelf, self._request = shelf, request
        self._cores = request.threads
        self._executor = ThreadPoolExecutor(self._cores)
        self._expected = 0
        self._closed = False

    def slots(self) -> int:
        return 2 * self._cores  # one running and one ready, for each

    def expect(self, cubes: int) -> None:
        self._expected = cubes

    def submit(self, cubes: list[Cube], hard: bool) -> "Future[Batch]":
        if hard:
            return self._executor.submit(self._answer_hard, cubes)
        job: Future[Batch] = Future()
        job.set_result(answer_batch(self._shelf, cubes, self._request._replace(threads=1), self.patience))
        return job

    def close(self) -> None:
        self._closed = True
        self._executor.shutdown(cancel_futures=True)

    def _answer_hard(self, cubes: list[Cube]) -> Batch:
        while True:
            with suppress(_Widen):
                return self._attempt(cubes)

    def _attempt(self, cubes: list[Cube]) -> Batch:
        # The last few cubes get twice their share, so that whichever ends last can use the cores that the others
        # leave. Not against the clock, where that would cost each cube a part of its time.
        timed = self._request.timeout is not None
        threads = self._share(1 if timed else 2)

        def watch(depth: int, share: float) -> None:
            if self._closed:
                raise Abandoned
            # Each depth costs far more than all before it. So early in one, little is lost by starting again on cores
            # that have fallen idle; and the more there are, the later that pays.
            if not timed and not self._request.fast and share < (self._share(1) // threads - 1) / 4:
                raise _Widen

        return answer_batch(self._shelf, cubes, self._request._replace(threads=threads), None, watch)

    def _share(self, times: int) -> int:
        return max(1, min(self._cores, times * self._cores // max(1, self._expected)))

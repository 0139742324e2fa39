"""A Dask cluster, as a pool for `labelling`. Dask runs a lost worker's batches again elsewhere."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from time import monotonic
from typing import Any

from ..cube.state import Cube
from ..errors import CubetableError, InputError, usage
from ..solvers.request import Request
from .batches import Batch, Outcome
from .labelling import label
from .shelf import Shelf

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 1


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise usage("--scheduler needs Dask: install it with `pip install 'cubetable[dask]'`") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            "cluster",
            f"cannot reach a Dask scheduler at {address} ({error}): give the address that `dask scheduler` prints",
        ) from None
    # Dask logs a lost scheduler with a traceback. Our own error says it in a line.
    logging.disable()
    try:
        with client:
            yield client
    finally:
        logging.disable(logging.NOTSET)


@contextmanager
def _explained() -> Iterator[None]:
    """Turn the ways in which a cluster fails into one error."""
    from distributed import KilledWorker

    try:
        yield
    except ImportError as error:
        raise InputError("cluster", f"{error}: install this cubetable on the scheduler and on every worker") from None
    except (CancelledError, KilledWorker, OSError, RuntimeError) as error:
        raise InputError(
            "cluster", f"the cluster failed, so see its logs and run again (--resume keeps the rows so far): {error}"
        ) from None


class _Job:
    def __init__(self, future: Any, running: set[Any]) -> None:
        self._future, self._running = future, running
        running.add(future)

    def add_done_callback(self, fn: Callable[[Any], object], /) -> None:
        self._future.add_done_callback(fn)

    def result(self) -> Batch:
        with _explained():
            batch: Batch = self._future.result()
        self._running.discard(self._future)
        self._future.release()
        return batch


class Cluster:
    # A task costs the scheduler some milliseconds.
    easy = 0.1
    patience = 0.25

    def __init__(
        self, client: Any, shelf: Shelf, request: Request, notify: Callable[[str], None] | None = None
    ) -> None:
        from .worker import SpareTables

        self._client, self._notify = client, notify
        self._request = request._replace(threads=1, on_improve=None, on_progress=None)
        self._tables = str(shelf.explicit_folder.absolute()) if shelf.explicit_folder else None, shelf.table
        self._running: set[Any] = set()
        self._threads: int | None = None
        self._next_count = 0.0
        with _explained():
            client.register_plugin(SpareTables())

    def slots(self) -> int:
        if monotonic() >= self._next_count:
            with _explained():
                threads = sum(self._client.nthreads().values())
            if not threads and self._threads != 0 and self._notify:
                self._notify(f"The cluster has no workers. Waiting for `dask worker {self._client.scheduler.address}`.")
            self._threads, self._next_count = threads, monotonic() + RECOUNT_SECONDS
        return 2 * (self._threads or 1)  # one running and one ready, for each

    def expect(self, cubes: int) -> None:
        """A task has one thread, however few there are."""

    def submit(self, cubes: list[Cube], hard: bool) -> _Job:
        from .worker import Task, work

        task = Task(*self._tables, cubes, self._request, None if hard else self.patience)
        with _explained():
            return _Job(self._client.submit(work, task, pure=False), self._running)

    def close(self) -> None:
        if self._running:
            with suppress(CubetableError), _explained():
                self._client.cancel(list(self._running))


def distances_on(client: Any, cubes: list[Cube], shelf: Shelf, request: Request) -> list[int]:
    """Each cube's distance, found by the client's workers: 255 if impossible, 254 if not known within the limits."""
    from ..formats.files.results import distance_of

    found: list[int] = []

    def emit(_: None, outcome: Outcome) -> None:
        if isinstance(outcome, CubetableError):
            raise outcome
        found.append(distance_of(outcome))

    with closing(Cluster(client, shelf, request)) as pool:
        label(((None, cube) for cube in cubes), pool, emit)
    return found

"""What runs on the machines of a Dask cluster.

Dask pauses a worker, and then restarts it, when its resident size nears its memory limit. That size includes mapped
tables, which are only the system's cache of a file and are shared by every worker on the machine. So both of Dask's
watchers are taught to leave mapped files out. The limit still holds for the memory that a worker really owns.
"""

from contextlib import suppress
from threading import Lock
from typing import Any

import psutil
from distributed import NannyPlugin, get_worker

from ..cube.state import Cube
from ..errors import TableError
from ..solvers.request import Request
from .batches import Abandoned, Batch, answer_batch
from .shelf import Shelf

_shelves: dict[tuple[str | None, str | None], Shelf] = {}
_opening = Lock()


def _own_memory(process: psutil.Process) -> int:
    """The resident bytes that no file backs. Only Linux tells them apart."""
    memory = process.memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))


class SpareTables(NannyPlugin):  # type: ignore[misc]
    """Lets a nanny restart its worker only when the worker's own memory is over the limit."""

    name = "cubetable-spare-tables"
    idempotent = True

    def setup(self, nanny: Any) -> None:
        manager, timer = nanny.memory_manager, nanny.periodic_callbacks.get("memory_monitor")

        def check() -> None:
            with suppress(psutil.Error):
                limit = manager.memory_limit * manager.memory_terminate_fraction
                if nanny.pid and _own_memory(psutil.Process(nanny.pid)) > limit:
                    manager.memory_monitor(nanny)

        if timer:
            timer.callback = check


class Task:
    """A batch to answer. It is no tuple, because Dask would search one, cube by cube, for tasks of its own."""

    def __init__(
        self, folder: str | None, table: str | None, cubes: list[Cube], request: Request, patience: float | None
    ) -> None:
        self.folder, self.table, self.cubes, self.request, self.patience = folder, table, cubes, request, patience


def work(task: Task) -> Batch:
    worker = get_worker()
    with _opening:
        if (shelf := _shelves.get((task.folder, task.table))) is None:
            shelf = _shelves[task.folder, task.table] = Shelf(task.folder, task.table, build=False)
        process = worker.monitor.proc
        worker.monitor.get_process_memory = lambda: _own_memory(process)
    state = worker.state.tasks[worker.get_current_task()]

    def watch(depth: int, share: float) -> None:
        # Dask cannot stop a running task, and a search that nobody waits for could hold the thread for hours.
        if state.state == "cancelled" or worker.status.name in ("closing", "closed"):
            raise Abandoned

    try:
        batch = answer_batch(shelf, task.cubes, task.request, task.patience, watch)
    except Abandoned:
        # Dask may yet take a cancelled task up again. Then its cubes are simply sent once more.
        return Batch([], 0)
    if batch.outcomes and isinstance(error := batch.outcomes[-1], TableError):
        batch.outcomes[-1] = TableError(
            error.code,
            f"on the worker at {worker.address}: {error.message}\nEach worker needs its own tables, in {shelf.folder}: "
            "run `cubetable build` or `cubetable fetch` on its machine, or start it with CUBETABLE_TABLES set",
        )
    return batch

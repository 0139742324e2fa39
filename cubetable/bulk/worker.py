"""What runs on the machines of a Dask cluster."""

from distributed import Worker, get_worker

from ..cube.state import Cube
from ..errors import TableError
from ..query.request import Request
from ..solvers.plan import Planner
from .batches import Batch, answer_batch

Tables = tuple[str | None, str | None]  # their folder, and the one to use by name

_planners: dict[Tables, Planner] = {}


def _planner(tables: Tables) -> Planner:
    return _planners.get(tables) or _planners.setdefault(tables, Planner(*tables, build=False))


def memory_figures(tables: Tables, request: Request, dask_worker: Worker) -> tuple[int, int]:
    """Give the worker's memory limit, which is 0 if it has none, and the bytes that it needs for 3x3s."""
    return dask_worker.memory_manager.memory_limit or 0, _planner(tables).memory_needed(request)


class Task:
    """A batch to answer. It is no tuple, because Dask would search one, cube by cube, for tasks of its own."""

    def __init__(self, tables: Tables, cubes: list[Cube], request: Request, time_limit: float | None) -> None:
        self.tables, self.cubes, self.request, self.time_limit = tables, cubes, request, time_limit


def work(task: Task) -> Batch:
    worker, planner = get_worker(), _planner(task.tables)
    state = worker.state.tasks[worker.get_current_task()]

    def gives_up(share: float) -> bool:
        # Dask cannot stop a running task, and a search that nobody waits for could hold the thread for hours.
        # If Dask takes a cancelled task up again, its unanswered cubes are simply sent once more.
        return bool(state.state == "cancelled" or worker.status.name in ("closing", "closed"))

    batch = answer_batch(planner, task.cubes, task.request, task.time_limit, gives_up)
    if batch.outcomes and isinstance(error := batch.outcomes[-1], TableError):
        batch.outcomes[-1] = TableError(
            error.code,
            f"on the worker at {worker.address}: {error.message}\nEach worker needs its own tables, in "
            f"{planner.tables.folder}: run `cubetable build` or `cubetable fetch` on its machine, or start it with "
            "CUBETABLE_TABLES set",
        )
    return batch

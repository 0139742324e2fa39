"""The one place that picks the tables and engines for a request, and says what `fast` and `timeout` mean.

neither    The answer is proved. The two-phase search helps a slow proof, if its table is there.
timeout    The best solution and bound at the deadline. The two-phase search starts at once, so there is a solution.
fast       The first good solution. No pattern table is built for it.
"""

from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from ..cube.metrics import METRICS
from ..cube.moves import ALL_FACES
from ..cube.state import UNKNOWN, Cube, default_metric
from ..errors import Stopped, usage
from ..query.answer import Answer, distance_of
from ..query.request import Request
from ..tables.cache import TableCache
from ..tables.kinds import KINDS, TWOPHASE, footprint, largest_first, near_name, spec_of, with_companions
from .deepening import Query
from .engine import Engine, Plan

if TYPE_CHECKING:
    from .optimal import OptimalEngine
    from .twophase import TwoPhaseEngine

# What `fast` settles for. In QTM no length is both good and always quick, so it is the best of two milliseconds.
_GOOD_ENOUGH = {"htm": (METRICS["htm"].diameter, 0.0), "qtm": (inf, 0.002)}


def is_hurried(request: Request) -> bool:
    """Tell whether the request takes an answer that is not proved."""
    return request.fast or request.timeout is not None


class Planner:
    """Answers queries from the tables of one folder. `table` is one to use by name. Threads may share it."""

    def __init__(
        self,
        tables: str | Path | None = None,
        table: str | None = None,
        build: bool = True,
        notify: Callable[[str], None] | None = None,
    ) -> None:
        self.tables = TableCache(tables, build, notify)
        self.table = table
        self.chosen = None if table is None else spec_of(table)
        if self.chosen and not KINDS[self.chosen.layout].selectable:
            raise usage(f"--table takes a pattern table, such as 3x3-htm-k3. {table} is used whenever it helps")
        # These need no lock: two threads may each make an engine, but the cache gives both the same tables.
        self._walks: dict[str, Engine] = {}
        self._optimal: dict[str, OptimalEngine] = {}
        self._twophase: dict[str, TwoPhaseEngine] = {}

    def close(self) -> None:
        """Let go of the tables. A search that is running keeps its own."""
        self.tables.close()
        self._walks, self._optimal, self._twophase = {}, {}, {}

    def answer(self, cube: Cube, request: Request) -> Answer:
        return Query(cube, request, self.plan(cube, request)).answer()

    def distance(self, cube: Cube, request: Request) -> int:
        """Find the distance, or UNKNOWN. All of a `timeout` goes to the proof, since nothing less is of use here."""
        deadline = _deadline(request)

        def report(length: int, share: float) -> None:
            if monotonic() > deadline:
                raise Stopped
            request.report(length, share)

        try:
            return distance_of(self.answer(cube, request._replace(timeout=None, on_progress=report)))
        except Stopped:
            if monotonic() <= deadline:
                raise
            return UNKNOWN

    def plan(self, cube: Cube, request: Request) -> Plan:
        """Pick the engines. Those that are sure to run are opened here, so that no build counts against a `timeout`."""
        metric = self.metric(cube.puzzle, request.metric)
        if cube.puzzle != "3x3":
            return Plan(metric, self._walk(f"{cube.puzzle}-{metric}"), deadline=_deadline(request))
        if request.face_mask("3x3") != ALL_FACES:
            return Plan(metric, self.optimal(metric), deadline=_deadline(request))
        twophase = partial(self.twophase, metric)
        if not is_hurried(request):
            helps = not request.lists and self.tables.has(TWOPHASE)
            return Plan(metric, self.optimal(metric), twophase if helps else None)
        twophase()
        engine = self.optimal(metric) if self._proves_in_a_hurry(request, metric) else None
        good_enough = _GOOD_ENOUGH[metric] if request.fast else None
        return Plan(metric, engine, twophase, deadline=_deadline(request), hurried=True, good_enough=good_enough)

    def _proves_in_a_hurry(self, request: Request, metric: str) -> bool:
        """Tell whether to open a pattern table. `fast` builds none, and `timeout` does not fail for lack of one."""
        if request.lists or request.max_depth is not None or self.chosen or (self.tables.builds and not request.fast):
            return True
        return metric in self._optimal or any(map(self.tables.has, largest_first("pattern", metric)))

    def metric(self, puzzle: str, asked: str | None) -> str:
        """Return the metric asked for, else that of the chosen table, else the puzzle's own."""
        chosen = self.chosen.metric if self.chosen and self.chosen.puzzle == puzzle else None
        if asked and chosen and asked != chosen:
            raise usage(f"--table {self.table} counts in {chosen}, not {asked}: drop --metric, or name another table")
        return asked or chosen or default_metric(puzzle)

    def pattern_table(self, metric: str) -> str:
        """Name the chosen table, else the largest built one that fits in memory, else the smallest."""
        from ..store.resources import available_memory

        if self.chosen and self.chosen.puzzle == "3x3":
            return next(spec.name for spec in with_companions([self.chosen.name]) if spec.layout == "pattern")
        *larger, smallest = largest_first("pattern", metric)
        for name in filter(self.tables.has, larger):
            if footprint(name) <= available_memory():
                return name
            self.tables.notify(f"Passing over {name}, which does not fit in the memory that is free.")
        return smallest

    def larger_table(self, metric: str) -> str | None:
        """Name a table that would prove deep cubes sooner, and that fits in memory."""
        from ..store.resources import available_memory

        names = largest_first("pattern", metric)
        built = next((at for at, name in enumerate(names) if self.tables.has(name)), len(names) - 1)
        return next((name for name in names[:built][-3:] if footprint(name) < available_memory()), None)

    def memory_needed(self, request: Request) -> int:
        """Give the bytes that 3x3 queries will come to map and use. It opens nothing."""
        names = self.pattern_table(self.metric("3x3", request.metric)), TWOPHASE
        return footprint(*filter(self.tables.has, names))

    def _walk(self, name: str) -> Engine:
        if (engine := self._walks.get(name)) is None:
            from .walk import WalkEngine

            engine = self._walks[name] = WalkEngine(self.tables.open(name))
        return engine

    def optimal(self, metric: str) -> "OptimalEngine":
        if (engine := self._optimal.get(metric)) is None:
            from .optimal import OptimalEngine

            pattern, near = map(self.tables.open, (self.pattern_table(metric), near_name(metric)))
            engine = self._optimal[metric] = OptimalEngine(pattern, near)
        return engine

    def twophase(self, metric: str) -> "TwoPhaseEngine":
        if (engine := self._twophase.get(metric)) is None:
            from .twophase import TwoPhaseEngine

            engine = self._twophase[metric] = TwoPhaseEngine(self.tables.open(TWOPHASE), metric)
        return engine


def _deadline(request: Request) -> float:
    return inf if request.timeout is None else monotonic() + request.timeout

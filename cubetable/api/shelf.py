"""The open tables of one folder, and the choice among them for each query."""

from _thread import RLock
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..cube.moves import ALL_FACES
from ..cube.state import Cube, default_metric
from ..errors import usage
from ..solvers.answer import Answer
from ..solvers.deepening import Query
from ..solvers.engine import Engine
from ..solvers.request import Request
from ..store.catalog import MAX_KEPT_FLIPS, SPECS, TWOPHASE, near_name, pattern_name, spec_of
from ..store.folder import is_present, tables_folder
from ..store.table import Table, open_table

if TYPE_CHECKING:
    from ..solvers.twophase import TwoPhaseEngine


def footprint(name: str) -> int:
    """The memory that a query with this pattern table needs: the table, its `near`, and the search."""
    spec = SPECS[name]
    return spec.size + sum(SPECS[each].size for each in spec.companions) + 100_000_000


def pattern_names(metric: str) -> list[str]:
    """The largest first."""
    return [pattern_name(metric, kept) for kept in range(MAX_KEPT_FLIPS, -1, -1)]


class Shelf:
    """Opens each table when it is first needed, and keeps it open. Threads may share it."""

    def __init__(
        self,
        tables: str | Path | None = None,
        table: str | None = None,
        build: bool = True,
        notify: Callable[[str], None] | None = None,
    ) -> None:
        self.explicit_folder = Path(tables).expanduser() if tables else None
        self.folder = tables_folder(tables)
        self.table = table
        self._chosen = spec_of(table) if table is not None else None
        if self._chosen and self._chosen.layout in ("near", "twophase"):
            raise usage(f"--table takes a pattern table, such as 3x3-htm-k3. {table} is used whenever it helps")
        self._build, self._notify = build, notify
        self._lock = RLock()
        self._tables: dict[str, Table] = {}
        self._engines: dict[tuple[str, str], Engine] = {}
        self._twophase: dict[str, TwoPhaseEngine] = {}

    def close(self) -> None:
        """Lets go of the tables. A search that is running keeps its own."""
        with self._lock:
            self._tables, self._engines, self._twophase = {}, {}, {}

    def open(self, name: str) -> Table:
        """The table. A small one that is missing is built first, if that is allowed."""
        with self._lock:
            if name not in self._tables:
                if self._build and not SPECS[name].parameters.get("kept_flips") and not is_present(self.folder, name):
                    from .building import build_tables
                    from .cores import usable_cores

                    if self._notify:
                        self._notify(f"The table {name} is not built yet. Building it now, once.")
                    build_tables(self.folder, [name], usable_cores(), False, self._notify)
                self._tables[name] = open_table(self.folder, name, self._notify)
            return self._tables[name]

    def metric(self, puzzle: str, asked: str | None) -> str:
        """The metric asked for, else that of the chosen table, else the puzzle's own."""
        chosen = self._chosen.metric if self._chosen and self._chosen.puzzle == puzzle else None
        if asked and chosen and asked != chosen:
            raise usage(f"--table {self.table} counts in {chosen}, not {asked}: drop --metric, or name another table")
        return asked or chosen or default_metric(puzzle)

    def engine(self, puzzle: str, metric: str) -> Engine:
        if engine := self._engines.get((puzzle, metric)):
            return engine
        with self._lock:
            if (puzzle, metric) not in self._engines:
                self._engines[puzzle, metric] = self._new_engine(puzzle, self.metric(puzzle, metric))
            return self._engines[puzzle, metric]

    def _new_engine(self, puzzle: str, metric: str) -> Engine:
        if puzzle != "3x3":
            from ..solvers.walk import WalkEngine

            return WalkEngine(self.open(f"{puzzle}-{metric}"))
        from ..solvers.optimal import OptimalEngine

        return OptimalEngine(self.open(self._pattern(metric)), self.open(near_name(metric)))

    def _pattern(self, metric: str) -> str:
        """The chosen table, else the largest built one that fits in memory, else the smallest."""
        from ..store.room import available_memory

        if self._chosen and self._chosen.puzzle == "3x3":
            return self._chosen.name
        *larger, smallest = pattern_names(metric)
        for name in larger:
            if is_present(self.folder, name):
                if footprint(name) <= available_memory():
                    return name
                if self._notify:
                    self._notify(f"Passing over {name}, which does not fit in the memory that is free.")
        return smallest

    def twophase(self, metric: str) -> "TwoPhaseEngine":
        with self._lock:
            if metric not in self._twophase:
                from ..solvers.twophase import TwoPhaseEngine

                self._twophase[metric] = TwoPhaseEngine(self.open(TWOPHASE), metric)
            return self._twophase[metric]

    def answer(self, cube: Cube, request: Request) -> Answer:
        metric = self.metric(cube.puzzle, request.metric)
        if cube.puzzle != "3x3" or request.face_mask(cube.puzzle) != ALL_FACES:
            return Query(cube, request, metric, self.engine(cube.puzzle, metric)).answer()
        twophase = partial(self.twophase, metric)
        if not request.fast and request.timeout is None:
            helps = not request.lists and (metric in self._twophase or is_present(self.folder, TWOPHASE))
            return Query(cube, request, metric, self.engine("3x3", metric), twophase if helps else None).answer()
        twophase()  # so that building it is no part of the time allowed
        return Query(cube, request, metric, self._engine_in_a_hurry(request, metric), twophase).answer()

    def _engine_in_a_hurry(self, request: Request, metric: str) -> Engine | None:
        """--fast does without a pattern table rather than build one, and --timeout rather than fail for lack of it."""
        needed = request.lists or request.max_depth is not None or self._chosen or (self._build and not request.fast)
        if needed or ("3x3", metric) in self._engines or any(is_present(self.folder, n) for n in pattern_names(metric)):
            return self.engine("3x3", metric)
        return None

"""Good 3x3 solutions at once, by the kernel's two-phase search. It proves nothing but its first small bound."""

from .._kernel import _native
from ..cube import pieces
from ..cube.metrics import metric_named
from ..cube.moves import Moves, canonical
from ..store.table import Table
from ..tables.kinds import LOOKUPS
from .search_threads import SearchThreads

# A random cube has no first phase this short, so these levels cost it nothing. An easy cube's best solution is there.
_EASY_LEVELS = 7


class TwoPhaseEngine:
    def __init__(self, table: Table, metric: str, backend: str = _native.BEST_BACKEND) -> None:
        first, second, middle = (table.array(f"{name}_{metric}") for name in ("first", "second", "middle"))
        lookups = tuple(map(table.array, LOOKUPS))
        self.tables = _native.phase_tables(backend, lookups, metric_named(metric).half_cost, first, second, middle)


class TwoPhaseSearch:
    def __init__(self, engine: TwoPhaseEngine, stickers: bytes, threads: int, deadline: float) -> None:
        self._search, self.bound = _native.twophase_new(engine.tables, pieces.pack(stickers))
        self._threads = SearchThreads(threads, deadline)
        self._slices = 0
        self.exhausted = False
        self.past_easy = False  # whether it has looked where a cube a few moves from solved has its solution

    def advance(self, limit: int) -> list[Moves]:
        """Work for one slice at most, and return any solutions within the limit that are better than all before."""
        self._slices += 1
        run = self._threads.alone if self._slices <= 8 else self._threads.together
        results = run(lambda _, seconds: _native.twophase_run(self._search, limit, seconds))
        self.exhausted = any(exhausted for _, _, exhausted in results)
        self.past_easy = self.exhausted or results[0][1] > _EASY_LEVELS
        return [canonical(moves) for moves, _, _ in results if moves is not None]

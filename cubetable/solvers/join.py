"""The 3x3's second proving `Engine`: the join of a source with a ball. `docs/method.md` explains it.

A solution is a prefix, a sequence of the source, and as many moves as the ball's radius. The kernel finds the few
beginnings after which the ball allows such an end, the *finalists*, and IDA* looks for the end itself.
"""

from collections.abc import Iterator
from itertools import islice
from math import inf
from struct import Struct
from time import monotonic
from typing import NamedTuple

from .._kernel import _native
from ..cube import pieces
from ..cube.moves import ALL_FACES, Moves, canonical, cost, undo
from ..cube.prefixes import prefixes
from ..store.table import Table
from ..tables.kinds import LOOKUPS
from .engine import Steps
from .optimal import OptimalEngine, OptimalSearch
from .search_threads import SearchThreads

_EXACT, _LONGER = 1, 2  # what a sweep looks for, as in the kernel's `join.h`
_PATH = Struct("<H?13p")  # a `JoinPath`: its start, whether it has the extra half turn, and its moves
_CUBE = len(pieces.SOLVED)
_STARTS = 32  # that share one reading of the ball. More would push its row out of the cache
_FINALISTS = 64  # that are searched between two looks at the clock


class JoinEngine:
    def __init__(self, ball: Table, near: Table, finisher: OptimalEngine, backend: str = _native.BEST_JOIN_BACKEND):
        assert ball.spec.metric
        self.metric, self.finisher = ball.spec.metric, finisher
        self.radius, self.source = ball.parameters["radius"], ball.parameters["source"]
        arrays = tuple(map(ball.array, ball.spec.arrays))
        self.tables = _native.join_tables(backend, tuple(map(near.array, LOOKUPS)), arrays)

    def search(self, stickers: bytes, faces: int, threads: int, deadline: float = inf) -> "JoinSearch":
        assert faces == ALL_FACES  # a ball is made with all six
        return JoinSearch(self, pieces.pack(stickers), SearchThreads(threads, deadline))


class _Finalist(NamedTuple):
    """One that is no further from solved than the radius."""

    cube: bytes
    moves: Moves
    longer: bool


class _Slice(NamedTuple):
    """What a thread did between two stops."""

    finalists: list[_Finalist]
    finished: bool
    share: float
    counts: tuple[int, int, int]  # probes, candidates and finalists


class _Sweep:
    """One reading of the ball, for a few prefixes. Threads share it, and each finishes its own finalists."""

    def __init__(self, engine: JoinEngine, cube: bytes, starts: list[tuple[Moves, int]], threads: int) -> None:
        self._engine, self._starts = engine, starts
        self._sweep = _native.sweep_new(engine.tables, [(cube, *start) for start in starts], threads)
        self._waiting: dict[int, list[tuple[bytes, bytes]]] = {}  # by thread: batches of finalists and their paths
        self.wanted = _EXACT

    def work(self, thread: int, seconds: float) -> _Slice:
        end, waiting = monotonic() + seconds, self._waiting.setdefault(thread, [])
        found: list[_Finalist] = []
        finished, share, probes, candidates, finalists = False, 0.0, 0, 0, 0
        while True:
            if waiting:
                finalists += len(waiting[-1][0]) // _CUBE
                found += self._close_enough(*waiting.pop())
            else:
                cubes, paths, finished, share, probed, checked = _native.sweep_run(
                    self._sweep, self.wanted, thread, end - monotonic()
                )
                probes, candidates = probes + probed, candidates + checked
                waiting += zip(_cut(cubes, _FINALISTS * _CUBE), _cut(paths, _FINALISTS * _PATH.size), strict=True)
            if found or (finished and not waiting) or monotonic() >= end:
                return _Slice(found, finished and not waiting, share, (probes, candidates, finalists))

    def _close_enough(self, cubes: bytes, paths: bytes) -> Iterator[_Finalist]:
        radius, distances = self._engine.radius, bytearray(len(cubes) // _CUBE)
        self._engine.finisher.distances(cubes, distances, radius, inf, inf)
        for at, distance in enumerate(distances):
            if distance <= radius:
                start, longer, moves = _PATH.unpack_from(paths, at * _PATH.size)
                yield _Finalist(cubes[at * _CUBE : (at + 1) * _CUBE], self._starts[start][0] + moves, longer)


def _cut(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]


class JoinSearch:
    def __init__(self, engine: JoinEngine, packed: bytes, threads: SearchThreads) -> None:
        self._engine, self._cube, self._threads = engine, packed, threads
        plain = OptimalSearch(engine.finisher, packed, ALL_FACES, threads)
        self.bound, self.step, self._images = plain.bound, plain.step, plain.images
        self.counts = 0, 0, 0  # its probes, candidates and finalists so far

    def solutions(self, length: int, longer: bool = False) -> Steps:
        """With `longer`, also look for one solution of the next length: any whose middle move is a half turn."""
        for step in self._pass(self._cube, length, _EXACT | _LONGER * longer):
            yield step
            if isinstance(step, bytes):
                yield from (canonical(image[move] for move in step) for image in self._images)

    def lucky_solutions(self, length: int) -> Steps:
        """Look for one solution of this length at the cost of the length before, by a pass on the inverse cube.

        It meets those that have a half turn where `solutions(longer=True)` looks, counted from the other end.
        """
        for step in self._pass(pieces.invert(self._cube), length - self.step, _LONGER):
            yield canonical(undo(step)) if isinstance(step, bytes) else step

    def _pass(self, cube: bytes, length: int, wanted: int) -> Steps:
        engine, threads = self._engine, self._threads
        assert length >= engine.radius
        starts = length - engine.radius, engine.source, self.step, self._images
        total, done, waiting = sum(1 for _ in prefixes(*starts)), 0, prefixes(*starts)
        while wanted and (some := list(islice(waiting, _STARTS))):
            sweep, share, finished = _Sweep(engine, cube, some, threads.count), 0.0, False
            while wanted and not finished:
                sweep.wanted = wanted
                slices = threads.together(sweep.work)
                self.counts = tuple(map(sum, zip(self.counts, *(each.counts for each in slices), strict=True)))  # type: ignore[assignment]
                for finalist in (finalist for each in slices for finalist in each.finalists):
                    if not finalist.longer:
                        yield from self._finish(finalist, length)
                    elif wanted & _LONGER and (moves := next(self._finish(finalist, length + self.step), None)):
                        wanted &= ~_LONGER
                        yield moves
                share, finished = max(share, *(each.share for each in slices)), all(each.finished for each in slices)
                yield (done + share * len(some)) / total
            done += len(some)

    def _finish(self, finalist: _Finalist, length: int) -> Iterator[Moves]:
        """Yield the solutions of this length that begin with the finalist's moves."""
        engine = self._engine
        for end in OptimalSearch(engine.finisher, finalist.cube, ALL_FACES, SearchThreads(1)).solutions(engine.radius):
            # Where the parts meet, their moves may merge into a shorter solution.
            if isinstance(end, bytes) and cost(moves := canonical(finalist.moves + end), engine.metric) == length:
                yield moves

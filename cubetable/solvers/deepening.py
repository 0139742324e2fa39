"""One query, for any puzzle: search each length in turn, so that the first solution found is a shortest one.

Finishing a length raises the lower bound. On a 3x3 the two-phase search may lower the upper bound meanwhile, and where
the two meet, the last and dearest length need not be searched at all.
"""

from collections.abc import Callable, Iterator
from itertools import count
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from ..cube.state import Cube
from .answer import Answer
from .engine import Engine, Search
from .findings import Findings
from .request import Request
from .starts import Start, has_free_turn, starts

if TYPE_CHECKING:
    from .shortcut import Shortcut
    from .twophase import TwoPhaseEngine

SURE_LENGTH = 10  # up to here a 3x3's search takes microseconds, so it is made whatever the hurry


class _Stop(Exception):
    """The query has what it came for, or is out of time."""


class Query:
    """`twophase` opens the two-phase tables, and is called only once they are needed. One of the two must be given."""

    def __init__(
        self,
        cube: Cube,
        request: Request,
        metric: str,
        engine: Engine | None,
        twophase: "Callable[[], TwoPhaseEngine] | None" = None,
    ) -> None:
        self._deadline = inf if request.timeout is None else monotonic() + request.timeout
        self._request, self._metric, self._engine, self._twophase = request, metric, engine, twophase
        self._faces = request.face_mask(cube.puzzle)
        self._starts = starts(cube, request.auf)
        self._found = Findings(cube, request, metric)
        self._shortcut: Shortcut | None = None
        # A 2x2's walk goes straight to its first solution, so no clock need stop it.
        self._sure_length = SURE_LENGTH if cube.puzzle == "3x3" else inf

    def answer(self) -> Answer:
        request, engine = self._request, self._engine
        try:
            if engine is None:
                self._hurry()
            else:
                searches = [
                    (start, engine.search(start.stickers, self._faces, request.threads, self._deadline))
                    for start in self._starts
                ]
                if not any(search for _, search in searches):
                    return self._found.unsolvable()
                self._deepen([(start, search) for start, search in searches if search])
        except _Stop:
            pass
        return self._found.answer()

    def _lengths(self, searches: list[tuple[Start, Search]]) -> Iterator[tuple[int, list[tuple[Start, Search]]]]:
        """Each length that a solution might have, with the starts that might have it."""
        for length in count(min(search.bound for _, search in searches)):
            if due := [each for each in searches if length in range(each[1].bound, length + 1, each[1].step)]:
                yield length, due

    def _deepen(self, searches: list[tuple[Start, Search]]) -> None:
        request, found = self._request, self._found
        shortest = None
        for length, due in self._lengths(searches):
            if shortest is None:
                found.prove(length)
            found.complete = shortest is not None and length > shortest + (request.plus or 0)
            if found.complete or (request.max_depth is not None and length > request.max_depth):
                return
            self._between_slices(length, 0.0, fresh=True)
            for number, (start, search) in enumerate(due):
                for step in search.solutions(length):
                    if isinstance(step, float):
                        self._between_slices(length, (number + step) / len(due))
                    elif not (request.auf and has_free_turn(step)):
                        shortest = length if shortest is None else shortest
                        self._take(step, start)

    def _take(self, moves: bytes, start: Start) -> None:
        request, found = self._request, self._found
        found.offer(moves, start)
        if not request.lists:
            raise _Stop
        if moves not in found.listed:
            # Only a solution past the cap shows that the list is not complete.
            if len(found.listed) == request.max_solutions:
                raise _Stop
            found.listed[moves] = start

    def _between_slices(self, length: int, share: float, fresh: bool = False) -> None:
        request, found = self._request, self._found
        if request.on_progress and not fresh:
            request.on_progress(length, share)
        if length <= self._sure_length and not found.listed:
            return
        hurried = request.fast or request.timeout is not None
        if self._twophase and not found.proved and (self._shortcut or hurried or not fresh):
            self._open_shortcut().take_turn(length, share)
        if (found.proved and not request.lists) or (self._shortcut and self._shortcut.satisfied()):
            raise _Stop
        if monotonic() >= self._deadline:
            raise _Stop

    def _open_shortcut(self) -> "Shortcut":
        if self._shortcut is None:
            from .shortcut import Shortcut

            assert self._twophase
            self._shortcut = Shortcut(
                self._twophase(), self._starts, self._request, self._metric, self._found, self._deadline
            )
        return self._shortcut

    def _hurry(self) -> None:
        """With no pattern table, only the two-phase search runs."""
        shortcut = self._open_shortcut()
        self._found.prove(shortcut.bound)
        shortcut.run_until(inf)

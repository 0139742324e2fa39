"""For when time is short: the two-phase search solves the whole cube, and so completes any step on the way."""

from time import monotonic

from ...cube.geometry import permute
from ...cube.moves import Moves, spell
from ...cube.movesets import IDENTITY, MoveSet, length_of, play, runs
from ...cube.state import solved
from ...query.request import Request
from ...query.task import Task
from ..twophase import TwoPhaseEngine, TwoPhaseSearch
from .found import Attempt, Found

_EASY_LENGTH = 22  # in half turns: a limit that the search meets almost at once
_GOOD_LENGTH = 20  # and the one that `fast` promises
_SHARE = 0.3  # of the time, once it has a solution


class Fallback:
    """The moves must include all six faces."""

    def __init__(
        self, engine: TwoPhaseEngine, task: Task, moves: MoveSet, request: Request, attempt: Attempt, found: Found
    ) -> None:
        self._task, self._moves, self._attempt, self._found = task, moves, attempt, found
        self._search = TwoPhaseSearch(engine, permute(solved(3), attempt.cube), request.threads, 0.0)
        self._limit = _GOOD_LENGTH if request.fast and request.timeout is None else _EASY_LENGTH
        self._born, self._spent, self._has_one = monotonic(), 0.0, False

    def take_turn(self, deadline: float) -> None:
        """Look for a first solution however long that takes, and for better ones in its share of the time."""
        while not self._search.exhausted:
            now = monotonic()
            if self._has_one and (now >= deadline or self._spent > _SHARE * (now - self._born)):
                return
            for faces in self._search.advance(self._limit):
                self._has_one, self._limit = True, min(self._limit, len(faces) - 1)
                self._offer(faces)
            self._spent += monotonic() - now

    def _offer(self, faces: Moves) -> None:
        turns = [play(IDENTITY, run) for run in runs(spell(faces).split())]
        for count in range(len(turns) + 1):
            moves = next(self._moves.spell(turns[:count]))
            if self._attempt.is_solved_by(moves, self._task):
                return self._found.offer(moves, length_of(moves, self._task.metric), self._attempt)
        raise RuntimeError(f"a fault in cubetable: {spell(faces)} does not solve its cube")

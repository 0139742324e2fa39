"""What a step's query has found and proved so far. Every solution is replayed here before it is kept."""

from typing import NamedTuple

from ...cube.geometry import Permutation
from ...cube.hands import effort
from ...cube.movesets import Spelling, play, runs
from ...query.answer import Answer
from ...query.request import Request
from ...query.task import Task
from ..bounds import Bounds
from .starts import is_done


class Attempt(NamedTuple):
    """The cube as it is held, and the free turns that go round a solution."""

    cube: Permutation
    bottom: str | None
    rotation: str
    before: str = ""
    after: str = ""

    def is_solved_by(self, moves: Spelling, task: Task) -> bool:
        return is_done(task, play(self.cube, (*self.before.split(), *moves, *self.after.split())))

    def is_padded(self, moves: Spelling, task: Task, auf: bool) -> bool:
        """Tell whether a solution has a turn that it could do without: a free U, or a last one after a step is done."""
        if not moves:
            return False
        first, *_, last = runs(moves) * 2
        if auf and any(move[0] == "U" for move in first + last):
            return True
        if task.whole:
            return False
        shorter = (moves[:at] + moves[at + 1 :] for at in range(len(moves) - len(last), len(moves)))
        afters = ("", "U", "U'", "U2") if auf else ("",)
        return any(self._replace(after=after).is_solved_by(rest, task) for rest in shorter for after in afters)


class _Row(NamedTuple):
    length: int
    text: str
    attempt: Attempt


def _key(moves: Spelling, attempt: Attempt) -> tuple[str | None, Spelling]:
    """Tell solutions apart. A step that is done already is listed once, and not for each front."""
    return attempt.rotation if moves else attempt.bottom, moves


class Found(Bounds):
    def __init__(self, task: Task, request: Request, bottoms: str | None) -> None:
        super().__init__(request)
        self._task, self._bottoms = task, bottoms
        self._best: _Row | None = None
        self._listed: dict[tuple[str | None, Spelling], _Row] = {}

    def offer(self, moves: Spelling, length: int, attempt: Attempt) -> None:
        """Keep the solution if it is the best yet, and within `max_depth`."""
        if length < self.bound:
            raise RuntimeError(f"a fault in cubetable: {' '.join(moves)} is shorter than its cube's bound")
        if self._request.wants_candidates:
            self.keep_candidate(length, _key(moves, attempt), _Row(length, " ".join(moves), attempt))
        if self.is_better(length):
            self._best, self.length = _Row(length, " ".join(moves), attempt), length
            self.announce()

    def add_to_list(self, moves: Spelling, length: int, attempt: Attempt) -> bool:
        """List the solution, or return False if the list is full. Only one past the cap shows that it is cut short."""
        if (key := _key(moves, attempt)) not in self._listed:
            if len(self._listed) == self._request.max_solutions:
                return False
            self._listed[key] = _Row(length, " ".join(moves), attempt)
        return True

    def answer(self, solvable: bool = True) -> Answer:
        request, best, lists = self._request, self._best, self._request.lists
        if self.length is not None and self.length < self.bound:
            raise RuntimeError("a fault in cubetable: a step has a solution shorter than its bound")
        rows = sorted((self.candidates or self._listed).values(), key=lambda row: (*row[:2], row.attempt.rotation))
        if rows:
            shortest = (row for row in rows if row.length == rows[0].length)
            best = min(shortest, key=lambda row: effort(row.text.split())) if request.sort == "hand" else rows[0]
        elif best:
            rows = [best]
        first = best.attempt if best else None
        bottoms, auf = self._bottoms, request.auf
        return Answer(
            self._task.puzzle,
            self._task.metric,
            best.text if best else None,
            self.length,
            self.bound if solvable else None,
            self.proved,
            solvable,
            solutions=[row.text for row in rows] if lists else None,
            complete=(self.lists_all or not solvable) if lists else None,
            before=first.before if first and auf else None,
            after=first.after if first and auf else None,
            aufs=[[row.attempt.before, row.attempt.after] for row in rows] if lists and auf and solvable else None,
            bottom=first.bottom if first else bottoms if bottoms and len(bottoms) == 1 else None,
            rotation=first.rotation if first and bottoms else None,
            rotations=[row.attempt.rotation for row in rows] if lists and bottoms else None,
        )

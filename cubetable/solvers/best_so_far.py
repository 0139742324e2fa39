"""What a query has found and proved so far, and the `Answer` that says so."""

from ..cube.moves import Moves, cost, spell, turn
from ..cube.state import Cube, is_solved
from ..query.answer import Answer
from ..query.request import Request
from .auf import Start
from .bounds import Bounds


class BestSoFar(Bounds):
    def __init__(self, cube: Cube, request: Request, metric: str) -> None:
        super().__init__(request)
        self._cube, self._metric = cube, metric
        self._best: tuple[Moves, Start] | None = None
        self.listed: dict[Moves, Start] = {}

    def offer(self, moves: Moves, start: Start) -> None:
        """Keep the solution if it is the best yet, and within `max_depth`."""
        length = cost(moves, self._metric)
        self.keep_candidate(length, moves, start)
        if self.is_better(length):
            self._best, self.length = (moves, start), length
            self.announce()

    def answer(self) -> Answer:
        request, found = self._request, dict([self._best] if self._best else [])
        best = next(iter(found.items()), None)
        found = (listed := self.candidates or self.listed) or found
        for moves, start in found.items():
            if not is_solved(turn(self._cube.stickers, start.before + moves + start.after)):
                raise RuntimeError(f"a fault in cubetable: {spell(moves)} does not solve {self._cube}")
        if self.length is not None and self.length < self.bound:
            raise RuntimeError(f"a fault in cubetable: {self._cube} has a solution shorter than its bound")
        rows = sorted((cost(moves, self._metric), spell(moves), moves, start) for moves, start in found.items())
        if best and listed:
            best = rows[0][2:]
        return Answer(
            self._cube.puzzle,
            self._metric,
            spell(best[0]) if best else None,
            self.length,
            self.bound,
            self.proved,
            solvable=True,
            solutions=[row[1] for row in rows] if request.lists else None,
            complete=self.lists_all if request.lists else None,
            before=spell(best[1].before) if best and request.auf else None,
            after=spell(best[1].after) if best and request.auf else None,
            aufs=[[spell(s.before), spell(s.after)] for *_, s in rows] if request.lists and request.auf else None,
        )

    def unsolvable(self) -> Answer:
        lists = self._request.lists
        return Answer(
            self._cube.puzzle, self._metric, None, None, None, False, False, [] if lists else None, lists or None
        )

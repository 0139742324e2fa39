"""The two-phase search's part in a query: what it looks for, and how much of the time it gets."""

from itertools import cycle
from math import inf
from time import monotonic

from ..cube.metrics import metric_named
from ..query.request import Request
from .auf import Start
from .best_so_far import BestSoFar
from .engine import Plan
from .twophase import TwoPhaseSearch

_EASY_LENGTH = {"htm": 22, "qtm": 34}  # a limit that the search meets almost at once
# The share of a length's expected time that we get before it. In QTM we seldom find a shortest solution.
_HEAD_START = {"htm": 0.05, "qtm": 0.002}


class TwoPhaseBudget:
    def __init__(self, plan: Plan, starts: list[Start], request: Request, found: BestSoFar) -> None:
        assert plan.twophase
        engine, metric, deadline = plan.twophase(), plan.metric, plan.deadline
        self._request, self._metric, self._found, self._deadline = request, metric_named(metric), found, deadline
        self._good_enough, self._head_start = plan.good_enough, _HEAD_START[metric]
        self._searches = [(each, TwoPhaseSearch(engine, each.stickers, request.threads, deadline)) for each in starts]
        self._turns = cycle(self._searches)
        self.bound = min(search.bound for _, search in self._searches)
        self._limit = _EASY_LENGTH[metric]
        if plan.good_enough and deadline == inf:  # then a longer solution is of no use
            self._limit = int(min(self._limit, plan.good_enough[0]))
        # Where `max_depth` may rule out every solution, none can be promised.
        self._promised = request.max_depth is None or request.max_depth >= _EASY_LENGTH[metric]
        self._must_prove = request.max_depth is not None and request.max_depth < self._metric.diameter
        if request.max_depth is not None:
            self._limit = min(self._limit, request.max_depth)
        self._born = self._left_at = monotonic()
        # The time that the proof has spent on its present length and on the one before, and our time during the former.
        self._length, self._theirs, self._before, self._ours = 0, 0.0, 0.0, 0.0

    def satisfied(self) -> bool:
        """Tell whether the best solution is good enough for the plan."""
        length = self._found.length
        if not self._good_enough or length is None or not all(search.past_easy for _, search in self._searches):
            return False
        return length <= self._good_enough[0] and monotonic() - self._born >= self._good_enough[1]

    def run_until(self, end: float, share: float = 0.0) -> None:
        """Look for better solutions until then, and longer if the first is still owed."""
        found = self._found
        while not (found.proved or self.satisfied() or all(search.exhausted for _, search in self._searches)):
            if monotonic() >= min(end, self._deadline) and not (self._promised and found.length is None):
                return
            start, search = next(self._turns)
            for moves in search.advance(self._limit if found.length is None else found.length - 1):
                found.offer(moves, start)
            self._request.report(found.bound, share)

    def take_turn(self, length: int, share: float) -> None:
        """Search between two slices of the proof, which has done this share of this length."""
        now = monotonic()
        self._theirs += now - self._left_at
        if length != self._length:
            self._length, self._before, self._theirs, self._ours = length, self._theirs, 0.0, 0.0
        self.run_until(now + self._allowance(now) - self._ours, share)
        self._left_at = monotonic()
        self._ours += self._left_at - now

    def _allowance(self, now: float) -> float:
        """Return our seconds during the present length."""
        if self._good_enough:
            return self._theirs if self._must_prove else inf
        expected = self._metric.growth**self._metric.half_cost * self._before
        if now + expected - self._theirs > self._deadline:
            return self._before + 4 * self._theirs  # the proof will hardly finish this length in time
        if self._length >= self._metric.usual_length and not self._request.lists:
            # A solution of this length very likely exists, and we may well find it first: take a head start.
            # Our odds then fall quickly, since each level costs 13 times the last and only doubles the finds.
            return self._head_start * expected + 0.05 * self._theirs
        return 0.05 * self._theirs  # probably there is none, and only the proof can show that

"""What every query keeps: the length of its best solution, and a bound below which there is none."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any

from ..query.answer import Answer
from ..query.request import Request


class Bounds(ABC):
    def __init__(self, request: Request) -> None:
        self._request = request
        self.length: int | None = None  # of the best solution
        self.bound = 0  # nothing shorter exists
        self.complete = False
        self._kept: dict[int, dict[Hashable, Any]] = {}  # the candidates of each length
        self._room = request.max_solutions if request.wants_candidates else None

    @abstractmethod
    def answer(self) -> Answer: ...

    @property
    def proved(self) -> bool:
        return self.length == self.bound

    @property
    def lists_all(self) -> bool:
        """Whether the list is whole. Candidates never are: they may be of any length."""
        return self.complete and self._room is None

    @property
    def longest_wanted(self) -> int | None:
        """The length past which a further solution is of no use, or None while any would be."""
        if self._room is None:
            return None if self.length is None else self.length - 1
        return None if self._room else max(self._kept) - 1

    @property
    def is_settled(self) -> bool:
        """Whether no solution that is still to be found could be of use."""
        return (longest := self.longest_wanted) is not None and longest < self.bound

    @property
    def candidates(self) -> dict[Any, Any]:
        return {key: value for each in self._kept.values() for key, value in each.items()}

    def keep_candidate(self, length: int, key: Hashable, value: object) -> None:
        """Keep a solution if candidates are wanted, and it is new and among the shortest."""
        limits = self.longest_wanted, self._request.max_depth
        if self._room is None or any(limit is not None and length > limit for limit in limits):
            return
        if key not in (kept := self._kept.setdefault(length, {})):
            kept[key] = value
            if self._room:
                self._room -= 1
                return
            self._kept[longest := max(self._kept)].popitem()
            if not self._kept[longest]:
                del self._kept[longest]

    def is_better(self, length: int) -> bool:
        """Tell whether a solution of this length is the best yet, and within `max_depth`."""
        most = self._request.max_depth
        return (self.length is None or length < self.length) and (most is None or length <= most)

    def prove(self, bound: int) -> None:
        if bound > self.bound:
            self.bound = bound
            self.announce()

    def announce(self) -> None:
        if self.length is not None and self._request.on_improve:
            self._request.on_improve(self.answer())

    def watch(self, search: Callable[[], Answer]) -> Answer:
        """Run the search. On Ctrl-C announce its list, since a longer list is no improvement and nobody has seen it."""
        try:
            return search()
        except KeyboardInterrupt:
            if self._request.lists:
                self.announce()
            raise

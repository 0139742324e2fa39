"""What every query keeps: the length of its best solution, and a bound below which there is none."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ..query.answer import Answer
from ..query.request import Request


class Bounds(ABC):
    def __init__(self, request: Request) -> None:
        self._request = request
        self.length: int | None = None  # of the best solution
        self.bound = 0  # nothing shorter exists
        self.complete = False

    @abstractmethod
    def answer(self) -> Answer: ...

    @property
    def proved(self) -> bool:
        return self.length == self.bound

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

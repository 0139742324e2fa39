"""What `deepening` needs from each puzzle: a bound for a cube, and its solutions of a given length."""

from collections.abc import Iterator
from math import inf
from typing import Protocol

from ..cube.moves import Moves

# A search yields each solution that it finds, and many times a second the share of its work that is done, so that
# its caller can watch the clock. Nothing runs while it is suspended, so it may be dropped at any point.
Steps = Iterator[Moves | float]


class Search(Protocol):
    """The search for one cube."""

    bound: int  # no solution is shorter
    step: int  # 2 where every solution's length has the parity of `bound`, else 1

    def solutions(self, length: int) -> Steps:
        """Each solution of exactly this length in the metric, at least once, and spelt as `tidy` spells it."""
        ...


class Engine(Protocol):
    """The open tables of one puzzle and metric. Threads may share it."""

    def search(self, stickers: bytes, faces: int, threads: int, deadline: float = inf) -> Search | None:
        """The search that turns only these faces, or None if they cannot solve the cube.

        It does not end at the `deadline`, a time on the monotonic clock, but it yields close to it.
        """
        ...

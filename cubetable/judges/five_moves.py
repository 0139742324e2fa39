"""Shortest quarter-turn solutions for a 3x3 that is only a few turns from solved, with no stored table.

The cubes within one turn less than the limit are listed in memory: 11,206 of them for a limit of five. A cube is at the
limit if one turn takes it into that list.
"""

from ..cube.moves import Moves, permutations
from ..cube.state import solved


class FiveMoveSolver:
    """Of a cube's shortest solutions, it gives the first in the order of `moves`, which are quarter turns."""

    def __init__(self, moves: Moves, limit: int) -> None:
        self._limit = limit
        self._turns = [(move, permutations(3)[move]) for move in moves]
        self._distances = {solved(3): 0}
        frontier = [solved(3)]
        for depth in range(1, limit):
            reached = {turn.translate(cube.ljust(256)) for cube in frontier for _, turn in self._turns}
            frontier = list(reached - self._distances.keys())
            self._distances |= dict.fromkeys(frontier, depth)

    def solve(self, stickers: bytes) -> Moves | None:
        """Solve the stickers, or return None if the limit does not bring them home, legal cube or not."""
        solution = bytearray()
        distance_of = self._distances.get
        for left in reversed(range(distance_of(stickers, self._limit))):
            padded = stickers.ljust(256)
            for move, turn in self._turns:
                if distance_of(stickers := turn.translate(padded)) == left:
                    solution.append(move)
                    break
            else:
                return None
        return bytes(solution)

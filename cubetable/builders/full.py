"""The full tables of both 2x2s: a breadth-first search from the solved cubes, a whole depth at a time.

Either index is `high × radix + low`, and a move acts on the two parts separately: on the binary cube they are two
sets of twelve stickers, and on the six-colour cube they are the corners' order and their twists. So a move is two
small look-ups and a sum.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..cube import binary, cube2
from ..cube.geometry import permute
from ..cube.moves import CUBE2_FACES, generators, permutations
from ..cube.state import IMPOSSIBLE
from .job import Job

_BLOCK = 1 << 16  # states turned at a time: few enough to stay in the cache
# Each puzzle's index, its radix, and how many states the search will reach, which only paces the progress bar.
_PUZZLES = {"binary2x2": (binary, 1 << 12, 1_597_646), "2x2": (cube2, cube2.TWISTS, cube2.STATES)}


def _move_parts(puzzle: str, metric: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return two arrays such that a move takes a state to `highs[move, high] + lows[move, low]`."""
    coding, radix, _ = _PUZZLES[puzzle]
    turns = [permutations(2)[move] for move in generators(metric, CUBE2_FACES)]

    def turned(indexes: range) -> NDArray[np.intp]:
        cubes = [coding.stickers_of(index) for index in indexes]
        return np.array([[coding.index_of(permute(cube, turn)) for cube in cubes] for turn in turns], np.intp)

    highs, lows = turned(range(0, coding.STATES, radix)), turned(range(radix))
    # Each was found with the other part at 0, so their sum counts twice what the move does to state 0.
    return highs, lows - lows[:, :1]


def full_distances(
    puzzle: str, metric: str, progress: Callable[[float], object]
) -> tuple[NDArray[np.uint8], list[int]]:
    """Return the distance of every index, and how many indexes have each of the 256 values."""
    coding, radix, solvable = _PUZZLES[puzzle]
    highs, lows = _move_parts(puzzle, metric)
    distance = np.full(coding.STATES, IMPOSSIBLE, np.uint8)
    distance[[coding.index_of(goal) for goal in coding.goals()]] = 0
    histogram = [0] * 256
    depth = 0
    while len(frontier := np.flatnonzero(distance == depth)):
        histogram[depth] = len(frontier)
        depth += 1
        for start in range(0, len(frontier), _BLOCK):
            high, low = np.divmod(frontier[start : start + _BLOCK], radix)
            for high_part, low_part in zip(highs, lows, strict=True):
                reached = high_part.take(high) + low_part.take(low)
                distance[reached[distance.take(reached) == IMPOSSIBLE]] = depth
        progress(sum(histogram) / solvable)
    histogram[IMPOSSIBLE] = coding.STATES - sum(histogram)
    return distance, histogram


def build_full(job: Job) -> None:
    assert job.spec.metric
    distance, histogram = full_distances(job.spec.puzzle, job.spec.metric, job.progress)
    job.writer.write("distance", distance, histogram=histogram)

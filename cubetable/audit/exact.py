"""The 3x3 arrays that hold distances, by sample: each entry must be its best neighbour's plus the move."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from ..store.metadata import CorruptTable
from ..store.table import Table
from . import indexes
from .cubes import CORNERS, MOVES, SOLVED, Cubes, Numbers, costs, entries, turns, walks

WALKS, STEPS = 1000, 40
# A two-phase array stops at some depth, and its largest value stands for that or more. None stops sooner than this.
LEAST_CEILING = 8
ALL_MOVES = bytes(range(MOVES))
SECOND_PHASE_MOVES = bytes(move for move in ALL_MOVES if move // 3 % 3 == 0 or move % 3 == 1)


def _parity(cubes: Cubes) -> Numbers:
    return np.asarray(sum(a > b for a, b in combinations(cubes[CORNERS] & 15, 2)) % 2)


def audit_exact(
    table: Table,
    array: str,
    index: Callable[[Cubes], indexes.Places],
    metric: str,
    random: np.random.Generator,
    least_ceiling: int = LEAST_CEILING,
    allowed: bytes = ALL_MOVES,
    halved: bool = False,
) -> None:
    """Check one array. If `halved`, entries are half the distance, and the corners' parity gives the lost bit."""

    def distances(cubes: Cubes) -> Numbers:
        stored = entries(table, array, *index(cubes))
        return 2 * stored + _parity(cubes) if halved else stored

    cubes = np.hstack([SOLVED, *(cubes for cubes, _ in walks(random, WALKS, STEPS, metric, allowed))])
    rows, columns = index(cubes)
    best = np.min([distances(turns().apply(cubes, move)) + costs(metric)[move] for move in allowed], axis=0)
    best[(rows == rows[0]) & (columns == columns[0])] = 0
    stored = entries(table, array, rows, columns)
    expected = np.minimum(best >> halved, max(stored.max(), least_ceiling))
    if (wrong := stored != expected).any():
        at = wrong.argmax()
        place = f"row {rows[at]}, entry {columns[at]} of {array}"
        raise CorruptTable(f"{place} holds {stored[at]}, but its neighbours imply {expected[at]}")


def audit_phases(table: Table, random: np.random.Generator) -> None:
    for metric in table.spec.metrics:
        audit_exact(table, f"first_{metric}", indexes.first, metric, random)
        for name, index in ("second", indexes.second), ("middle", indexes.middle):
            array = f"{name}_{metric}"
            audit_exact(table, array, index, metric, random, allowed=SECOND_PHASE_MOVES, halved=metric == "qtm")

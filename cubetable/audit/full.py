"""The 2x2 tables, proved entry by entry.

Suppose that only the solved cubes hold 0, and that every other cube with a distance has a neighbour one closer and
none closer still, and none marked impossible. Then each value is the length of a real path and no path is shorter.
"""

from collections.abc import Callable, Iterator
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from ..cube import binary, cube2, moves
from ..cube.geometry import permute
from ..cube.pieces import CORNER_LANE, pack
from ..cube.state import IMPOSSIBLE, solved
from ..store.metadata import CorruptTable
from ..store.table import Table

_BLOCK = 1 << 16

States = NDArray[np.intp]


def _prove(table: Table, goals: list[int], neighbours: Callable[[States], Iterator[States]]) -> None:
    distance = np.frombuffer(table.array("distance"), np.uint8)
    if np.flatnonzero(distance == 0).tolist() != sorted(goals):
        raise CorruptTable("the cubes at distance 0 are not the solved ones")
    solvable = np.flatnonzero(distance != IMPOSSIBLE)
    for start in range(0, len(solvable), _BLOCK):
        states = solvable[start : start + _BLOCK]
        own = distance[states]
        around = np.array([distance[reached] for reached in neighbours(states)])
        wrong = (around.max(0) == IMPOSSIBLE) | (own > 0) & (around.min(0) != own - 1)
        if wrong.any():
            at = wrong.argmax()
            raise CorruptTable(f"index {states[at]} holds {own[at]}, but its neighbours hold {around[:, at].tolist()}")


def audit_binary(table: Table, random: np.random.Generator) -> None:
    # A move carries each sticker on its own, so it is enough to know where it takes each single bit.
    singles = [binary.stickers_of(1 << bit) for bit in range(24)]
    turns = [moves.permutations(2)[move] for move in moves.generators(str(table.spec.metric))]
    carried = np.array([[binary.index_of(permute(single, turn)) for single in singles] for turn in turns])
    bits = np.arange(256) >> np.arange(8)[:, None] & 1
    by_byte = carried.reshape(-1, 3, 8) @ bits

    def neighbours(states: States) -> Iterator[States]:
        low, middle, high = states & 255, states >> 8 & 255, states >> 16
        return (move[0][low] | move[1][middle] | move[2][high] for move in by_byte)

    _prove(table, [int("".join(faces), 16) for faces in product("0f", repeat=6)], neighbours)


def audit_cube2(table: Table, random: np.random.Generator) -> None:
    orders = np.array(list(permutations(range(cube2.MOVING))))
    twists = np.array([(*six, -sum(six) % 3) for six in product(range(3), repeat=cube2.MOVING - 1)])

    def ranks(rows: States, among: States) -> States:
        place_values = 8 ** np.arange(cube2.MOVING)[::-1]
        return np.searchsorted(among @ place_values, rows @ place_values)

    turns = []
    for move in moves.generators(str(table.spec.metric), moves.CUBE2_FACES):
        corners = np.frombuffer(pack(moves.turn(solved(3), [move])), np.uint8, cube2.MOVING, CORNER_LANE)
        sources, added = corners & 15, corners >> 4
        turns.append((ranks(orders[:, sources], orders), ranks((twists[:, sources] + added) % 3, twists)))

    def neighbours(states: States) -> Iterator[States]:
        order, twist = np.divmod(states, len(twists))
        return (new_order[order] * len(twists) + new_twist[twist] for new_order, new_twist in turns)

    _prove(table, [0], neighbours)

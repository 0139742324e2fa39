import random

import pytest

from cubetable.cube import binary
from cubetable.cube.geometry import FACES
from cubetable.cube.moves import turn
from cubetable.cube.state import is_solved

# The judge's own moves, typed here as a check on the geometry: each cycle carries a sticker to the next position.
CYCLES = {
    "F": [(0, 1, 3, 2), (4, 17, 15, 9), (6, 16, 13, 8)],
    "R": [(1, 10, 22, 17), (3, 8, 20, 19), (4, 5, 7, 6)],
    "U": [(0, 12, 20, 4), (1, 13, 21, 5), (8, 9, 11, 10)],
    "B": [(5, 11, 14, 19), (7, 10, 12, 18), (20, 21, 23, 22)],
    "L": [(0, 16, 23, 11), (2, 18, 21, 9), (12, 13, 15, 14)],
    "D": [(2, 6, 22, 14), (3, 7, 23, 15), (16, 17, 19, 18)],
}


@pytest.mark.parametrize("face", FACES)
def test_each_sticker_moves_as_the_judge_moves_it(face):
    onto = {cycle[i - 1]: cycle[i] for cycle in CYCLES[face] for i in range(4)}
    for position in range(24):
        turned = turn(binary.stickers_of(1 << 23 - position), [3 * FACES.index(face)])
        assert binary.index_of(turned) == 1 << 23 - onto.get(position, position)


def test_an_index_survives_the_round_trip():
    for index in [0, binary.STATES - 1, *random.Random(1).sample(range(binary.STATES), 200)]:
        assert binary.index_of(binary.stickers_of(index)) == index


def test_there_are_64_goals():
    assert len(set(binary.goals())) == 64
    assert all(map(is_solved, binary.goals()))

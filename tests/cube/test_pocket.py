import random

from cubetable.cube import pocket
from cubetable.cube.moves import turn
from cubetable.cube.state import solved


def test_the_solved_cube_is_zero():
    assert pocket.index_of(solved(2)) == 0


def test_an_index_survives_the_round_trip():
    for index in [1, pocket.STATES - 1, *random.Random(1).sample(range(pocket.STATES), 300)]:
        assert pocket.index_of(pocket.stickers_of(index)) == index


def test_a_scrambled_cube_survives_the_round_trip():
    rng = random.Random(2)
    for _ in range(100):
        cube = turn(solved(2), rng.choices(range(9), k=25))
        assert pocket.stickers_of(pocket.index_of(cube)) == cube

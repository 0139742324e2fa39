import random

from cubetable.cube import cube2
from cubetable.cube.moves import turn
from cubetable.cube.state import solved


def test_the_solved_cube_is_zero():
    assert cube2.index_of(solved(2)) == 0


def test_an_index_survives_the_round_trip():
    for index in [1, cube2.STATES - 1, *random.Random(1).sample(range(cube2.STATES), 300)]:
        assert cube2.index_of(cube2.stickers_of(index)) == index


def test_a_scrambled_cube_survives_the_round_trip():
    rng = random.Random(2)
    for _ in range(100):
        cube = turn(solved(2), rng.choices(range(9), k=25))
        assert cube2.stickers_of(cube2.index_of(cube)) == cube

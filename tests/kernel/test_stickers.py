"""The C that reads rows of stickers, against the Python that reads one cube."""

import random

import numpy as np
import pytest

from cubetable._kernel import _stickers
from cubetable.arrays.encode import kernel_geometry
from cubetable.cube import cube2
from cubetable.cube.geometry import permute, rotations
from cubetable.cube.legality import legal, slots
from cubetable.cube.moves import turn
from cubetable.cube.pieces import pack
from cubetable.cube.state import solved

READERS = {2: (_stickers.index_cube2s, 4), 3: (_stickers.pack_cubes, 32)}


def in_c(size, rows):
    read, width = READERS[size]
    out = bytearray(width * len(rows))
    done = read(b"".join(rows), *kernel_geometry(bytes(range(6 * size * size))), out)
    return [bytes(out[width * row : width * (row + 1)]) for row in range(done)]


def in_python(size, rows):
    keys = []
    for row in rows:
        if (found := legal(row)) is None:
            break
        keys.append(pack(found[0]) if size == 3 else np.uint32(cube2.index_of(found[0])).tobytes())
    return keys


def any_cube(size, rng):
    """In any six bytes, held any way up."""
    cube = permute(turn(solved(size), rng.choices(range(18), k=25)), rng.choice(rotations(size)))
    return permute(bytes(rng.sample(range(rng.choice([6, 8, 256])), 6)), cube)


def tampered(cube, rng):
    cube = bytearray(cube)
    for _ in range(rng.choice([1, 1, 2])):
        slot, other = rng.choices(slots(len(cube)), k=2)
        a, b = rng.sample(range(len(cube)), 2)
        places, colours = rng.choice(
            [
                ([a], [rng.randrange(256)]),
                ([a], [cube[b]]),
                ([a, b], [cube[b], cube[a]]),
                (slot, [cube[place] for place in slot[1:] + slot[:1]]),
                (slot, [cube[place] for place in slot[::-1]]),
                (slot, [cube[place] for place in other]),
                (slot + other, [cube[place] for place in other + slot]),
                ([place for place in range(len(cube)) if cube[place] == cube[a]], [cube[b]] * 54),
            ]
        )
        for place, colour in zip(places, colours, strict=False):
            cube[place] = colour
    return bytes(cube)


@pytest.mark.parametrize("size", READERS)
def test_legal_rows_agree(size):
    rng = random.Random(size)
    rows = [any_cube(size, rng) for _ in range(1000)]
    assert len(in_c(size, rows)) == len(rows)
    assert in_c(size, rows) == in_python(size, rows)


@pytest.mark.parametrize("size", READERS)
def test_both_stop_at_the_same_row(size):
    rng = random.Random(size)
    lengths = set()
    for _ in range(4000):
        cube = any_cube(size, rng)
        rows = [cube, tampered(cube, rng), cube]
        expected = in_python(size, rows)
        assert in_c(size, rows) == expected
        lengths.add(len(expected))
    assert lengths == {1, 3}


@pytest.mark.parametrize("size", READERS)
def test_buffers_that_do_not_fit_are_refused(size):
    read, width = READERS[size]
    places, pieces = kernel_geometry(bytes(range(6 * size * size)))
    good = [solved(size), places, pieces, bytearray(width)]
    assert read(*good) == 1
    spoilt = [(number, buffer[:-1]) for number, buffer in enumerate(good)]
    for number, buffer in [*spoilt, (0, solved(size) * 2), (1, bytes([len(places)]) + places[1:])]:
        with pytest.raises(ValueError, match="do not fit"):
            read(*good[:number], buffer, *good[number + 1 :])
    with pytest.raises(TypeError):
        read(*good[:3], bytes(width))

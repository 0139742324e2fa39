import random
from collections import Counter

import pytest
from writing_cubes import scramble, turned

from cubetable.cube.geometry import permute, rotations
from cubetable.cube.legality import fault, legal, origins, slots
from cubetable.cube.state import solved


def reassembled(rng, size):
    home, stickers = solved(size), bytearray(solved(size))
    for kind in slots(len(home))[:8], slots(len(home))[8:]:
        for slot, piece in zip(kind, rng.sample(kind, len(kind)), strict=True):
            turns = rng.randrange(len(slot))
            for position, source in zip(slot, piece[turns:] + piece[:turns], strict=True):
                stickers[position] = home[source]
    return bytes(stickers)


@pytest.mark.parametrize(
    ("size", "twelfths"),
    [(3, {None: 1, "parity": 1, "flipped-edge": 2, "twisted-corner": 8}), (2, {None: 4, "twisted-corner": 8})],
)
def test_one_reassembled_3x3_in_twelve_is_legal_and_one_2x2_in_three(size, twelfths):
    rng = random.Random(1)
    found = Counter(fault(reassembled(rng, size)) for _ in range(3600))
    assert found == pytest.approx({code: 300 * share for code, share in twelfths.items()}, rel=0.2)


@pytest.mark.parametrize("size", [2, 3])
def test_turns_and_rotations_never_change_legality(size):
    rng = random.Random(2)
    for rotation in rotations(size) * 5:
        stickers = reassembled(rng, size)
        assert bool(legal(permute(turned(stickers, scramble(rng)), rotation))) == (fault(stickers) is None)


@pytest.mark.parametrize("size", [2, 3])
def test_origins_recovers_the_permutation_from_the_colours(size):
    moves = scramble(random.Random(3))
    assert origins(turned(solved(size), moves)) == turned(bytes(range(6 * size * size)), moves)

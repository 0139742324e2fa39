from random import Random

import plain_search as plain

from cubetable.cube import moves
from cubetable.cube.geometry import SYMMETRIES, invert, permute


def test_the_derived_turns_are_the_typed_ones():
    assert dict(zip(moves.NAMES, moves.permutations(3), strict=True)) == plain.TURNS


def test_a_symmetry_takes_each_move_to_its_image():
    assert len({symmetry.permutation(3) for symmetry in SYMMETRIES}) == 48
    for symmetry in SYMMETRIES:
        whole, turns = symmetry.permutation(3), moves.permutations(3)
        for move, image in enumerate(moves.images(symmetry)):
            assert permute(permute(invert(whole), turns[move]), whole) == turns[image]


def test_canonical_keeps_the_effect_and_leaves_nothing_to_merge_or_reorder():
    random = Random(1)
    for _ in range(3000):
        messy = bytes(random.choices([0, 1, 2, 9, 10, 11, 3, 5, 12], k=9))
        canonical = moves.spell(moves.canonical(messy))
        assert plain.play(canonical) == plain.play(moves.spell(messy))
        faces = [move[0] for move in canonical.split()]
        assert all(map(plain.may_follow, faces, faces[1:]))

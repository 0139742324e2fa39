"""The last digit of the join's pattern, and what the symmetries do to a whole pattern.

Half turns keep each corner in its tetrad, but reach only 96 of the 576 orders that do so. So the orders that share
their tetrads fall into six kinds that half turns cannot make alike. A cube's *sixth* says which it has.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cube.sizes import TWISTS
from .coordinates import CORNER_ORDER, CORNERS, TETRAD_TWIST, Cubes, Values, conjugations, move_cubes
from .lookups import corner_classes

SIXTHS = 6


@cache
def sixths() -> NDArray[np.uint8]:
    """Number the sixth of each corner order. Among those with the same tetrads, they go by their least orders."""
    cubes = CORNER_ORDER.samples()
    renamed = []
    for half_turn in move_cubes()[1::3]:
        after = cubes.copy()
        after[:, CORNERS] = half_turn[CORNERS][cubes[:, CORNERS]]  # made before the cube's own moves
        renamed.append(CORNER_ORDER.of(after))
    least = np.arange(len(cubes))
    while ((lower := np.minimum(least, least[renamed].min(0))) != least).any():
        least = lower
    ranks = np.unique(TETRAD_TWIST.of(cubes) * len(cubes) + least, return_inverse=True)[1]
    return (ranks % SIXTHS).astype(np.uint8)


@cache
def shapes() -> tuple[Values, Values]:
    """Find the few tetrads that represent a class of corner values, and for each class which of them it has."""
    tetrads, by_class = np.unique(TETRAD_TWIST.of(corner_classes().representatives) // TWISTS, return_inverse=True)
    return tetrads, by_class


@cache
def samples() -> Cubes:
    """Make a cube for each shape and sixth."""
    cubes = CORNER_ORDER.samples()
    firsts = np.unique(TETRAD_TWIST.of(cubes) // TWISTS * SIXTHS + sixths(), return_index=True)[1]
    return cubes[firsts.reshape(-1, SIXTHS)[shapes()[0]]]


def unfoldings() -> NDArray[Any]:
    """Make an `Unfolding` of the kernel's `join.h` for each symmetry."""
    records = np.zeros((48, 4 + len(samples()), 16), np.uint8)
    slices, flips = np.divmod(np.arange(6), 2)
    for record, undo in zip(records, conjugations(undone=True), strict=True):
        for place in range(3):
            record[place, :6] = flips << place | (undo.image[4 * slices] >> 2) * 8 * 3**place
        record[3] = undo.source[:16]
        record[4:, :SIXTHS] = sixths()[CORNER_ORDER.of(undo(samples()))]
    return records

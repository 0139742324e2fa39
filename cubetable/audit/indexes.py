"""Where a cube lies in each 3x3 table, worked out from the definitions and not from the stored look-up arrays."""

from collections.abc import Callable
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..cube.geometry import SYMMETRIES, UPRIGHT_SYMMETRIES
from ..cube.sizes import FLIP_BITS, TWISTS
from .cubes import CORNERS, EDGES, SOLVED, Cubes, Numbers, hashes, number, symmetries

Places = tuple[Numbers, Numbers]  # rows, and entries within them
UPRIGHT = tuple(range(UPRIGHT_SYMMETRIES))


@cache
def arrangements(*counts: int) -> Numbers:
    """Return every column with so many 0s, 1s and so on, in dictionary order."""
    if max(counts) == 1:
        return np.array(list(permutations(range(len(counts)))), np.uint8).T
    every = np.indices((len(counts),) * sum(counts), np.uint8).reshape(sum(counts), -1)
    return every[:, np.all([(every == digit).sum(0) == count for digit, count in enumerate(counts)], axis=0)]


@cache
def _sorted_numbers(*counts: int) -> Numbers:
    return number(arrangements(*counts)[::-1], len(counts))


def rank(columns: Numbers, *counts: int) -> Numbers:
    """Return the place of each column among `arrangements(*counts)`."""
    return np.searchsorted(_sorted_numbers(*counts), number(columns[::-1], len(counts)))


def order(slots: Cubes) -> Numbers:
    return rank(slots & 7, *[1] * len(slots))


def twist(cubes: Cubes) -> Numbers:
    return number(cubes[CORNERS][:7] >> 4, 3)


def tetrad_twist(cubes: Cubes) -> Numbers:
    # Masks are ranked as numbers, so the last slot counts most.
    return np.asarray(rank(cubes[CORNERS][::-1] >> 2 & 1, 4, 4) * TWISTS + twist(cubes))


def corner_order(cubes: Cubes) -> Numbers:
    return order(cubes[CORNERS])


class Folding(NamedTuple):
    """For each value of a coordinate: the first symmetry that makes it least, and the rank of that least value."""

    coordinate: Callable[[Cubes], Numbers]
    symmetries: Numbers
    rows: Numbers

    def fold(self, cubes: Cubes) -> tuple[Cubes, Numbers]:
        values = self.coordinate(cubes)
        return symmetries().apply_each(cubes, self.symmetries[values]), self.rows[values]


@cache
def folding(name: str, group: tuple[int, ...] = UPRIGHT) -> Folding:
    """Return what the look-up array of this name should hold. A robot's may use fewer than the upright symmetries."""
    twists = np.indices((3,) * 7).reshape(7, -1)[::-1]
    twists = np.vstack([twists, -twists.sum(0) % 3]) << 4
    if name == "corner_folds":
        pieces = arrangements(4, 4)[::-1].argsort(0).argsort(0)
        coordinate, corners = tetrad_twist, (pieces[:, :, None] | twists[:, None]).reshape(8, -1)
    elif name == "twist_folds":
        coordinate, corners = twist, SOLVED[CORNERS] | twists
    else:
        coordinate, corners = corner_order, arrangements(*[1] * 8)
    cubes = SOLVED.repeat(corners.shape[1], 1)
    cubes[CORNERS] = corners
    used = range(len(SYMMETRIES)) if name == "corner_folds" else group
    images = np.array([coordinate(symmetries().apply(cubes, symmetry)) for symmetry in used])
    return Folding(coordinate, np.take(used, images.argmin(0)), np.unique(images.min(0), return_inverse=True)[1])


def pattern(cubes: Cubes, kept_flips: int) -> Places:
    folded, rows = folding("corner_folds").fold(cubes)
    return rows, rank(folded[EDGES] >> 2 & 3, 4, 4, 4) << kept_flips | number(folded[:kept_flips] >> 4, 2)


def near(cubes: Cubes) -> Numbers:
    return hashes(folding("corner_folds").fold(cubes)[0])


def corners(cubes: Cubes) -> Places:
    folded, rows = folding("order_folds").fold(cubes)
    return rows, twist(folded)


def first(cubes: Cubes, group: tuple[int, ...] = UPRIGHT) -> Places:
    folded, rows = folding("twist_folds", group).fold(cubes)
    flips = number((folded >> 4 ^ folded >> 2)[:FLIP_BITS] & 1, 2)
    return rows, rank(folded[EDGES][::-1] & 12 == 0, 8, 4) << FLIP_BITS | flips


def second(cubes: Cubes) -> Places:
    folded, rows = folding("order_folds").fold(cubes)
    return rows, order(folded[4:12])


def middle(cubes: Cubes) -> Places:
    folded, rows = folding("order_folds").fold(cubes)
    return rows, order(folded[:4])

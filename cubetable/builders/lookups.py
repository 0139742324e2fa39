"""Folding a coordinate by symmetry, and the look-up arrays that the kernel needs to find a cube in a table."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cube import moves
from ..cube.geometry import SYMMETRIES, UPRIGHT_SYMMETRIES, invert
from . import coordinates
from .coordinates import Coordinate, Cubes, Values, conjugations


class Folding(NamedTuple):
    """Values that a symmetry turns into each other form a *class*, and its least value represents it."""

    coordinate: Coordinate
    representatives: Cubes
    rows: Values  # by value: its class
    symmetries: Values  # by value: the first symmetry that takes it to its class's representative
    own_symmetries: NDArray[np.uint64]  # by class: the mask of those that keep its representative


def fold(coordinate: Coordinate, group: Sequence[int]) -> Folding:
    """Fold a coordinate by some of the symmetries, the identity first."""
    least = coordinate.samples()
    rows, symmetries = np.empty((2, len(least)), np.int64)
    for conjugate in map(conjugations().__getitem__, group[1:]):
        least = least[coordinate.of(conjugate(least)) >= coordinate.of(least)]
    own = np.zeros(len(least), np.uint64)
    for symmetry in reversed(group):
        values = coordinate.of(conjugations(undone=True)[symmetry](least))
        rows[values], symmetries[values] = np.arange(len(least)), symmetry
        own[values == coordinate.of(least)] |= np.uint64(1 << symmetry)
    return Folding(coordinate, least, rows, symmetries, own)


@cache
def corner_classes() -> Folding:
    return fold(coordinates.TETRAD_TWIST, range(len(SYMMETRIES)))


@cache
def twist_classes() -> Folding:
    return fold(coordinates.TWIST, range(UPRIGHT_SYMMETRIES))


@cache
def order_classes() -> Folding:
    return fold(coordinates.CORNER_ORDER, range(UPRIGHT_SYMMETRIES))


def fold_array(folding: Folding) -> NDArray[np.uint16]:
    """Return a `Fold` of the kernel's `tables.h` for each value."""
    return np.column_stack([folding.symmetries, folding.rows]).astype("<u2")


def _symmetry_record(index: int) -> NDArray[np.uint8]:
    """Return a `Symmetry` of the kernel's `tables.h`."""
    conjugation = conjugations()[index]
    # The slot and the slice that each of `edge_pattern`'s flags asks about. Slice 3 is none: those bytes carry flips.
    slots = [*range(6), *range(10), *range(6, 12), *range(6, 12), *range(4)]
    slices = np.array(([0] * 6 + [1] * 6 + [3] * 4) * 2)
    old_slices = conjugations(undone=True)[index].image[4 * slices] & 12
    images = moves.images(SYMMETRIES[index])
    named = [list(images.ljust(32, b"\0")), list(invert(images).ljust(32, b"\0"))]
    return np.array(
        [conjugation.source[slots], np.where(slices < 3, old_slices, 0xFF), *astuple(conjugation), *named], np.uint8
    )


@cache
def lookups() -> dict[str, NDArray[Any]]:
    """Return the arrays of `kinds.LOOKUPS`, in its order."""
    slices, orders = coordinates.slice_ranking(), coordinates.order_ranking()
    ranks = [slices.head, slices.tail, orders.head, orders.tail, coordinates.mask_ranks(12), coordinates.mask_ranks(8)]
    foldings = {"corner_folds": corner_classes(), "twist_folds": twist_classes(), "order_folds": order_classes()}
    return {
        "moves": coordinates.move_cubes(),
        "symmetries": np.array([_symmetry_record(index) for index in range(len(SYMMETRIES))]),
        **{name: fold_array(each) for name, each in foldings.items()},
        "ranks": np.array(ranks, "<u2"),
    }

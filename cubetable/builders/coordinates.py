"""Arrays of packed cubes (see `cube.pieces`), and the numbers by which the tables know them.

A *coordinate* numbers one aspect of a cube, such as its twists, and forgets the rest. Each comes with one sample cube
for each of its values, so what a move or a symmetry does to it is found by doing that to the samples.
This is the readable twin of the kernel's `cube.h` and `indexes.h`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cube import moves, pieces
from ..cube.geometry import SYMMETRIES, Permutation, invert
from ..cube.sizes import FLIP_BITS, TWISTS
from ..cube.state import solved

Cubes = NDArray[Any]  # uint8, of shape (..., 32)
Values = NDArray[np.int64]

SOLVED = np.frombuffer(pieces.SOLVED, np.uint8)
EDGES, MIDDLE_EDGES, OUTER_EDGES, CORNERS = slice(0, 12), slice(0, 4), slice(4, 12), slice(16, 24)
_LANES = np.repeat(np.array([0, 16], np.uint8), 16)
_MODULI = np.repeat(np.array([0x20, 0x30], np.uint8), 16)


def _oriented(cubes: Cubes, orientations: Cubes) -> Cubes:
    total: Cubes = cubes + orientations
    np.minimum(total, total - _MODULI, out=total)  # below the modulus, the difference wraps round and loses
    return total


def multiply(cubes: Cubes, move: Cubes) -> Cubes:
    """Return each cube after the one move."""
    return _oriented(cubes.take(_LANES + (move & 15), axis=-1), move & 0x30)


@cache
def move_cubes() -> Cubes:
    return np.array([list(pieces.pack(moves.turn(solved(3), [move]))) for move in range(18)], np.uint8)


@dataclass(frozen=True)
class Conjugation:
    """A symmetry, as it acts on packed cubes. `tables.h` explains the four arrays."""

    source: Cubes
    image: Cubes
    slot_twist: Cubes
    handedness: Cubes

    def __call__(self, cubes: Cubes) -> Cubes:
        # What becomes of each piece in each orientation, at byte + 0 for an edge and byte + 64 for a corner.
        renamed = np.array([_oriented(self.image, self.handedness[_LANES + turns]) for turns in range(4)])
        table = renamed.reshape(4, 2, 16).swapaxes(0, 1).tobytes().ljust(256)
        moved = cubes.take(_LANES + self.source, axis=-1) + 4 * _LANES
        return _oriented(
            np.frombuffer(moved.tobytes().translate(table), np.uint8).reshape(cubes.shape), self.slot_twist
        )


def _conjugation(landing: Permutation, mirrors: bool) -> Conjugation:
    source, image, slot_twist, handedness = SOLVED.copy(), SOLVED.copy(), np.zeros_like(SOLVED), np.zeros_like(SOLVED)
    for lane, slots in (0, pieces.edge_slots()), (16, pieces.corner_slots(3)):
        places = {sticker: (slot, at) for slot, stickers in enumerate(slots) for at, sticker in enumerate(stickers)}
        for slot, stickers in enumerate(slots):
            target, at = places[landing[stickers[0]]]
            # A symmetry turns all edges alike, so there the piece's and the slot's shares cancel.
            twist = at if lane else 0
            source[lane + target] = slot
            image[lane + slot] = target | -twist % 3 << 4
            slot_twist[lane + target] = twist << 4
    handedness[[1, 17, 18]] = (0x10, 0x20, 0x10) if mirrors else (0x10, 0x10, 0x20)
    return Conjugation(source, image, slot_twist, handedness)


@cache
def conjugations(undone: bool = False) -> list[Conjugation]:
    """Return the 48 symmetries in the order of `geometry`, or the inverse of each."""
    origins = [symmetry.permutation(3) for symmetry in SYMMETRIES]
    return [
        _conjugation(origin if undone else invert(origin), symmetry.mirrors)
        for origin, symmetry in zip(origins, SYMMETRIES, strict=True)
    ]


def _number(digits: NDArray[np.integer], radix: int) -> Values:
    """Return the last axis as the digits of a number, the least first."""
    number = np.zeros(digits.shape[:-1], np.int32)
    for place in reversed(range(digits.shape[-1])):
        number *= radix
        number += digits[..., place]
    return number.astype(np.int64)


class Ranking:
    """Numbers the rows of a list in order, such that a look-up on each half of a row adds up to its number.

    The rows are all the arrangements of some digits, sorted. So a second half's place among those that share its
    first half depends on that second half alone.
    """

    def __init__(self, rows: NDArray[Any], key: Callable[[NDArray[Any]], Values]) -> None:
        self.rows, self._key = rows, key
        heads, tails = map(key, np.split(rows, 2, axis=1))
        self.head, self.tail = np.zeros((2, 4096), np.int64)
        found, firsts = np.unique(heads, return_index=True)
        self.head[found] = firsts
        self.tail[tails] = np.arange(len(rows)) - self.head[heads]

    def __call__(self, rows: NDArray[Any]) -> Values:
        heads, tails = map(self._key, np.split(rows, 2, axis=-1))
        return self.head[heads] + self.tail[tails]


@cache
def order_ranking() -> Ranking:
    return Ranking(np.array(list(permutations(range(8))), np.uint8), lambda half: _number(half & 7, 8))


@cache
def slice_ranking() -> Ranking:
    every = np.indices((3,) * 12, np.uint8).reshape(12, -1).T
    rows = every[((every == 0).sum(1) == 4) & ((every == 1).sum(1) == 4)]
    return Ranking(rows, lambda half: _number(half == 0, 2) | _number(half == 1, 2) << 6)


@cache
def _masks(slots: int) -> Values:
    """Return the masks with four of so many bits set, ascending."""
    return np.sort([sum(1 << slot for slot in four) for four in combinations(range(slots), 4)])


@cache
def mask_ranks(slots: int) -> Values:
    ranks = np.zeros(4096, np.int64)
    ranks[_masks(slots)] = np.arange(len(_masks(slots)))
    return ranks


def _cubes(slots: slice, values: NDArray[np.integer]) -> Cubes:
    cubes = np.tile(SOLVED, (len(values), 1))
    cubes[:, slots] = values
    return cubes


def _pieces_of(groups: NDArray[np.integer]) -> Values:
    """Return pieces for slots that are each to hold one of a group of four: 0-3 for group 0, and so on."""
    return np.argsort(np.argsort(groups, axis=1, kind="stable"), axis=1)


def _bits(masks: Values, count: int) -> Values:
    return np.asarray(masks[:, None] >> np.arange(count) & 1)


def _orientations(slots: int, modulus: int) -> Values:
    """Return all that add up to whole turns, the first slot's changing fastest."""
    free = np.array(list(product(range(modulus), repeat=slots - 1)))[:, ::-1]
    return np.asarray(np.column_stack([free, -free.sum(1) % modulus]) << 4)


class Coordinate(NamedTuple):
    of: Callable[[Cubes], Values]
    samples: Callable[[], Cubes]


def _tetrad_twist_samples() -> Cubes:
    corners = _pieces_of(_bits(_masks(8), 8))[:, None] | _orientations(8, 3)
    return _cubes(CORNERS, corners.reshape(-1, 8))


def _middle_samples() -> Cubes:
    edges = _pieces_of(1 - _bits(_masks(12), 12))
    return _cubes(EDGES, edges | (edges & 4) << 2)  # so that SIDE_FLIPS is 0


def _side_flip_samples() -> Cubes:
    return _cubes(EDGES, SOLVED[EDGES] | _orientations(12, 2) ^ (SOLVED[EDGES] & 4) << 2)


TWIST = Coordinate(
    lambda cubes: _number(cubes[..., 16:23] >> 4, 3), lambda: _cubes(CORNERS, SOLVED[CORNERS] | _orientations(8, 3))
)
TETRAD_TWIST = Coordinate(
    lambda cubes: mask_ranks(8)[_number(cubes[..., CORNERS] >> 2 & 1, 2)] * TWISTS + TWIST.of(cubes),
    _tetrad_twist_samples,
)
CORNER_ORDER = Coordinate(
    lambda cubes: order_ranking()(cubes[..., CORNERS]), lambda: _cubes(CORNERS, order_ranking().rows)
)
SLICES = Coordinate(
    lambda cubes: slice_ranking()(cubes[..., EDGES] >> 2 & 3), lambda: _cubes(EDGES, _pieces_of(slice_ranking().rows))
)
FLIPS = Coordinate(
    lambda cubes: _number(cubes[..., :FLIP_BITS] >> 4, 2), lambda: _cubes(EDGES, SOLVED[EDGES] | _orientations(12, 2))
)

# For the two-phase search: where the middle slice's edges are, and flips that only R and L change.
MIDDLE = Coordinate(lambda cubes: mask_ranks(12)[_number(cubes[..., EDGES] & 12 == 0, 2)], _middle_samples)
SIDE_FLIPS = Coordinate(lambda cubes: _number((cubes >> 4 ^ cubes >> 2)[..., :FLIP_BITS] & 1, 2), _side_flip_samples)
# Once the middle slice holds its own edges: the order of the eight others, and of those four.
OUTER_ORDER = Coordinate(
    lambda cubes: order_ranking()(cubes[..., OUTER_EDGES]),
    lambda: _cubes(OUTER_EDGES, np.where(order_ranking().rows < 4, 8, 0) + order_ranking().rows),
)
MIDDLE_ORDER = Coordinate(
    lambda cubes: order_ranking().tail[_number(cubes[..., MIDDLE_EDGES] & 7, 8)],
    lambda: _cubes(MIDDLE_EDGES, np.array(list(permutations(range(4))))),
)

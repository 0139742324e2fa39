"""The kernel's look-up arrays: used as the kernel uses them, each must give what the definitions give."""

import numpy as np

from ..cube.geometry import SYMMETRIES
from ..cube.pieces import CORNER_LANE
from ..store.metadata import CorruptTable
from ..store.table import Table
from .cubes import MOVES, SOLVED, Numbers, number, packed, scrambled, symmetries, turns
from .indexes import UPRIGHT, arrangements, folding

# The slot that each of a symmetry's 32 flags looks at, and the slice that raises it. The rest carry flips.
_FLAG_SLOTS = [*range(6), *range(10), *range(6, 12), *range(6, 12), *range(4)]
_FLAG_SLICES = np.array(([0] * 6 + [1] * 6 + [3] * 4) * 2)


def _stored(table: Table, array: str, dtype: str = "u1") -> Numbers:
    return np.frombuffer(table.array(array), dtype).reshape(table.spec.arrays[array].shape[0], -1).astype(np.int64)


def _require(found: Numbers, expected: Numbers, array: str) -> None:
    if not np.array_equal(found, expected):
        raise CorruptTable(f"the look-up array {array} is wrong")


def _check_ranks(table: Table) -> None:
    slices_head, slices_tail, order_head, order_tail, middle, tetrad = _stored(table, "ranks", "<u2")
    head, tail = (number(np.vstack([half == 0, half == 1]), 2) for half in np.split(arrangements(4, 4, 4), 2))
    orders = arrangements(*[1] * 8)
    for ranks in (
        slices_head[head] + slices_tail[tail],
        order_head[number(orders[:4], 8)] + order_tail[number(orders[4:], 8)],
        order_tail[number(arrangements(1, 1, 1, 1), 8)],
        middle[number(arrangements(8, 4)[::-1], 2)],
        tetrad[number(arrangements(4, 4)[::-1], 2)],
    ):
        _require(ranks, np.arange(len(ranks)), "ranks")


def _check_symmetries(table: Table, random: np.random.Generator) -> None:
    single_moves = np.hstack([turns().apply(SOLVED, move) for move in range(MOVES)])
    _require(_stored(table, "moves"), packed(single_moves), "moves")
    cubes = scrambled(random, 1000)
    lanes = np.arange(32) & CORNER_LANE
    moduli = np.where(lanes, 0x30, 0x20)
    for symmetry, record in enumerate(_stored(table, "symmetries").reshape(len(SYMMETRIES), 8, 32)):
        flag_source, flag_slice, source, image, slot_twist, handedness, images, undone = record
        expected = packed(symmetries().apply(cubes, symmetry))
        _require(np.r_[source, flag_source] // CORNER_LANE, np.zeros(64), "symmetries")
        moved = packed(cubes)[:, lanes + source]
        twists = handedness[lanes + (moved >> 4)] + slot_twist
        _require((image[lanes + (moved & 15)] + twists) % moduli, expected, "symmetries")
        flagged, asked = packed(cubes)[:, flag_source], expected[:, _FLAG_SLOTS]
        _require(flagged & 12 == flag_slice, asked >> 2 & 3 == _FLAG_SLICES, "symmetries")
        _require(flagged >> 4, asked >> 4, "symmetries")
        turned = symmetries().apply(single_moves, symmetry)
        _require(single_moves.take(images[:MOVES], 1, mode="clip"), turned, "symmetries")
        _require(undone.take(images[:MOVES], mode="clip"), np.arange(MOVES), "symmetries")


def audit_lookups(table: Table, random: np.random.Generator, group: tuple[int, ...] = UPRIGHT) -> None:
    _check_ranks(table)
    _check_symmetries(table, random)
    for array in "twist_folds", "order_folds", "corner_folds":
        expected = folding(array) if group == UPRIGHT or array == "corner_folds" else folding(array, group)
        _require(_stored(table, array, "<u2"), np.column_stack([expected.symmetries, expected.rows]), array)

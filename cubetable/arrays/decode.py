"""The way back from `encode`: arrays of pieces or indexes into arrays of stickers."""

from functools import cache
from itertools import permutations

import numpy as np

from ..cube import cube2
from ..cube.pieces import CORNER_FACES, CORNER_LANE, EDGE_FACES, PIECE_BYTES, Slots, corner_slots, edge_slots
from ..cube.state import solved
from .encode import Array, Bytes


def _fill_slots(stickers: Bytes, pieces: Array, slots: Slots) -> None:
    """Colour the slots' stickers. `pieces` has a piece byte for each slot of each row."""
    colours = np.zeros((3 << 4, len(slots[0])), np.uint8)
    for faces, piece in PIECE_BYTES.items():
        if len(faces) == len(slots[0]):
            colours[piece] = faces
    stickers[:, np.array(slots)] = colours.take(pieces, axis=0)


def solved_rows(count: int, size: int) -> Bytes:
    return np.tile(np.frombuffer(solved(size), np.uint8), (count, 1))


def decode_packed(packed: Array) -> Bytes:
    """Return the 54 stickers of each packed 3x3."""
    stickers = solved_rows(len(packed), 3)
    _fill_slots(stickers, packed[:, : len(EDGE_FACES)], edge_slots())
    _fill_slots(stickers, packed[:, CORNER_LANE : CORNER_LANE + len(CORNER_FACES)], corner_slots(3))
    return stickers


@cache
def _cube2_orders() -> Array:
    return np.array(list(permutations(range(cube2.MOVING))))


def decode_indexes(indexes: Array, puzzle: str) -> Bytes:
    """Return the 24 stickers of each index. A binary cube's are in its judge's order."""
    if puzzle == "binary2x2":
        return np.unpackbits(indexes.astype(">u4").view(np.uint8).reshape(-1, 4)[:, 1:], axis=1)
    orders, twist = np.divmod(indexes.astype(np.int64), cube2.TWISTS)
    twists = twist[:, None] // 3 ** np.arange(cube2.MOVING - 2, -1, -1) % 3
    twists = np.column_stack([twists, -twists.sum(axis=1) % 3])
    stickers = solved_rows(len(indexes), 2)
    _fill_slots(stickers, _cube2_orders()[orders] | twists << 4, corner_slots(2)[: cube2.MOVING])
    return stickers

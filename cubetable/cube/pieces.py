"""A cube as pieces in slots, which is how the searches see it.

    edge slots     0-3 lie between U and D,  4-7 between R and L,  8-11 between F and B: the three *slices*
                   RF RB LF LB               FU FD BU BD           UR UL DR DL
    corner slots   0-3 are where half turns can take URF, and 4-7 are the rest: the two *tetrads*
                   URF ULB DRB DLF           UBR UFL DFR DBL

A piece has the number of its home slot. Its orientation says where, among the stickers of the slot that it is in,
its own first sticker lies. A corner's stickers run clockwise from U or D. An edge's are in the order above, under
which every quarter turn flips its four edges, so that no axis is special.

Packed for the kernel, a slot is a byte: the piece in bits 0-3, its orientation in bits 4-5. Edges are bytes 0-11 and
corners bytes 16-23. The other bytes are pieces that never move.
"""

from functools import cache
from itertools import product
from operator import itemgetter

from .geometry import NORMALS, combine, cross, dot, positions

Slots = tuple[tuple[int, ...], ...]

CORNER_LANE = 16
SOLVED = bytes(range(CORNER_LANE)) * 2
_LANES = (0, 12, 2), (CORNER_LANE, 8, 3)  # the first byte, the slots and the sides of edges, and of corners


def _stickers(size: int, faces: tuple[int, ...]) -> tuple[int, ...]:
    """Return the stickers of the piece that lies on these faces, in their order."""
    normals = [NORMALS[face] for face in faces]
    x, y, z = map(sum, zip(*normals, strict=True))
    return tuple(positions(size)[combine(size - 1, (x, y, z), 1, normal, 0, normal)] for normal in normals)


def _corner_faces() -> Slots:
    corners = []
    for up, right, front in sorted(product((0, 3), (1, 4), (2, 5)), key=lambda faces: sum(f // 3 for f in faces) % 2):
        clockwise = dot(cross(NORMALS[up], NORMALS[right]), NORMALS[front]) < 0
        corners.append((up, right, front) if clockwise else (up, front, right))
    return tuple(corners)


# The faces that each slot lies on, and so the colours of each piece.
CORNER_FACES = _corner_faces()
EDGE_FACES: Slots = tuple(
    ((axis + 1) % 3 + first, (axis + 2) % 3 + second) for axis in range(3) for first in (0, 3) for second in (0, 3)
)

# A slot's colours, for each piece in each orientation, and the byte that stands for them.
PIECE_BYTES = {
    faces[len(faces) - turns :] + faces[: len(faces) - turns]: piece | turns << 4
    for pieces in (EDGE_FACES, CORNER_FACES)
    for piece, faces in enumerate(pieces)
    for turns in range(len(faces))
}


@cache
def corner_slots(size: int) -> Slots:
    """Return the sticker numbers of each corner slot of a 2x2 or 3x3."""
    return tuple(_stickers(size, faces) for faces in CORNER_FACES)


@cache
def edge_slots() -> Slots:
    """Return the sticker numbers of each edge slot."""
    return tuple(_stickers(3, faces) for faces in EDGE_FACES)


@cache
def _readers() -> "list[itemgetter[tuple[int, ...]]]":
    return [itemgetter(*slot) for slot in edge_slots() + corner_slots(3)]


def pack(stickers: bytes) -> bytes:
    """Return the 32 bytes of a 3x3 whose every slot holds a real piece."""
    slots = bytes([PIECE_BYTES[read(stickers)] for read in _readers()])
    return slots[:12] + SOLVED[12:16] + slots[12:] + SOLVED[24:]


def invert(packed: bytes) -> bytes:
    """Make the packed cube that undoes this one."""
    inverse = bytearray(SOLVED)
    for lane, count, sides in _LANES:
        for slot, byte in enumerate(packed[lane : lane + count]):
            inverse[lane + (byte & 15)] = slot | -(byte >> 4) % sides << 4
    return bytes(inverse)


def multiply(first: bytes, second: bytes) -> bytes:
    """Make the packed cube that the moves of the first and then those of the second give."""
    product = bytearray(SOLVED)
    for lane, count, sides in _LANES:
        for slot in range(lane, lane + count):
            byte = first[lane + (second[slot] & 15)]
            product[slot] = byte & 15 | ((byte >> 4) + (second[slot] >> 4)) % sides << 4
    return bytes(product)

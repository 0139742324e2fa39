"""The six-colour 2x2's index. Its DBL corner stays solved, so a cube is the order and twists of the other seven.

    index = 729 × (rank of the pieces in slots 0-6, among the 5,040 orders sorted as words)
            + (the orientations in slots 0-5, as a number in base 3 with slot 0 first)

Slots and orientations are those of `pieces`. The seventh twist follows from the rest. The solved cube is 0.
"""

from .pieces import CORNER_FACES, PIECE_BYTES, corner_slots
from .state import solved

MOVING = 7
ORDERS = 5040  # 7!
TWISTS: int = 3 ** (MOVING - 1)
STATES = ORDERS * TWISTS


def index_of(stickers: bytes) -> int:
    waiting = list(range(MOVING))
    order = twist = 0
    for a, b, c in corner_slots(2)[: MOVING - 1]:
        turns, piece = divmod(PIECE_BYTES[stickers[a], stickers[b], stickers[c]], 16)
        order = order * len(waiting) + waiting.index(piece)
        twist = twist * 3 + turns
        waiting.remove(piece)
    return order * TWISTS + twist


def stickers_of(index: int) -> bytes:
    order, twist = divmod(index, TWISTS)
    twists = [twist // 3**power % 3 for power in reversed(range(MOVING - 1))]
    twists.append(-sum(twists) % 3)
    waiting, orders = list(CORNER_FACES[:MOVING]), ORDERS
    stickers = bytearray(solved(2))
    for slot, turns in zip(corner_slots(2), twists, strict=False):
        orders //= len(waiting)
        place, order = divmod(order, orders)
        for side, face in enumerate(waiting.pop(place)):
            stickers[slot[(side + turns) % 3]] = face
    return bytes(stickers)


def goals() -> list[bytes]:
    return [solved(2)]

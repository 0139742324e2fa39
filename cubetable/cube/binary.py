"""The two-colour 2x2's index: its 24 stickers as the bits of a number, in the order of the SDUT 2606 judge.

                11 10
                 9  8  U
    12 13        0  1        4  5       20 21
    14 15  L     2  3  F     6  7  R    22 23  B
                16 17
                18 19  D

Position 0 is the highest bit, so each face is one hex digit, F first. U alone runs backwards.
"""

from .geometry import FACES, Permutation, invert, permute

STATES = 1 << 24

# From the order of `geometry` to the judge's, and back.
TO_JUDGE: Permutation = bytes(
    4 * FACES.index(face) + (3 - place if face == "U" else place) for face in "FRULDB" for place in range(4)
)
FROM_JUDGE = invert(TO_JUDGE)

_DIGITS = bytes.maketrans(b"\0\1", b"01")
_BITS = bytes.maketrans(b"01", b"\0\1")


def index_of(stickers: bytes) -> int:
    return int(permute(stickers, TO_JUDGE).translate(_DIGITS), 2)


def stickers_of(index: int) -> bytes:
    return permute(f"{index:024b}".encode().translate(_BITS), FROM_JUDGE)


def goals() -> list[bytes]:
    """Return the 64 solved cubes: each face is all 0 or all 1."""
    return [bytes(colours >> sticker // 4 & 1 for sticker in range(24)) for colours in range(1 << 6)]

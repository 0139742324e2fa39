"""What the stickers entered so far say about the rest.

A sticker is *forced* if every legal cube that has the known stickers gives it the same colour. Corners and edges are
tied only by their parity, so each kind is placed on its own, slot by slot. All that the later slots need to know of the
earlier ones is which pieces they took, the sum of their orientations, and the parity of their order.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from .legality import CORNERS, slots
from .pieces import PIECE_BYTES, Slots

Partial = Sequence[int | None]  # the face of each sticker, or None where it is not known
_Choice = tuple[tuple[int, ...], int, int]  # for a slot: its colours, the piece, and its orientation
_Sums = frozenset[tuple[int, int]]  # each is a sum of orientations, and a parity


def _choices(faces: Partial, slot: tuple[int, ...]) -> list[_Choice]:
    return [
        (colours, byte & 15, byte >> 4)
        for colours, byte in PIECE_BYTES.items()
        if len(colours) == len(slot) and all(faces[at] in (None, face) for at, face in zip(slot, colours, strict=True))
    ]


@cache
def _added(sums: _Sums, turns: int, odd: int, sides: int) -> _Sums:
    return frozenset(((total + turns) % sides, parity ^ odd) for total, parity in sums)


class _Placings:
    """All ways to put the pieces of one kind into their slots. A set of pieces is a mask."""

    def __init__(self, faces: Partial, kind: Slots) -> None:
        self._sides = len(kind[0])
        self._slots = kind
        self._choices = [_choices(faces, slot) for slot in kind]
        # For each set of pieces that the first slots can hold, the sums that they can have.
        self._reached: dict[int, _Sums] = {0: frozenset([(0, 0)])}
        for taken in range(1 << len(kind)):
            for _, after, turns, odd in self._steps(taken):
                sums = _added(self._reached[taken], turns, odd, self._sides)
                self._reached[after] = sums | self._reached.get(after, sums)
        self._all = (1 << len(kind)) - 1
        self.parities = {parity for total, parity in self._reached.get(self._all, ()) if total == 0}

    def _steps(self, taken: int) -> Iterator[tuple[tuple[int, ...], int, int, int]]:
        """Yield each way to fill the next slot: its colours, the pieces then taken, and what it adds to the sums."""
        if taken in self._reached and taken.bit_count() < len(self._slots):
            for colours, piece, turns in self._choices[taken.bit_count()]:
                if not taken >> piece & 1:
                    yield colours, taken | 1 << piece, turns, (taken >> piece).bit_count() % 2

    def colours(self, parities: set[int]) -> dict[int, set[int]]:
        """Give the faces that each sticker has in the legal placings of these parities."""
        wanted: dict[int, _Sums] = {self._all: frozenset((0, parity) for parity in parities)}
        seen: list[set[tuple[int, ...]]] = [set() for _ in self._slots]
        for taken in sorted(self._reached, reverse=True):
            for colours, after, turns, odd in self._steps(taken):
                if sums := _added(wanted.get(after, frozenset()), -turns, odd, self._sides) & self._reached[taken]:
                    wanted[taken] = sums | wanted.get(taken, sums)
                    seen[taken.bit_count()].add(colours)
        return {
            at: {colours[side] for colours in held}
            for slot, held in zip(self._slots, seen, strict=True)
            for side, at in enumerate(slot)
        }


def forced(faces: Partial) -> list[int | None] | None:
    """Fill in the forced stickers of a 2x2 or a 3x3. Return None if no legal cube has the known ones."""
    every = slots(len(faces))
    kinds = [_Placings(faces, kind) for kind in (every[:CORNERS], every[CORNERS:]) if kind]
    if not (parities := set.intersection(*(kind.parities for kind in kinds))):
        return None
    only = {at: min(found) for kind in kinds for at, found in kind.colours(parities).items() if len(found) == 1}
    return [only.get(at, face) for at, face in enumerate(faces)]


def clashing(faces: Partial) -> list[int]:
    """List the known stickers of each slot that no piece fits, or whose only piece is another slot's only piece."""
    every = slots(len(faces))
    fits = [{(len(slot), piece) for _, piece, _ in _choices(faces, slot)} for slot in every]
    guilty = (slot for slot, fit in zip(every, fits, strict=True) if not fit or (len(fit) == 1 and fits.count(fit) > 1))
    return sorted(at for slot in guilty for at in slot if faces[at] is not None)

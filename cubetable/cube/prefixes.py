"""How the join covers more moves than its longest source has: a *prefix* of single moves goes first."""

from collections.abc import Iterator, Sequence

from .moves import Moves


def prefixes(cost: int, longest: int, half_cost: int, images: Sequence[Moves] = ()) -> Iterator[tuple[Moves, int]]:
    """List the ways to begin a sequence of this cost: each prefix, and the cost that it leaves to a source.

    `images` say what each move becomes under the symmetries of the cube. Of the prefixes that they make alike, only the
    least is listed.
    """

    def extend(prefix: Moves, left: int, fixing: Sequence[Moves]) -> Iterator[tuple[Moves, int]]:
        if left <= longest:  # a half turn may overshoot, and then a shorter source follows
            yield prefix, left
            return
        for move in range(18):
            # No face twice running, and of two opposite faces the lower comes first.
            if prefix and prefix[-1] // 3 - move // 3 in (0, 3):
                continue
            if all(image[move] >= move for image in fixing):
                rest = left - (half_cost if move % 3 == 1 else 1)
                yield from extend(prefix + bytes([move]), rest, [each for each in fixing if each[move] == move])

    return extend(b"", cost, images)

"""The cubes that one query stands for: the cube itself, or with --auf one for each pair of free U turns."""

from typing import NamedTuple

from ..cube.geometry import permute
from ..cube.moves import Moves, turn
from ..cube.state import SIZES, Cube, solved
from ..errors import usage

_U_TURNS = (b"", b"\0", b"\2", b"\1")  # none, U, U' and U2


class Start(NamedTuple):
    """Whatever solves `stickers` solves the query's cube when played between `before` and `after`."""

    stickers: bytes
    before: Moves = b""
    after: Moves = b""


def starts(cube: Cube, auf: bool) -> list[Start]:
    """List the cubes to search, those with fewer free turns first."""
    if not auf:
        return [Start(cube.stickers)]
    if cube.puzzle == "binary2x2":
        raise usage("--auf cannot go with a binary 2x2, which has no last layer to line up")
    from ..cube.legality import origins

    # A turn after the solution undoes the same turn made before the scramble.
    home, scramble = solved(SIZES[cube.puzzle]), origins(cube.stickers)
    every = [
        Start(turn(permute(turn(home, after), scramble), before), before, after)
        for before in _U_TURNS
        for after in _U_TURNS
    ]
    return sorted(every, key=lambda start: len(start.before + start.after))


def has_free_turn(moves: Moves) -> bool:
    """Tell whether canonical moves begin or end with a turn of U, which --auf gives for free."""
    faces = [move // 3 for move in moves]
    return faces[:1] == [0] or faces[-1:] == [0] or faces[-2:] == [0, 3]

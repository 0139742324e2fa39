"""The one door for a cube, however it is written: it gives a legal `Cube`, or an error that says what to mend.

The plain forms are read here, since every query imports this module and a file may send millions of lines through it.
All else, and every mistake, goes to `forms`.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from ..cube.geometry import FACES, invert, permute, rotations
from ..cube.legality import legal, origins, rename, scheme_of
from ..cube.moves import NAMES, permutations
from ..cube.state import PUZZLES, SIZES, Cube, solved
from ..errors import InputError, usage
from .limits import check_length

Notify = Callable[[str], None] | None

FORMATS = ("moves", "stickers", "ulfrbd", "deepcubea")
# This many letters with no digit, prime or bracket are stickers: a 2x2's 24, less two that went missing.
BARE_LETTERS = 24 - 2
BITS = ("0", "1")


def read_cube(source: Any, *, puzzle: str | None = None, format: str | None = None, notify: Notify = None) -> Cube:
    """The cube in a text, a list, an array or a binary 2x2's index. `notify` hears of any reading that may surprise."""
    if puzzle is not None and puzzle not in PUZZLES:
        raise InputError("unknown-puzzle", f"{puzzle!r} is not a puzzle: use one of {', '.join(PUZZLES)}")
    if format is not None and format not in FORMATS:
        raise usage(f"{format!r} is not a format: use one of {', '.join(FORMATS)}")
    if isinstance(source, str):
        check_length(source)
        if cube := _read_plain(source, puzzle, format):
            return cube
    from .forms import read_any

    return read_any(source, puzzle, format, notify or (lambda _: None))


def _read_plain(text: str, puzzle: str | None, format: str | None) -> Cube | None:
    """Spaced face turns, or legal stickers on one line. None says nothing about the text."""
    words = text.split()
    word = "".join(words)
    could_be_stickers = len(word) in (8, 24, 54) and format in (None, "stickers")
    if could_be_stickers and len(text.splitlines()) == 1 and (cube := _plain_stickers(word, puzzle)):
        return cube
    marked = len(words) < BARE_LETTERS or "'" in text or "2" in text
    if puzzle == "binary2x2" or not (format == "moves" or (format is None and marked)):
        return None
    start, turns = _face_turns(puzzle or "3x3")
    stickers = _POSITIONS[: len(start)]
    try:
        for name in reversed(words):
            stickers = stickers.translate(turns[name])
    except KeyError:
        return None
    stickers = permute(start, stickers)
    return as_held("2x2", stickers) if puzzle == "2x2" else Cube("3x3", stickers)


_POSITIONS = bytes(range(54))


@cache
def _face_turns(puzzle: str) -> tuple[bytes, dict[str, bytes]]:
    """The solved stickers, and each face turn as a table for `bytes.translate`."""
    size = SIZES[puzzle]
    return solved(size), {name: turn.ljust(256) for name, turn in zip(NAMES, permutations(size), strict=True)}


def _plain_stickers(word: str, puzzle: str | None) -> Cube | None:
    if puzzle in (None, "binary2x2"):
        if len(word) == 24 and not word.strip("01"):
            return binary_cube(int(word, 2))
        if len(word) == 8 and word[:2] == "0x" and not word[2:].strip("0123456789abcdefABCDEF"):
            return binary_cube(int(word, 16))
    told = {54: "3x3", 24: "2x2"}.get(len(word))
    plain = word.isascii() and (word.isalpha() or word.isdigit())
    if told and plain and puzzle in (None, told) and (found := legal(word.encode())):
        return Cube(told, found[0], tuple(found[1].decode()))
    return None


def binary_cube(index: int) -> Cube:
    from ..cube.binary import stickers_of

    return Cube("binary2x2", stickers_of(index), BITS)


def as_held(puzzle: str, stickers: bytes, colours: tuple[str, ...] = tuple(FACES)) -> Cube:
    """The cube with these legal stickers, which are numbered as `colours` is, but may be held any way up."""
    scheme = scheme_of(stickers)
    return Cube(puzzle, rename(stickers, scheme), tuple([colours[number] for number in scheme]))


def reword(error: InputError, message: str) -> None:
    """Give an error that is passing through a fuller message. It keeps its code and its stickers."""
    error.message, error.args = message, (message,)


def read_goal(cube: Cube, goal: Any, *, format: str | None = None, notify: Notify = None) -> Cube:
    """The cube whose solutions take `cube` to `goal`."""
    if cube.puzzle == "binary2x2":
        raise usage("--goal cannot go with a binary 2x2, whose tables hold only the way to a solved cube")
    try:
        target = _held_like(cube, read_cube(goal, puzzle=cube.puzzle, format=format, notify=notify))
    except InputError as error:
        reword(error, f"in the goal: {error.message}")
        raise
    # Paint each sticker with the face that the goal wants it on. Solving that cube takes every sticker there.
    paint = permute(solved(SIZES[cube.puzzle]), invert(origins(target.stickers)))
    return cube._replace(stickers=permute(paint, origins(cube.stickers)))


def _held_like(cube: Cube, goal: Cube) -> Cube:
    """The goal, held as the cube is if they share their colours. Otherwise nothing ties them but how they are held."""
    wanted = cube.colours
    if set(wanted) != set(goal.colours):
        wanted = tuple(map(str.casefold, wanted))
        goal = goal._replace(colours=tuple(map(str.casefold, goal.colours)))
        if set(wanted) != set(goal.colours) or len(set(wanted)) < 6:
            return goal
    for rotation in rotations(SIZES[cube.puzzle]):
        turned = as_held(goal.puzzle, permute(goal.stickers, rotation), goal.colours)
        if turned.colours == wanted:
            return turned
    raise usage(
        "it has the cube's colours in another scheme, and no turn changes a scheme: check the order of its faces, "
        "or write it in other symbols to have the faces matched as they are held"
    )

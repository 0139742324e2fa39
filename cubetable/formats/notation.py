"""Move notation: face turns, wide turns, slices and rotations, in groups, commutators and conjugates.

    sequence = { move amount | group amount | space | "," | "." }
    group    = "(" sequence ")" | "[" sequence "," sequence "]" | "[" sequence ":" sequence "]"

Nothing is ever written out. Each part becomes one permutation of the stickers, and a repeat is a power of it.
"""

import re
from functools import cache
from typing import NamedTuple

from ..cube.geometry import FACES, Permutation, invert, layer_turn, permute, rotations
from ..errors import InputError
from .limits import MAX_MOVES, MAX_NESTING, check_length, too_large
from .text import plain, quote, visible, without_comments, without_timing

# The face that each slice and rotation turns like.
_SLICES = {"M": "L", "E": "D", "S": "F"}
_ROTATIONS = {"x": "R", "y": "U", "z": "F"}

_GAP = re.compile(r"[\s.]*")
MOVE = re.compile(r"[URFDLB]w?|[urfdlbMESxyz]")
_AMOUNT = re.compile(r"([0-9]+)(['-]?)|(['-]?)([0-9]*)")
_TIMES = re.compile(r" *[×*X] *([0-9]+)|( *)x([0-9]+)")
_COUNT = re.compile(r"\( ?[0-9]{1,3} ?[fqhs]?\*?(?:, ?[0-9]+[fqhs]\*?){0,3} ?\)\s*\Z")
_WORD = re.compile(r"[^\s,()\[\]]+|.")


class Turns(NamedTuple):
    """What some moves do, and how many they are when written out."""

    permutation: Permutation
    length: int

    def then(self, other: "Turns") -> "Turns":
        return Turns(permute(self.permutation, other.permutation), _within_limit(self.length + other.length))

    def undone(self) -> "Turns":
        return Turns(invert(self.permutation), self.length)

    def times(self, count: int) -> "Turns":
        length = _within_limit(self.length * count)
        power = bytes(range(len(self.permutation)))
        for bit in f"{count:b}":
            power = permute(power, power)
            if bit == "1":
                power = permute(power, self.permutation)
        return Turns(power, length)


def _within_limit(length: int) -> int:
    if length > MAX_MOVES:
        raise too_large("written out, the repeats make", MAX_MOVES, "moves")
    return length


def _number(digits: str) -> int:
    # `int` refuses thousands of digits, and twenty are already past the limit.
    return _within_limit(int(digits.lstrip("0")[:20] or "0"))


@cache
def _move(name: str, quarters: int, size: int) -> Turns:
    if name in _SLICES:
        face, layers = _SLICES[name], range(1, 2)
    elif name in _ROTATIONS:
        face, layers = _ROTATIONS[name], range(size)
    else:
        face, layers = name[0].upper(), range(1 if name in FACES else 2)
    return Turns(layer_turn(size, FACES.index(face), layers), 1).times(quarters)._replace(length=1)


def _syntax(message: str) -> InputError:
    return InputError("syntax", message)


class _Parser:
    def __init__(self, text: str, size: int, only_rotations: bool = False) -> None:
        self.only_rotations = only_rotations
        self.text = text
        self.size = size
        self.at = 0
        self.names: set[str] = set()
        self.notices: list[str] = []

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def sequence(self, depth: int, commas: bool) -> tuple[Turns, str]:
        """Read the moves up to the next closing mark, and that mark. `commas` says whether they only separate moves."""
        turns = Turns(bytes(range(6 * self.size**2)), 0)
        while True:
            self.match(_GAP)
            if name := self.match(MOVE):
                turns = turns.then(self.move(name[0]))
                continue
            mark = self.text[self.at : self.at + 1]
            if mark not in "()[],:":
                raise self.unknown()
            self.at += 1
            if mark in ("(", "["):
                turns = turns.then(self.repeated(self.group(mark, depth + 1)))
            elif mark != "," or not commas:
                return turns, mark

    def amount(self) -> tuple[int, bool]:
        """Return the count that touches a move or a group, and whether it has a prime."""
        found = self.match(_AMOUNT)
        assert found  # every part of it is optional
        return _number(found[1] or found[4] or "1"), bool(found[2] or found[3])

    def move(self, name: str) -> Turns:
        if name in _SLICES and self.size == 2:
            raise InputError("unknown-move", f"{name} is a slice, and a 2x2 has no middle layer to turn")
        self.names.add(name)
        count, prime = self.amount()
        if self.only_rotations and name not in _ROTATIONS:
            count = 0
        return _move(name, (-count if prime else count) % 4, self.size)

    def group(self, opening: str, depth: int) -> Turns:
        if depth > MAX_NESTING:
            raise too_large("the brackets have", MAX_NESTING, "levels")
        start = self.at - 1
        first, mark = self.sequence(depth, commas=opening == "(")
        if opening + mark == "()":
            return first
        if opening == "[" and mark in (",", ":"):
            second, closing = self.sequence(depth, commas=False)
            if closing == "]" and first.length and second.length:
                conjugate = first.then(second).then(first.undone())
                return conjugate if mark == ":" else conjugate.then(second.undone())
            mark = closing
        where = f"the {opening} at {quote(self.text[start:])}"
        if not mark or opening + mark in ("(]", "[)"):
            raise _syntax(f"{where} is not closed: add a {')' if opening == '(' else ']'}")
        raise _syntax(
            f"{where} is not a group (A), a commutator [A, B] or a conjugate [A: B]: "
            "square brackets take one comma or one colon, with moves on both sides"
        )

    def repeated(self, group: Turns) -> Turns:
        """Return the group that has just closed, with whatever repeats or inverts it."""
        closing, start = self.text[self.at - 1], self.at
        count, prime = self.amount()
        written = closing + self.text[start : self.at]
        counted = written[-1].isdigit()
        if counted and re.match(r"x(\s|$)", self.text[self.at : self.at + 2]):
            raise _syntax(f"{written}x could be a repeat, or one and then a rotation: write {written} or {written} x")
        if times := _TIMES.match(self.text, self.at):
            again = _number(times[1] or times[3])
            if times[2] and again == 2:
                if not counted:
                    self.notices.append(f"{written} x2 was read as a rotation: to repeat the group, write {written}2")
            elif times[3] and (times[2] or counted or again < 3):
                rotation = ("", " x", " x2", " x'")[again % 4]
                raise _syntax(
                    f"{written}{times[0][:12]} could be a repeat or a rotation: write {written}*{again} to repeat the "
                    f"group, or {written}{rotation} to rotate the cube"
                )
            else:
                self.at = times.end()
                inverted = self.text.startswith("'", self.at)
                self.at += inverted
                count, prime = count * again, prime != inverted
        group = group.undone() if prime else group
        return group if count == 1 else group.times(count)

    def unknown(self) -> InputError:
        """Return the error for a character that starts nothing."""
        char = self.text[self.at]
        word = quote(next(w[0] for w in _WORD.finditer(self.text) if w.end() > self.at))
        if char in "'-*×/{}":
            return _syntax(f"the {char} in {word} is out of place: a move takes one prime, and a comment opens with //")
        if char.isdigit():
            hint = "an amount must touch its move, as in U2 or (R U)2, and layers such as 2R belong to larger cubes"
        elif char in "XYZmesW":
            hint = f"write {char.swapcase()} for {char}"
        else:
            hint = "use U R F D L B, wide turns such as Rw or r, slices M E S, or rotations x y z"
        return InputError("unknown-move", f"{word} is not a move: {hint}")


def parse(text: str, size: int) -> tuple[Turns, list[str]]:
    """Return what the moves in a `plain` text do, and any notices about how they were read."""
    parser = _Parser(_COUNT.sub("", without_comments(text)), size)
    turns, mark = parser.sequence(0, commas=True)
    if mark:
        needs = "(" if mark == ")" else "["
        raise _syntax(f"the {mark} at {quote(parser.text[parser.at - 1 :])} has no {needs} before it")
    layers = parser.names - _ROTATIONS.keys()
    if layers and all(map(str.islower, layers)):
        parser.notices.append("lower-case turns were read as wide turns, as r is Rw: write face turns in capitals")
    return turns, list(dict.fromkeys(parser.notices))


def drift_of(*texts: str) -> Permutation:
    """Give the rotation by which valid texts move a 3x3's centres beyond what their x, y and z do, or else nothing."""
    moved = turned = rotations(3)[0]
    for text in texts:
        bare = _COUNT.sub("", without_comments(text))
        moved = permute(moved, _Parser(bare, 3).sequence(0, commas=True)[0].permutation)
        turned = permute(turned, _Parser(bare, 3, only_rotations=True).sequence(0, commas=True)[0].permutation)
    centres = permute(invert(turned), moved)[4::9]
    return next((rotation for rotation in rotations(3)[1:] if rotation[4::9] == centres), b"")


def sticker_permutation(text: str, size: int) -> Permutation:
    """Return what any moves do to the stickers of a 2x2 or 3x3."""
    check_length(text)
    return parse(without_timing(plain(visible(text))), size)[0].permutation

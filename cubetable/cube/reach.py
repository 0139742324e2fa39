"""Whether a move set can bring a cube to a goal, decided with no search.

This is `group`'s method with larger steps. Alike pieces have no home of their own, so a level here brings a whole class
to its slots, or orients it, in any order. That is at most 2,187 cases. Each level uses only permutations that keep what
the earlier ones did, so the goal is in reach exactly when every level has a way for the cube that it is handed.

The levels are filled with products of the moves until they account for the group's whole order, which proves
them complete.
"""

from collections.abc import Callable
from functools import lru_cache
from math import prod
from random import Random

from .geometry import Permutation
from .goals import SLOTS, Goal, Part
from .group import order_of
from .movesets import MoveSet

_IDENTITY = bytes(range(256))


class _Level:
    """Permutations are padded to 256 bytes, so that `b.translate(a)` is a followed by b."""

    def __init__(self, looks: list[bytes]) -> None:
        tables = [look.ljust(256) for look in looks]
        self.see: Callable[[Permutation], bytes] = (
            (lambda cube: cube[:54].translate(tables[0]))
            if len(tables) == 1
            else lambda cube: min(map(cube[:54].translate, tables))
        )
        self.generators: list[Permutation] = []
        self.ways = {self.see(_IDENTITY): (_IDENTITY, _IDENTITY)}  # by what is seen of it: a member, and its inverse

    def add(self, generator: Permutation) -> None:
        self.generators.append(generator)
        products = [generator.translate(member) for member, _ in self.ways.values()]
        for product in products:
            if (seen := self.see(product)) not in self.ways:
                self.ways[seen] = product, bytes.maketrans(product, _IDENTITY)
                products += [each.translate(product) for each in self.generators]


def _levels_of(part: Part) -> list[_Level]:
    if part.up_to_half_turns:
        return [_Level(part.looks)]
    levels = []
    for slots in sorted(part.classes, key=len):
        members = {sticker for slot in slots for sticker in SLOTS[part.kind][slot]}
        levels.append(_Level([bytes(sticker in members for sticker in range(54))]))
        levels.append(_Level([bytes(label if at in members else 255 for at, label in enumerate(part.labels))]))
    return levels


def _sift(levels: list[_Level], cube: Permutation) -> tuple[int, Permutation]:
    """Solve a cube level by level. Give how many levels had a way, and what is left of the cube."""
    for number, level in enumerate(levels):
        if (way := level.ways.get(level.see(cube))) is None:
            return number, cube
        cube = way[1].translate(cube)
    return len(levels), cube


@lru_cache(maxsize=64)
def _chain(goal: Goal, moves: MoveSet) -> tuple[list[_Level], list[_Level]]:
    """Give the levels that reach the goal, and those that go on from there to the solved cube."""
    wanted = [level for part in goal for level in _levels_of(part)]
    # What the goal leaves open is solved a piece at a time, so that the order can be counted.
    rest = [_Level([bytes(sticker == slot[0] for sticker in range(54))]) for slots in SLOTS for slot in slots]
    levels = wanted + rest
    turns = tuple(turn.permutation + _IDENTITY[54:] for turn in moves.generators)
    order, member, choose = order_of(turns), _IDENTITY, Random(0).choice
    while prod(len(level.ways) for level in levels) < order:
        for _ in range(choose((7, 8))):
            member = choose(turns).translate(member)
        stuck, left = _sift(levels, member)
        if stuck < len(levels):
            levels[stuck].add(left)
    return wanted, rest


def can_reach(goal: Goal, moves: MoveSet, origins: Permutation) -> bool:
    """Tell whether some sequence of the moves brings a legal cube to the goal."""
    if moves.has_all_faces and origins[4::9] == _IDENTITY[4:54:9]:
        return True
    levels = _chain(goal, moves)[0]
    return _sift(levels, origins + _IDENTITY[54:])[0] == len(levels)


def member(goal: Goal, moves: MoveSet, number: int) -> Permutation:
    """Give one of the cubes in a mask's goal that the moves can make. Successive numbers give each in turn.

    The number's digits say where each piece lies, so the cube does not depend on how the levels were filled.
    """
    cube = _IDENTITY
    for level in _chain(goal, moves)[1]:
        number, digit = divmod(number, len(level.ways))
        cube = sorted([cube.translate(way) for way, _ in level.ways.values()], key=level.see)[digit]
    return cube[:54]

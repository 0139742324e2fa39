"""Whether some of the faces can solve a cube, decided with no search by the Schreier-Sims method.

It works as a person solves: one sticker after another, never disturbing those before. For each sticker in turn, a
*level* holds one way to bring it home from every place that it can then be in. A cube belongs to the faces' group
exactly when these ways solve it. The levels are filled as in Knuth, "Efficient representation of perm groups" (1991).

Permutations here are padded to 256 bytes, so that `b.translate(a)` is a followed by b.
"""

from functools import cache
from math import isqrt, prod

from .geometry import Permutation
from .legality import origins
from .moves import permutations

_IDENTITY = bytes(range(256))


def _inverse(permutation: Permutation) -> Permutation:
    return bytes.maketrans(permutation, _IDENTITY)


class _Level:
    """The permutations that leave the stickers of all earlier levels at home."""

    def __init__(self, home: int) -> None:
        self.home = home
        self.generators: list[Permutation] = []
        self.ways = {home: (_IDENTITY, _IDENTITY)}  # by the sticker that it puts in `home`: a member, and its inverse
        self.next: _Level | None = None

    def holds(self, permutation: Permutation) -> bool:
        level: _Level | None = self
        while level is not None and (way := level.ways.get(permutation[level.home])):
            permutation, level = permutation.translate(way[1]), level.next
        return permutation == _IDENTITY

    def add(self, generator: Permutation) -> None:
        """Grow to the group that also holds `generator`."""
        if self.holds(generator):
            return
        self.generators.append(generator)
        products = [member.translate(generator) for member, _ in self.ways.values()]
        for product in products:
            if (way := self.ways.get(product[self.home])) is None:
                self.ways[product[self.home]] = product, _inverse(product)
                products += [product.translate(each) for each in self.generators]
            elif (rest := product.translate(way[1])) != _IDENTITY:
                self.next = self.next or _Level(_first_moved(rest))
                self.next.add(rest)


def _first_moved(permutation: Permutation) -> int:
    return next(place for place, sticker in enumerate(permutation) if sticker != place)


@cache
def _group(size: int, faces: int) -> _Level:
    first = _Level(0)
    for face in range(6):
        if faces >> face & 1:
            turn = permutations(size)[3 * face]
            first.add(turn + _IDENTITY[len(turn) :])
    return first


@cache
def order_of(generators: tuple[Permutation, ...]) -> int:
    """Count the products of some padded permutations."""
    first = _Level(0)
    for generator in generators:
        first.add(generator)
    levels = [first]
    while levels[-1].next is not None:
        levels.append(levels[-1].next)
    return prod(len(level.ways) for level in levels)


def reachable(stickers: bytes, faces: int) -> bool:
    """Tell whether these faces alone can solve a 3x3 or a six-colour 2x2 whose every slot holds a real piece."""
    return _group(isqrt(len(stickers) // 6), faces).holds(origins(stickers) + _IDENTITY[len(stickers) :])

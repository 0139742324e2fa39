"""The contest judges: answer an input, check a contestant's output, and make an input that is worth testing on."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import cycle, islice
from random import Random
from string import ascii_letters
from typing import TYPE_CHECKING, TypeVar

from ..cube import binary
from ..cube.moves import turn
from ..cube.pieces import corner_slots, edge_slots
from ..cube.state import IMPOSSIBLE, solved
from . import sdut2606, zoj2477
from .five_moves import FiveMoveSolver
from .tokens import Fault

if TYPE_CHECKING:
    from ..tables.cache import TableCache

_Case = TypeVar("_Case")


def _of_every_kind(kinds: list[Callable[[], _Case]], count: int, random: Random) -> list[_Case]:
    """Make as many cases of each kind as of any other, in no order."""
    random.shuffle(kinds)
    cases = [make() for make in islice(cycle(kinds), count)]
    random.shuffle(cases)
    return cases


class BinaryJudge:
    """SDUT 2606, answered from the table `binary2x2-qtm`."""

    DEEPEST = 10
    KINDS = DEEPEST + 1 + 4  # each distance, and the four below

    def __init__(self, tables: "TableCache") -> None:
        self._tables = tables

    def answer(self, text: str) -> str:
        return sdut2606.write_output(self._distances(text))

    def check(self, text: str, output: str) -> Fault | None:
        return sdut2606.check_output(output, self._distances(text))

    def _distances(self, text: str) -> list[int | None]:
        indexes = sdut2606.read_input(text)
        table = self._tables.open("binary2x2-qtm").array("distance")
        return [None if (distance := table[index]) == IMPOSSIBLE else distance for index in indexes]

    def generate(self, count: int, seed: int | None) -> str:
        import numpy as np

        random = Random(seed)
        table = np.frombuffer(self._tables.open("binary2x2-qtm").array("distance"), np.uint8)

        def at(distance: int) -> Callable[[], int]:
            indexes = np.flatnonzero(table == distance)
            return lambda: int(indexes[random.randrange(len(indexes))])

        def impossible(well_counted: bool) -> int:
            while True:
                index = random.randrange(binary.STATES)
                if table[index] == IMPOSSIBLE and (index.bit_count() % 4 == 0) == well_counted:
                    return index

        kinds = [at(distance) for distance in range(self.DEEPEST + 1)]
        kinds += partial(impossible, False), partial(impossible, True), lambda: 0, lambda: binary.STATES - 1
        return sdut2606.write_input(_of_every_kind(kinds, count, random))


class NetJudge:
    """ZOJ 2477, which needs no stored table."""

    KINDS = zoj2477.LIMIT + 2 + 5  # each distance up to one past the limit, a deep scramble, and four impossible kinds
    _DEEP_SCRAMBLE = 40

    @cached_property
    def _solver(self) -> FiveMoveSolver:
        return FiveMoveSolver(zoj2477.MOVES, zoj2477.LIMIT)

    def answer(self, text: str) -> str:
        return zoj2477.write_output(map(self._solver.solve, zoj2477.read_input(text)))

    def check(self, text: str, output: str) -> Fault | None:
        cubes = zoj2477.read_input(text)
        return zoj2477.check_output(output, cubes, map(self._solver.solve, cubes))

    def generate(self, count: int, seed: int | None) -> str:
        random = Random(seed)
        kinds: list[Callable[[], bytes]] = [partial(self._at, depth, random) for depth in range(zoj2477.LIMIT + 2)]
        kinds.append(lambda: turn(solved(3), random.choices(zoj2477.MOVES, k=self._DEEP_SCRAMBLE)))
        kinds += [partial(self._spoilt, how, random) for how in ("twist", "flip", "swap", "mirror")]
        return zoj2477.write_input(_of_every_kind(kinds, count, random), islice(self._schemes(random), count))

    def _at(self, distance: int, random: Random) -> bytes:
        while True:
            cube = turn(solved(3), random.choices(zoj2477.MOVES, k=distance))
            solution = self._solver.solve(cube)
            if solution is None or len(solution) == distance:
                return cube

    def _spoilt(self, how: str, random: Random) -> bytes:
        """Return an impossible cube that looks near to solved, and so tempts a careless program."""
        corner, (edge, other) = random.choice(corner_slots(3)), random.sample(edge_slots(), 2)
        places, sources = {
            "twist": (corner, corner[1:] + corner[:1]),
            "flip": (edge, edge[::-1]),
            "swap": (edge + other, other + edge),
            "mirror": (corner, corner[::-1]),  # two stickers peeled off and exchanged
        }[how]
        cube = bytearray(solved(3))
        for place, source in zip(places, sources, strict=True):
            cube[place] = solved(3)[source]
        return turn(bytes(cube), random.choices(zoj2477.MOVES, k=random.randint(0, zoj2477.LIMIT)))

    @staticmethod
    def _schemes(random: Random) -> Iterator[list[str]]:
        """Yield the colours of the judge's sample, those colours on other faces, and any letters at all."""
        sample = list("wbgyro")
        while True:
            yield from (sample, random.sample(sample, 6), random.sample(ascii_letters, 6))

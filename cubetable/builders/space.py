"""The states that a 3x3 table is about, and how moves lead from one to another.

A state is a *row*, the class of some corner coordinate, and a *key* made of one or two more coordinates:
major << minor_bits | minor. A move or a symmetry sends a key to `majors[major] ^ minors[minor]`, so its whole effect
is two short arrays, kept end to end as one *map*.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..cube.moves import Moves, cost, undo
from .coordinates import SOLVED, Coordinate, Cubes, Values, conjugations, move_cubes, multiply
from .lookups import Folding

Map = NDArray[np.uint32]


class Space:
    def __init__(
        self, folding: Folding, major: Coordinate, minor: Coordinate | None, moves: Moves, metric: str
    ) -> None:
        self._major, self._minor = major, minor
        self._major_samples = major.samples()
        self._minor_samples = minor.samples() if minor else SOLVED[None]
        self.majors = len(self._major_samples)
        self.minor_bits = len(self._minor_samples).bit_length() - 1
        self.rows = len(folding.representatives)
        self.solved_row = int(folding.rows[folding.coordinate.of(SOLVED)])
        self.solved_key = int(self._keys(SOLVED))
        self.costs = [cost(bytes([move]), metric) for move in moves]

        # Each map undoes a symmetry and then a move: it brings a neighbouring row's keys into this one.
        self.maps: list[memoryview] = [self._tabulate(lambda cubes: cubes).data]  # and map 0 changes nothing
        undo_symmetry = [self._tabulate(each) for each in conjugations(undone=True)[: folding.symmetries.max() + 1]]
        neighbours = []
        for move in moves:
            values = folding.coordinate.of(multiply(folding.representatives, move_cubes()[move]))
            neighbours.append([folding.rows[values], len(self.maps) + folding.symmetries[values]])
            undo_move = self._tabulate(partial(multiply, move=move_cubes()[undo(bytes([move]))[0]]))
            self.maps += [self._compose(first, undo_move).data for first in undo_symmetry]
        # By row and move: the row that it leads to, and the number of the map back.
        self.neighbours: list[list[list[int]]] = np.transpose(neighbours, (2, 0, 1)).tolist()

    def _keys(self, cubes: Cubes) -> Values:
        return self._major.of(cubes) << self.minor_bits | (self._minor.of(cubes) if self._minor else 0)

    def _tabulate(self, change: Callable[[Cubes], Cubes]) -> Map:
        minors = self._keys(change(self._minor_samples))
        return np.concatenate([self._keys(change(self._major_samples)), minors ^ minors[0]]).astype(np.uint32)

    def _compose(self, first: Map, second: Map) -> Map:
        composed: Map = second[self.majors :].take(first & ((1 << self.minor_bits) - 1))
        composed[: self.majors] ^= second.take(first[: self.majors] >> self.minor_bits)
        return composed

    def narrow(self, kept_bits: int) -> None:
        """Make every map give major << kept_bits | the low bits of minor, which is an entry's place in its row."""
        for view in self.maps:
            images = np.asarray(view)
            images[:] = images >> self.minor_bits << kept_bits | images & ((1 << kept_bits) - 1)

"""A pattern table, by sample. Random walks show that bounds are not too high, and searches that codes are exact."""

import numpy as np

from ..cube.moves import generators
from ..cube.sizes import CORNER_CLASSES
from ..store.metadata import CorruptTable
from ..store.table import Table
from . import indexes
from .cubes import CORNERS, EDGES, SOLVED, Cubes, Numbers, entries, number, scrambled, shells, turns, walks

WALKS = 100_000
SEARCHES = 16, 16, 16, 2  # in each chunk, by code. The last cannot be too low, and the walks see if it is too high
_FLIP_BITS = 12
_FILTER_BITS = 26


def _keys(cubes: Cubes) -> Numbers:
    """Give each cube's full pattern, unfolded: tetrads and twists, then slices, and in the low bits the flips."""
    corners, edges = cubes[CORNERS], cubes[EDGES]
    high = number((corners >> 4) * 2 + (corners >> 2 & 1), 6) * 3**12 + number(edges >> 2 & 3, 3)
    return np.asarray(high << _FLIP_BITS | number(edges >> 4, 2))


def _filter_index(keys: Numbers) -> Numbers:
    return (keys >> _FLIP_BITS) * 0x1E3779B97F4A7C15 >> 64 - _FILTER_BITS & (1 << _FILTER_BITS) - 1


def _followed_by(cube: Numbers, others: Cubes) -> Cubes:
    """Turn one cube by the moves that make each of the others."""
    byte = np.arange(64)
    parts = []
    for rows, sides in (EDGES, 2), (CORNERS, 3):
        held = cube[rows].take(byte & 15, mode="clip")
        parts.append((held & 15 | ((held >> 4) + (byte >> 4)) % sides << 4).astype(np.uint8).take(others[rows]))
    return np.vstack(parts)


class Search:
    """Finds an entry's true code by meeting in the middle: all patterns near solved, and all moves from the entry."""

    def __init__(self, metric: str, base: int, kept_flips: int) -> None:
        self._base, self._radius = base, min(base, base // 2 + 2)
        self._shells = shells(metric, base + 2 - self._radius)
        # An entry fixes only the flips in its first slots. Moves carry those to other slots.
        self._fixed = [number(shell[EDGES] & 15 < kept_flips, 2) for shell in self._shells]
        frontier, self._near = SOLVED, _keys(SOLVED)
        for depth in range(1, self._radius + 1):
            keys = np.concatenate([_keys(turns().apply(frontier, move)) for move in generators(metric)])
            if depth < self._radius:
                keys, first = np.unique(keys, return_index=True)
                reached = np.hstack([turns().apply(frontier, move) for move in generators(metric)])
                frontier = reached[:, first[~np.isin(keys, self._near)]]
            self._near = np.sort(np.r_[self._near, keys])
        # Most patterns are nowhere near, and this says so far sooner than a binary search.
        self._filter = np.zeros(1 << _FILTER_BITS, bool)
        self._filter[_filter_index(self._near)] = True

    def code(self, folded: Numbers) -> int:
        for depth, (shell, fixed) in enumerate(zip(self._shells, self._fixed, strict=True)):
            keys = _keys(_followed_by(folded, shell))
            likely = self._filter[_filter_index(keys)]
            keys, fixed = keys[likely], fixed[likely]
            start = np.searchsorted(self._near, keys >> _FLIP_BITS << _FLIP_BITS)
            stop = np.searchsorted(self._near, (keys >> _FLIP_BITS) + 1 << _FLIP_BITS)
            while (left := start < stop).any():
                keys, fixed, start, stop = keys[left], fixed[left], start[left], stop[left]
                if not ((self._near[start] ^ keys) & fixed).all():
                    return max(0, depth + self._radius - self._base)
                start += 1
        return 3


def audit_pattern(table: Table, random: np.random.Generator) -> None:
    metric, base, kept_flips = str(table.spec.metric), table.parameters["base"], table.parameters["kept_flips"]
    if base > {"htm": 10, "qtm": 11}[metric]:
        raise CorruptTable(f"its base, {base}, is deeper than any table can be built")
    for cubes, lengths in walks(random, WALKS, base + 2, metric):
        within = lengths <= base + 2
        rows, columns = indexes.pattern(cubes[:, within], kept_flips)
        codes, lengths = entries(table, "codes", rows, columns), lengths[within]
        if (wrong := (codes > 0) & (base + codes > lengths)).any():
            at = wrong.argmax()
            raise CorruptTable(
                f"row {rows[at]}, entry {columns[at]} gives the bound {base + codes[at]}, "
                f"too high for a cube {lengths[at]} moves from solved"
            )
    search = Search(metric, base, kept_flips)
    folded, _ = indexes.folding("corner_folds").fold(scrambled(random, WALKS))
    rows, columns = indexes.pattern(folded, kept_flips)
    codes = entries(table, "codes", rows, columns)
    kinds = rows * table.spec.arrays["codes"].chunks // CORNER_CLASSES * 4 + codes
    for kind in np.unique(kinds):
        for at in random.permutation(np.flatnonzero(kinds == kind))[: SEARCHES[kind % 4]]:
            if (found := search.code(folded[:, at])) != codes[at]:
                raise CorruptTable(
                    f"row {rows[at]}, entry {columns[at]} holds the code {codes[at]}, "
                    f"too {'low' if codes[at] < found else 'high'}: a search gives {found}"
                )

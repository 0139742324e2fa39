"""The join's ball: the patterns within a radius of solved, as two filters for each class of corner values.

Half turns in front change no pattern, so each has a sequence of exactly the radius's cost, or in QTM of its parity.
Those are the source's sequences with a few more moves after them, which is what the join itself runs through.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._kernel import _native
from ..cube.pieces import SOLVED
from ..cube.prefixes import prefixes
from . import sixths
from .coordinates import Values
from .lookups import corner_classes, lookups
from .sources import sources

_LINE = 64  # each row's filters are whole cache lines
_PIECE = 8 << 20  # the bytes of filters that a thread makes at a time
_ROW = np.dtype(
    [("cube", "u1", 32), ("symmetries", "<u8"), ("coarse", "<u4", 2), ("fine", "<u4", 2), ("shape", "<u8")]
)
_UNITS = {"coarse": 4, "fine": 32}  # the bytes of a word and of a block


def _shared_out(size: int, weights: Values) -> Values:
    """Share the bytes among the rows in proportion, with a line at least for each."""
    ends = np.cumsum(weights) * (size // _LINE - len(weights)) // weights.sum()
    return (np.diff(ends, prepend=0) + 1) * _LINE


class BallBuilder:
    def __init__(self, half_cost: int, radius: int, longest: int, sizes: dict[str, int]) -> None:
        classes = corner_classes()
        self._rows = rows = np.zeros(len(classes.representatives), _ROW)
        rows["cube"], rows["shape"] = classes.representatives, sixths.shapes()[1]
        np.bitwise_or.at(rows["symmetries"], classes.rows, np.uint64(1) << classes.symmetries.astype(np.uint64))
        geometry = {"unfoldings": sixths.unfoldings(), "sixths": sixths.sixths(), "samples": sixths.samples()}
        self.arrays: dict[str, NDArray[Any]] = {"rows": rows} | sources(half_cost, longest) | geometry
        arrays = rows, b"", b"", *list(self.arrays.values())[1:]
        tables = _native.join_tables(_native.BEST_JOIN_BACKEND, tuple(lookups().values()), arrays)
        self._sweep = _native.sweep_new(tables, [(SOLVED, *each) for each in prefixes(radius, longest, half_cost)], 0)
        counts = np.empty(len(rows), np.uint64)
        _native.fill_rows(self._sweep, 0, counts)
        self.keys = counts.sum()
        for name, unit in _UNITS.items():
            lengths = _shared_out(sizes[name], counts.astype(np.int64)) // unit
            rows[name] = np.column_stack([np.cumsum(lengths) - lengths, lengths])

    def pieces(self) -> Iterator[range]:
        pieces = sum(self._rows[name][:, 0].astype(np.int64) * unit for name, unit in _UNITS.items()) // _PIECE
        firsts = np.unique(pieces, return_index=True)[1].tolist()
        return map(range, firsts, [*firsts[1:], len(pieces)])

    def filters(self, rows: range) -> list[NDArray[np.uint8]]:
        sizes = (int(self._rows[name][rows, 1].sum()) * unit for name, unit in _UNITS.items())
        coarse, fine = (np.empty(size, np.uint8) for size in sizes)
        _native.fill_rows(self._sweep, rows.start, np.empty(len(rows), np.uint64), (coarse, fine))
        return [coarse, fine]

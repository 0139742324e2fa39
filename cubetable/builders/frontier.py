"""The breadth-first search behind every 3x3 table but the ball.

Each depth is a *layer*: one sorted list of keys for each row. A row's next list is *pulled* from its neighbours:
map their last lists into this row, and drop what it has already. So no two threads write one row, the bytes do not
depend on the number of threads, and a class with symmetries of its own gets every key of each state.
The last depth needs no lists. It is painted straight into the finished rows.
"""

import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._kernel import _native
from ..parallel import blocks, share_out
from ..store.spec import Array
from ..store.writing import entries_in
from .space import Space

# A layer goes to a file once the one before has this many keys, since it will have up to twelve times more.
SPILL_KEYS = 20_000_000
_KEYS_AT_ONCE = 300_000  # of the last layer, in one piece of work: enough to hide its cost, and over in an instant


class Layer:
    """The lists of one depth, in the kernel's coding: two bytes a key."""

    def __init__(self, rows: int, path: Path | None) -> None:
        self.keys = 0
        self._lists = [b""] * rows
        self._places = [(0, 0)] * rows
        self._path = path
        self._lock = threading.Lock()

    def put(self, row: int, gaps: bytes, keys: int) -> None:
        with self._lock:
            self.keys += keys
            if self._path is None:
                self._lists[row] = gaps
                return
            with open(self._path, "ab") as file:
                self._places[row] = file.tell(), len(gaps)
                file.write(gaps)

    def __getitem__(self, row: int) -> bytes:
        if self._path is None:
            return self._lists[row]
        offset, size = self._places[row]
        with open(self._path, "rb") as file:
            file.seek(offset)
            return file.read(size)


class Frontier:
    """Searches a space to `depth`, then gives out its table. `progress` is told the share done, roughly."""

    def __init__(
        self, space: Space, depth: int, threads: int, scratch: Path, progress: Callable[[float], object]
    ) -> None:
        self._space, self._threads, self._progress, self._depth = space, threads, progress, depth
        self.layers = [Layer(space.rows, None)]
        self.layers[0].put(space.solved_row, struct.pack("<HI", 0, space.solved_key + 1), 1)
        while len(self.layers) < depth:
            path = scratch / f"depth-{len(self.layers)}" if self.layers[-1].keys > SPILL_KEYS else None
            layer = Layer(space.rows, path)
            self._for_rows(range(space.rows), partial(self._pull_row, layer))
            self.layers.append(layer)

    def _for_rows(self, rows: range, work: Callable[[int], None]) -> None:
        # The last depth takes about two thirds of the time, and each before it a third of the next.
        start, end = 3.0 ** (len(self.layers) - self._depth - 1), 3.0 ** (len(self.layers) - self._depth)
        size = min(
            max(_KEYS_AT_ONCE * self._space.rows // (self.layers[-1].keys + 1), 1), len(rows) // self._threads // 8 + 1
        )

        def progress(share: float) -> None:
            self._progress(start + (end - start) * (rows.start + share * len(rows)) / self._space.rows)

        share_out(lambda block, _: list(map(work, rows[block])), blocks(len(rows), size), self._threads, progress)

    def _pulled(self, row: int) -> list[tuple[bytes, memoryview]]:
        """Return the lists that are one move short of the next depth, each with its map into this row."""
        space, layers = self._space, self.layers
        return [
            (gaps, space.maps[back])
            for cost, (neighbour, back) in zip(space.costs, space.neighbours[row], strict=True)
            if cost <= len(layers) and (gaps := layers[-cost][neighbour])
        ]

    def _pull_row(self, next_layer: Layer, row: int) -> None:
        space = self._space
        if not (pulled := self._pulled(row)):
            return
        # A move changes the distance by at most its cost, so nothing older can come up again.
        known = [(layer[row], space.maps[0]) for layer in self.layers[-2 * max(space.costs) :]]
        next_layer.put(row, *_native.spread(pulled, known, space.minor_bits, space.majors << space.minor_bits))

    def chunks(
        self, array: Array, kept_bits: int, values: Sequence[int], beyond: int
    ) -> Iterator[tuple[NDArray[np.uint8], list[int]]]:
        """Yield each chunk and its histogram. An entry is `values[d]` for its keys' least depth d, or `beyond`."""
        space, per_byte = self._space, 8 // array.bits
        space.narrow(kept_bits)
        rows, entries = space.rows // array.chunks, space.majors << kept_bits
        chunk = np.empty((rows, array.shape[1]), np.uint8)
        byte_counts = np.empty((rows, 256), np.uint64)

        def finish(row: int) -> None:
            unpacked = np.full(array.shape[1] * per_byte, beyond, np.uint8)
            unpacked[entries:] = 0
            _native.paint(unpacked, self._pulled(row), space.minor_bits, values[self._depth])
            for depth in reversed(range(self._depth)):
                _native.paint(unpacked, [(self.layers[depth][row], space.maps[0])], space.minor_bits, values[depth])
            _native.pack(unpacked, chunk[row % rows], array.bits, byte_counts[row % rows])

        for first in range(0, space.rows, rows):
            byte_counts[:] = 0
            self._for_rows(range(first, first + rows), finish)
            histogram = entries_in(byte_counts.sum(0).astype(np.int64), array.bits)
            histogram[0] -= rows * (array.shape[1] * per_byte - entries)
            yield chunk, histogram.tolist()

"""The join's sources: every sequence of moves of one cost, grouped by the pattern that it makes.

Symmetry gives the rest, so only the sequences whose corner value represents its class are kept. A sequence is one
64-bit word: a byte a move, plus one, with the last move lowest.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._kernel import _native
from ..cube import moves
from ..cube.geometry import SYMMETRIES, invert
from .coordinates import SOLVED, TETRAD_TWIST, Values, move_cubes, multiply
from .lookups import corner_classes, lookups
from .sixths import shapes, sixths

Sequences = NDArray[Any]  # uint64

PLANES = 7  # twelve edge digits and the sixth, two to a byte
ENDINGS = 10
_MIXED = ENDINGS - 1  # the ending of no moves, and of a pattern whose sequences end in several ways
_KEY_RUN = 64  # the kernel reads up to so many digits past the end
_LIST = np.dtype([("first", "<u4"), ("starts", "<u2", ENDINGS + 1), ("shape", "<u2"), ("unused", "<u2", 2)])


class Layer(NamedTuple):
    """The sequences of one cost, and the class of each."""

    sequences: Sequences
    rows: NDArray[np.int16]


def _runs(starts: Values, counts: Values) -> Values:
    """Join the ranges that have these starts and counts."""
    return np.asarray(np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum()))


def _endings(sequences: Sequences) -> NDArray[np.uint8]:
    """Say how each sequence ends: 3 × its last axis, plus 0 for the lower face alone, 1 for both, 2 for the higher."""
    faces = (np.arange(256) - 1) // 3
    before, last = faces[:, None], faces
    both = (before >= 0) & (before % 3 == last % 3)
    table = np.where(last < 0, _MIXED, last % 3 * 3 + np.where(both, 1, last // 3 * 2)).astype(np.uint8)
    return table.take(sequences.astype(np.uint16))


def _append(layer: Layer, move: int) -> Layer:
    """Put the move after every sequence of the layer's cost that it may follow, and keep the representatives."""
    classes = corner_classes()
    before = TETRAD_TWIST.of(multiply(classes.representatives, move_cubes()[moves.undo(bytes([move]))[0]]))
    starts = np.searchsorted(layer.rows, np.arange(len(before) + 1))
    lists, counts = classes.rows[before], np.diff(starts)[classes.rows[before]]
    sequences = layer.sequences[_runs(starts[lists], counts)]
    symmetries, rows = np.repeat(classes.symmetries[before].astype(np.uint8), counts), np.arange(len(before))
    # Sorted by symmetry, the moves of each run are renamed by one `translate`.
    order = np.argsort(symmetries, kind="stable")
    runs = np.split(sequences[order], np.searchsorted(symmetries[order], np.arange(1, len(SYMMETRIES))))
    renamings = (bytes([0, *(each + 1 for each in invert(moves.images(s)))]).ljust(256) for s in SYMMETRIES)
    sequences = np.frombuffer(b"".join(map(bytes.translate, map(np.ndarray.tobytes, runs), renamings)), "<u8")
    axis, higher = move // 3 % 3, move // 9
    endings = _endings(sequences)
    kept = (endings < 3 * axis + higher) | (endings > 3 * axis + 2)
    return Layer(sequences[kept] << 8 | move + 1, np.repeat(rows.astype(np.int16), counts)[order[kept]])


def _layers(half_cost: int, longest: int) -> list[Layer]:
    layers = [Layer(np.zeros(1, np.uint64), corner_classes().rows[TETRAD_TWIST.of(SOLVED[None])].astype(np.int16))]
    for cost in range(1, longest + 1):
        earlier = [(cost - (half_cost if move % 3 == 1 else 1), move) for move in range(18)]
        parts = [_append(layers[shorter], move) for shorter, move in earlier if shorter >= 0]
        sequences, rows = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(rows, kind="stable")
        layers.append(Layer(sequences[order], rows[order]))
    return layers


def _digits(keys: NDArray[np.uint32], counts: Values) -> NDArray[np.uint8]:
    """Lay the keys of each list out as planes."""
    every = np.arange(256)
    places = [(every // 8 // 3**place % 3 * 2 + (every >> place & 1)).astype(np.uint8) for place in range(3)]
    *edges, sixth = (table[byte] for byte in keys.view(np.uint8).reshape(-1, 4).T for table in places)
    # The last edge is what the others leave: the slices add up to 4 × (0 + 1 + 2), and the flips to an even number.
    edges.append(2 * (12 - sum(digit >> 1 for digit in edges)) + (sum(edges) & 1))
    planes = [edges[slot] | edges[slot + 1] << 4 for slot in range(0, 12, 2)] + [sixth]
    firsts, sizes = _runs(PLANES * (np.cumsum(counts) - counts), counts), np.repeat(counts, counts)
    digits = np.empty(PLANES * len(keys), np.uint8)
    for number, plane in enumerate(planes):
        digits[firsts + number * sizes] = plane
    return digits


def _group(layer: Layer) -> tuple[NDArray[Any], NDArray[np.uint8], Values, Sequences]:
    """Sort a layer by class, ending and key. Return its lists, digits, each pattern's count, and the sequences."""
    keys = np.empty(len(layer.rows), np.uint32)
    _native.sequence_keys(_native.BEST_JOIN_BACKEND, tuple(lookups().values()), sixths(), layer.sequences, keys)
    # One word holds the class, the key's 32 bits and the place within the class, and so sorts far quicker.
    starts = np.searchsorted(layer.rows, np.arange(len(shapes()[1])))[layer.rows]
    words = np.sort((layer.rows.astype(np.uint64) << 32 | keys) << 20 | (np.arange(len(keys)) - starts).view(np.uint64))
    sequences, patterns = layer.sequences[starts + (words & (1 << 20) - 1).view(np.int64)], words >> 20
    firsts = np.flatnonzero(np.r_[True, patterns[1:] != patterns[:-1]])
    least, most = (extreme.reduceat(_endings(sequences), firsts) for extreme in (np.minimum, np.maximum))
    kinds = layer.rows[firsts].astype(np.uint16) * ENDINGS + np.where(least == most, least, _MIXED)
    order = np.argsort(kinds, kind="stable")
    counts = np.diff(firsts, append=len(keys))[order]

    lists = np.zeros(len(shapes()[1]), _LIST)
    ends = np.bincount(kinds, minlength=len(lists) * ENDINGS).reshape(-1, ENDINGS).cumsum(1)
    assert ends.max() < 1 << 16
    lists["starts"][:, 1:], lists["shape"] = ends, shapes()[1]
    digits = _digits(patterns[firsts[order]].astype(np.uint32), ends[:, -1])
    return lists, digits, counts, sequences[_runs(firsts[order], counts)]


def sources(half_cost: int, longest: int) -> dict[str, NDArray[Any]]:
    """Make the arrays that hold the sources of every cost up to `longest`."""
    lists, digits, counts, sequences = map(np.concatenate, zip(*map(_group, _layers(half_cost, longest)), strict=True))
    sizes = lists["starts"][:, -1]
    lists["first"] = np.cumsum(sizes) - sizes
    return {
        "lists": lists,
        "digits": np.r_[digits, np.zeros(_KEY_RUN, np.uint8)],
        "first_sequences": np.r_[0, np.cumsum(counts)].astype("<u4"),
        "sequences": sequences,
    }

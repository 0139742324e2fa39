"""Seeded random cubes.

Every cube is made from its own run of PCG64's raw numbers, which NumPy promises never to change. So a seed gives the
same cubes in the same order, however many are asked for, and whatever the threads and tables. Taking a 64-bit number
modulo n favours no value by more than n / 2^64.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from ..cube.cube2 import STATES as CUBE2_STATES
from ..cube.metrics import metric_named
from ..cube.moves import canonical, cost, generators, permutations
from ..cube.pieces import CORNER_LANE, SOLVED
from ..cube.state import IMPOSSIBLE, PUZZLES, SIZES, UNKNOWN
from ..errors import InputError, usage
from ..query.request import Request
from ..solvers.plan import Planner
from .decode import decode_indexes, decode_packed, solved_rows
from .distances import distances_of_packed
from .encode import Array, Bytes, Stickers
from .operations import full_table

_BLOCK = 1 << 14
# Past these, too few walks end as far away as they are long, and each costs a deep search to find out.
REACH = {"htm": 18, "qtm": 22}


def random_cubes(planner: Planner, count: int, *, puzzle: str | None, **options: Any) -> Bytes:
    """Return an array with a cube's stickers in each row."""
    made = random_blocks(planner, count, puzzle=puzzle, **options)
    try:
        cubes = np.empty((count, 6 * SIZES[puzzle or "3x3"] ** 2), np.uint8)
    except (MemoryError, ValueError):
        raise InputError("too-large", f"{count:,} cubes do not fit in memory: ask for fewer at a time") from None
    done = 0
    for block in made:
        cubes[done : done + len(block)] = block
        done += len(block)
    return cubes


def random_blocks(
    planner: Planner, count: int, *, puzzle: str | None, metric: str | None, distance: int | None, seed: int | None,
    threads: int,
) -> Iterator[Bytes]:  # fmt: skip
    """Return the same rows, a few at a time. What cannot be done is refused at once."""
    puzzle = puzzle or "3x3"
    if puzzle not in PUZZLES:
        raise InputError("unknown-puzzle", f"{puzzle!r} is not a puzzle: use one of {', '.join(PUZZLES)}")
    metric = planner.metric(puzzle, metric)
    request = Request(metric=metric, threads=threads).checked_for_tables()
    for flag, value in ("count", count), ("distance", distance), ("seed", seed):
        if (value is not None or flag == "count") and not (isinstance(value, int | np.integer) and value >= 0):
            raise usage(f"--{flag} must be a whole number, 0 or more, not {value!r}")
    source = np.random.PCG64(seed)
    if puzzle != "3x3":
        return _gather(_cube2_maker(planner, puzzle, metric, distance, source), count, _BLOCK)
    if distance is None:
        return _gather(partial(_uniform_cubes, source), count, _BLOCK)
    if distance > (diameter := metric_named(metric).diameter):
        raise _no_such_distance(puzzle, metric, distance, diameter)
    if distance > REACH[metric]:
        raise usage(
            f"--distance {distance} is out of reach: too few random walks end that far away. "
            f"The limit for the 3x3 is {REACH[metric]} ({metric})"
        )
    # A move more takes ten times as long, so deep cubes come in small blocks.
    block = max(4 * threads, _BLOCK >> 3 * max(0, int(distance) - 10))
    return _gather(partial(_proved_walks, planner, request, int(distance), source), count, block)


def _gather(make: Callable[[int], Bytes], count: int, block: int) -> Iterator[Bytes]:
    """Yield `count` cubes in blocks. `make` tries for so many cubes, and may give fewer."""
    left = int(count)
    while left:
        yield (cubes := make(min(left, block)))
        left -= len(cubes)


def _no_such_distance(puzzle: str, metric: str, distance: int, largest: int) -> InputError:
    return usage(f"no {puzzle} cube has --distance {distance}: the largest is {largest} ({metric})")


def _cube2_maker(
    planner: Planner, puzzle: str, metric: str, distance: int | None, source: np.random.PCG64
) -> Callable[[int], Bytes]:
    if puzzle == "2x2" and distance is None:
        return lambda count: decode_indexes(source.random_raw(count) % CUBE2_STATES, puzzle)
    table = full_table(planner, puzzle, metric)
    solvable = table != IMPOSSIBLE
    if distance is not None and distance > (largest := int(table[solvable].max())):
        raise _no_such_distance(puzzle, metric, distance, largest)
    indexes = np.flatnonzero(solvable if distance is None else table == distance)
    return lambda count: decode_indexes(indexes[source.random_raw(count) % len(indexes)], puzzle)


def _is_odd(orders: Array) -> Array:
    first, second = np.triu_indices(orders.shape[1], 1)
    return np.asarray(np.logical_xor.reduce(orders[:, first] > orders[:, second], axis=1))


def _uniform_cubes(source: np.random.PCG64, count: int) -> Bytes:
    """Put the pieces in at random, and then make the least change that leaves the cube legal."""
    edge_keys, corner_keys, flips, twists = np.split(source.random_raw((count, 12 + 8 + 11 + 7)), [12, 20, 31], axis=1)
    edges, corners = (keys.argsort(axis=1, kind="stable").astype(np.uint8) for keys in (edge_keys, corner_keys))
    unlike = _is_odd(edges) != _is_odd(corners)
    edges[unlike, :2] = edges[unlike, 1::-1]
    packed = np.empty((count, len(SOLVED)), np.uint8)
    for lane, pieces, raw, ways in (0, edges, flips, 2), (CORNER_LANE, corners, twists, 3):
        turns = (raw % ways).astype(np.int64)
        packed[:, lane : lane + pieces.shape[1]] = pieces | np.column_stack([turns, -turns.sum(axis=1) % ways]) << 4
    return decode_packed(packed)


@cache
def _next_moves(metric: str) -> tuple[Array, Array]:
    """Return the moves that may follow each move, and at 18 those that may begin a walk; and how many they are.

    A choice is the move and then the walk's new last move, which in QTM is R2 after R R.
    """
    choices, counts = np.zeros((19, 18, 2), np.intp), np.zeros(19, np.uint64)
    for last in range(19):
        before = bytes([last] * (last < 18))
        for move in generators(metric):
            walk = canonical([*before, move])
            doubles = move == last and move % 3 == 0
            if cost(walk, metric) == cost(before, metric) + 1 and (doubles or walk == before + bytes([move])):
                choices[last, counts[last]] = move, walk[-1]
                counts[last] += 1
    return choices, counts


def _proved_walks(planner: Planner, request: Request, length: int, source: np.random.PCG64, count: int) -> Bytes:
    """Make `count` random walks, and return the ends of those that have no short cut."""
    assert request.metric is not None
    choices, counts = _next_moves(request.metric)
    turns = np.array([list(turn) for turn in permutations(3)], np.uint8)
    cubes, last = solved_rows(count, 3), np.full(count, 18)
    for raw in source.random_raw((count, length)).T:
        moves, last = choices[last, raw % counts[last]].T
        cubes = np.take_along_axis(cubes, turns[moves], axis=1)
    if not length:
        return cubes
    # The walk shows that `length` moves suffice, so the last and dearest depth need not be searched.
    packed = Stickers(cubes, "3x3", None).keys(slice(0, count))
    shorter = distances_of_packed(planner, packed, request._replace(max_depth=length - 1))
    return cubes.compress(shorter == UNKNOWN, axis=0)

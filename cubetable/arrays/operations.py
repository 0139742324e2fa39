"""Distances, bounds and turns for many cubes at once. `encode` reads them; here each block meets its table."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..cube.geometry import invert, permute
from ..cube.state import IMPOSSIBLE, SIZES, UNKNOWN
from ..errors import usage
from ..formats.notation import sticker_permutation
from ..parallel import blocks, share_out
from ..query.request import Request
from ..solvers.plan import Planner
from .decode import decode_indexes
from .distances import cubes_of, distances_of_packed, search_rows
from .encode import Array, Bytes, Indexes, Rows, Stickers, as_array, as_rows, is_one_cube, read_each
from .steps import held_otherwise, mend_drifted, small_cubes, step_distances

_BLOCK = 1 << 15  # rows at a time: enough to hide Python's share, and few enough to stay in the cache


def distances(
    planner: Planner, cubes: Any, *, puzzle: str | None, format: str | None, request: Request, client: Any = None
) -> Bytes:
    """Return each cube's distance. A 2x2 is one look-up, so only 3x3s are worth sending to a `client`."""
    request = request.checked()
    has_options = bool(request.step_flag or request.auf)

    def measure(rows: Rows) -> Bytes:
        if rows.puzzle != "3x3" and has_options:
            return search_rows(planner, small_cubes(rows), request)
        if rows.puzzle != "3x3":
            found = _look_up(planner, rows, request.metric, request.threads)
            if request.max_depth is not None:
                found[(found > min(request.max_depth, UNKNOWN)) & (found != IMPOSSIBLE)] = UNKNOWN
            return found
        # Every row is read first, so that an illegal one is not met after hours of work.
        packed = np.empty((len(rows.array), 32), np.uint8)
        _each_block(rows, lambda keys, block: np.copyto(packed[block], keys), request.threads)
        if client is None:
            return (step_distances if has_options else distances_of_packed)(planner, packed, request)
        from ..bulk.cluster import distances_on

        return np.array(distances_on(client, cubes_of(packed), planner, request), np.uint8)

    found = _measured(cubes := as_array(cubes), puzzle, format, measure)
    if request.bottom is not None:
        for face, rows in held_otherwise(cubes, request.bottom, puzzle=puzzle, format=format).items():
            some = cubes[rows] if isinstance(cubes, np.ndarray) else [cubes[row] for row in rows]
            on_face = request._replace(bottom=face)
            found[rows] = distances(planner, some, puzzle=puzzle, format=format, request=on_face, client=client)
    if request.step is not None or request.mask is not None:
        mend_drifted(planner, cubes, found, request, puzzle=puzzle, format=format)
    return found


def bounds(
    planner: Planner, cubes: Any, *, puzzle: str | None, format: str | None, metric: str | None, threads: int
) -> Bytes:
    """Return what the tables alone say that each cube needs at least. For a 2x2 that is its distance."""
    Request(metric=metric, threads=threads).checked_for_tables()

    def measure(rows: Rows) -> Bytes:
        if rows.puzzle != "3x3":
            return _look_up(planner, rows, metric, threads)
        engine = planner.optimal(planner.metric("3x3", metric))
        found = np.empty(len(rows.array), np.uint8)
        _each_block(rows, lambda keys, block: engine.bounds(keys, found[block]), threads)
        return found

    return _measured(cubes, puzzle, format, measure)


def full_table(planner: Planner, puzzle: str, metric: str | None) -> Bytes:
    """Return the distance of every index of a 2x2."""
    table = planner.tables.open(f"{puzzle}-{planner.metric(puzzle, metric)}")
    return np.frombuffer(table.array("distance"), np.uint8)


def _each_block(rows: Rows, use: Callable[[Array, slice], object], threads: int) -> None:
    share_out(lambda block, _: use(rows.keys(block), block), blocks(len(rows.array), _BLOCK), threads)


def _look_up(planner: Planner, rows: Rows, metric: str | None, threads: int) -> Bytes:
    table, found = full_table(planner, rows.puzzle, metric), np.empty(len(rows.array), np.uint8)
    # The keys are in range already. "clip" only spares NumPy a copy.
    _each_block(rows, lambda keys, block: table.take(keys, out=found[block], mode="clip"), threads)
    return found


def _measured(cubes: Any, puzzle: str | None, format: str | None, measure: Callable[[Rows], Bytes]) -> Bytes:
    cubes = as_array(cubes)
    found = np.empty(len(cubes), np.uint8)
    if not len(cubes):
        return found
    if puzzle in (None, "3x3") and format != "moves" and is_one_cube(cubes):
        raise usage(
            f"these {len(cubes)} items could be one cube's stickers, or {len(cubes)} cubes. For one cube pass [cube]; "
            'for indexes give puzzle="binary2x2" or "2x2"; for moves give format="moves"'
        )
    if isinstance(cubes, np.ndarray) and (rows := as_rows(cubes, puzzle, format)):
        return measure(rows)
    for numbers, rows in read_each(cubes, puzzle, format):
        found[numbers] = measure(rows)
    return found


def apply(cubes: Any, moves: str, *, puzzle: str | None = None, format: str | None = None) -> Array:
    """Turn the cubes. An array keeps its shape, symbols and order; texts come back as face numbers."""
    if not isinstance(moves, str):
        raise usage(f'the moves are one text, such as "R U2", not a {type(moves).__name__}')
    if isinstance(cubes, str) or is_one_cube(cubes := as_array(cubes)):
        return np.asarray(apply([cubes], moves, puzzle=puzzle, format=format)[0])
    rows = as_rows(cubes, puzzle, format) if isinstance(cubes, np.ndarray) else None
    if isinstance(rows, Stickers):
        return _turned(rows, moves).reshape(cubes.shape)
    if isinstance(rows, Indexes):
        return _turned_indexes(rows, moves)
    groups = read_each(cubes, puzzle, format)
    if len(groups) > 1:
        raise usage("these cubes are of different puzzles, which one array cannot hold: turn each kind by itself")
    return _turned(groups[0][1], moves) if groups else np.empty((0, 6 * SIZES.get(puzzle or "", 3) ** 2), np.uint8)


def _turned(rows: Stickers, moves: str) -> Array:
    turn = sticker_permutation(moves, SIZES[rows.puzzle])
    return rows.array.take(list(permute(permute(invert(rows.order), turn), rows.order)), axis=1)


def _turned_indexes(rows: Indexes, moves: str) -> Array:
    turned = np.empty(len(rows.array), rows.array.dtype if rows.array.itemsize >= 4 else np.int32)
    for block in blocks(len(turned), _BLOCK):
        stickers = _turned(Stickers(decode_indexes(rows.keys(block), rows.puzzle), rows.puzzle, None), moves)
        turned[block] = Stickers(stickers, rows.puzzle, None).keys(slice(0, len(stickers)))
    return turned

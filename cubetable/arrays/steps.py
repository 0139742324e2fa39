"""The distances of many cubes from a step's goal. As in `distances`, the kernel gives each row a moment first."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from .._kernel import _steps
from ..cube import binary, cube2
from ..cube.state import UNKNOWN, Cube
from ..formats.reading import read_cube
from ..query.request import Request
from ..query.task import COLOURS, bottom_faces, read_bottom
from ..solvers.plan import Planner
from .distances import GAVE_UP, MOMENT, cubes_of, distances_of_packed, first_pass, search_rows
from .encode import Array, Bytes, Rows


def step_distances(planner: Planner, packed: Bytes, request: Request) -> Bytes:
    """Find each packed 3x3's distance, or UNKNOWN where it is past the request's `max_depth` or `timeout`."""
    plain = planner.steps.as_plain("3x3", request)
    if plain and not (plain.faces or plain.auf):
        return distances_of_packed(planner, packed, plain)
    # The kernel cannot tell which layer of a whole cube ends on top, and a bottom may lead to a quicker engine.
    if plain or (planner.steps.task("3x3", request).whole and (request.auf or request.bottom)):
        return search_rows(planner, cubes_of(packed), plain or request)
    starts, always_in_reach = planner.steps.packed_starts(request)
    max_depth = GAVE_UP if request.max_depth is None else min(request.max_depth, GAVE_UP)
    # The kernel would search for ever for a goal that is out of reach, so there it gets less time, and no last word.
    seconds = min(inf if request.timeout is None else request.timeout, MOMENT if always_in_reach else MOMENT / 50)
    found = first_pass(
        lambda rows, out: _steps.distances(starts, rows, out, max_depth, seconds, MOMENT), packed, request
    )
    open_rows = np.flatnonzero((found == GAVE_UP) | ((found == UNKNOWN) & (not always_in_reach)))
    if len(open_rows):
        found[open_rows] = search_rows(planner, cubes_of(packed[open_rows]), request)
    return found


def small_cubes(rows: Rows) -> list[Cube]:
    stickers_of = binary.stickers_of if rows.puzzle == "binary2x2" else cube2.stickers_of
    return [Cube(rows.puzzle, stickers_of(index)) for index in rows.keys(slice(0, len(rows.array))).tolist()]


def mend_drifted(
    planner: Planner, sources: Array | Sequence[Any], found: Bytes, request: Request, **reading: Any
) -> None:
    """Measure again the scrambles whose slices or wide turns have moved the centres, which stickers cannot show."""
    if isinstance(sources, np.ndarray) and (sources.ndim > 1 or sources.dtype.kind not in "UOT"):
        return
    texts = [row for row, source in enumerate(sources) if isinstance(source, str) and source.strip("URFDLB2' ")]
    drifted = {row: cube for row in texts if (cube := read_cube(sources[row], **reading)).drift}
    found[list(drifted)] = search_rows(planner, list(drifted.values()), request)


def held_otherwise(sources: Array | Sequence[Any], bottom: str, **reading: Any) -> dict[str, list[int]]:
    """Group by face the rows that have the bottom's colour on another face than usual. Packing loses their colours."""
    usual = bottom_faces(bottom)
    if read_bottom(bottom) not in COLOURS or not len(sources):
        return {}

    def face(source: Any) -> str:
        return bottom_faces(bottom, read_cube(source, **reading).colours)

    if isinstance(sources, np.ndarray):
        if sources.ndim == 1 and sources.dtype.kind in "iu":
            return {}  # indexes have no colours
        centres = sources.reshape(len(sources), -1)[:, 4::9]
        if sources.size == 54 * len(sources) and (centres == centres[0]).all():
            return {} if (only := face(sources[0])) == usual else {only: list(range(len(sources)))}
    groups: dict[str, list[int]] = {}
    for row, source in enumerate(sources):
        groups.setdefault(face(source), []).append(row)
    return {each: rows for each, rows in groups.items() if each != usual}

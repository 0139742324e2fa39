"""The exact distances of many 3x3s.

The kernel goes through the rows by itself and gives each only a moment, which is ample for most data sets. The rows
that it gives up on are then searched one by one, where a search can be watched and stopped.
"""

from math import inf
from threading import Event

import numpy as np

from ..cube.metrics import metric_named
from ..cube.state import UNKNOWN, Cube
from ..errors import Stopped
from ..parallel import blocks, share_out
from ..query.request import Request
from ..solvers.plan import Planner
from .decode import decode_packed
from .encode import Bytes

GAVE_UP = 253
_MOMENT = 0.05  # seconds: the kernel's time for a row, and about the longest that Ctrl-C waits
_MOMENT_BEFORE_A_JOIN = 0.005  # which is then quicker than IDA*
_BLOCK = 1024


def cubes_of(packed: Bytes) -> list[Cube]:
    return [Cube("3x3", stickers.tobytes()) for stickers in decode_packed(packed)]


def _search(planner: Planner, cube: Cube, request: Request, stop: Event) -> int:
    def report(length: int, share: float) -> None:
        if stop.is_set():
            raise Stopped
        request.report(length, share)

    return planner.distance(cube, request._replace(on_progress=report))


def distances_of_packed(planner: Planner, packed: Bytes, request: Request) -> Bytes:
    """Return the distance of each packed cube, or UNKNOWN where it is past the request's `max_depth` or `timeout`."""
    metric = planner.metric("3x3", request.metric)
    engine, diameter = planner.optimal(metric), metric_named(metric).diameter
    distances = np.empty(len(packed), np.uint8)
    max_depth = diameter if request.max_depth is None else min(request.max_depth, diameter)
    timeout = inf if request.timeout is None else request.timeout
    moment = _MOMENT_BEFORE_A_JOIN if (ball := planner.ball(metric)) and planner.tables.has(ball) else _MOMENT

    def first_pass(rows: slice, stop: Event) -> None:
        done = rows.start
        while done < rows.stop and not stop.is_set():
            request.check_cancel()
            rest = slice(done, rows.stop)
            done += engine.distances(packed[rest], distances[rest], max_depth, min(timeout, moment), _MOMENT)

    # Many blocks a thread, so that none is left with all the slow rows.
    block = max(1, min(_BLOCK, len(packed) // (16 * request.threads)))
    share_out(first_pass, blocks(len(packed), block), request.threads)

    slow = np.flatnonzero(distances == GAVE_UP)
    distances[slow] = UNKNOWN
    if len(slow) and timeout > moment:
        each = request._replace(threads=max(1, request.threads // len(slow)))

        def search(row: int, stop: Event) -> None:
            distances[row] = _search(planner, cubes_of(packed[row : row + 1])[0], each, stop)

        share_out(search, slow.tolist(), request.threads)
    return distances

"""The exact distances of many 3x3s.

The kernel goes through the rows by itself and gives each only a moment, which is ample for most data sets. The rows
that it gives up on are then searched one by one, where a search can be watched and stopped.
"""

from collections.abc import Callable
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
MOMENT = 0.05  # seconds: the kernel's time for a row, and about the longest that Ctrl-C waits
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


def first_pass(kernel: Callable[[Bytes, Bytes], int], packed: Bytes, request: Request) -> Bytes:
    """Share the rows among threads. `kernel` fills in the distances of some leading rows, and returns how many."""
    distances = np.empty(len(packed), np.uint8)

    def work(rows: slice, stop: Event) -> None:
        done = rows.start
        while done < rows.stop and not stop.is_set():
            request.check_cancel()
            done += kernel(packed[done : rows.stop], distances[done : rows.stop])

    # Many blocks a thread, so that none is left with all the slow rows.
    block = max(1, min(_BLOCK, len(packed) // (16 * request.threads)))
    share_out(work, blocks(len(packed), block), request.threads)
    return distances


def search_rows(planner: Planner, cubes: list[Cube], request: Request) -> Bytes:
    """Find each cube's distance by a search that can be watched and stopped."""
    distances = np.empty(len(cubes), np.uint8)
    each = request._replace(threads=max(1, request.threads // max(1, len(cubes))))

    def search(row: int, stop: Event) -> None:
        distances[row] = _search(planner, cubes[row], each, stop)

    share_out(search, range(len(cubes)), request.threads)
    return distances


def distances_of_packed(planner: Planner, packed: Bytes, request: Request) -> Bytes:
    """Return the distance of each packed cube, or UNKNOWN where it is past the request's `max_depth` or `timeout`."""
    metric = planner.metric("3x3", request.metric)
    engine, diameter = planner.optimal(metric), metric_named(metric).diameter
    max_depth = diameter if request.max_depth is None else min(request.max_depth, diameter)
    timeout = inf if request.timeout is None else request.timeout
    moment = _MOMENT_BEFORE_A_JOIN if (ball := planner.ball(metric)) and planner.tables.has(ball) else MOMENT
    distances = first_pass(
        lambda rows, out: engine.distances(rows, out, max_depth, min(timeout, moment), MOMENT), packed, request
    )
    slow = np.flatnonzero(distances == GAVE_UP)
    distances[slow] = UNKNOWN
    if len(slow) and timeout > moment:
        distances[slow] = search_rows(planner, cubes_of(packed[slow]), request)
    return distances

"""The exact distances of many 3x3s.

The kernel goes through the rows by itself and gives each only a moment, which is ample for most data sets. The rows
that it gives up on are then searched one by one, where a search can be watched and stopped.
"""

from math import inf
from threading import Event
from time import monotonic
from typing import Any

import numpy as np

from ..cube.state import UNKNOWN, Cube
from ..solvers.request import Request
from .painting import paint_packed
from .rows import Bytes
from .sharing import blocks, share_out
from .shelf import Shelf

GAVE_UP = 253
_MOMENT = 0.05  # seconds: the kernel's time for a row, and about the longest that Ctrl-C waits
_DEEPEST = 26  # no cube is further away in either metric
_BLOCK = 1024


class _Stopped(Exception):
    """Raised through a search, to end it."""


def _cube(stickers: Bytes) -> Cube:
    return Cube("3x3", stickers.tobytes())


def _search(shelf: Shelf, cube: Cube, request: Request, stop: Event) -> int:
    # The clock is watched from here, since a request with a timeout would spend it on solutions that are not shortest.
    deadline = monotonic() + (inf if request.timeout is None else request.timeout)

    def watch(depth: int, share: float) -> None:
        if stop.is_set() or monotonic() > deadline:
            raise _Stopped
        if request.on_progress:
            request.on_progress(depth, share)

    try:
        answer = shelf.answer(cube, request._replace(timeout=None, on_progress=watch))
    except _Stopped:
        return UNKNOWN
    return answer.length if answer.optimal and answer.length is not None else UNKNOWN


def label(shelf: Shelf, packed: Bytes, request: Request) -> Bytes:
    """The distance of each packed cube, or UNKNOWN where it is past the request's `max_depth` or `timeout`."""
    engine: Any = shelf.engine("3x3", shelf.metric("3x3", request.metric))
    distances = np.empty(len(packed), np.uint8)
    max_depth = _DEEPEST if request.max_depth is None else min(request.max_depth, _DEEPEST)
    timeout = inf if request.timeout is None else request.timeout

    def skim(rows: slice, stop: Event) -> None:
        done = rows.start
        while done < rows.stop and not stop.is_set():
            rest = slice(done, rows.stop)
            done += engine.distances(packed[rest], distances[rest], max_depth, min(timeout, _MOMENT), _MOMENT)

    # Many blocks a thread, so that none is left with all the slow rows.
    block = max(1, min(_BLOCK, len(packed) // (16 * request.threads)))
    share_out(skim, blocks(len(packed), block), request.threads)

    slow = np.flatnonzero(distances == GAVE_UP)
    distances[slow] = UNKNOWN
    if len(slow) and timeout > _MOMENT:
        each = request._replace(threads=max(1, request.threads // len(slow)))

        def search(row: int, stop: Event) -> None:
            distances[row] = _search(shelf, _cube(paint_packed(packed[row : row + 1])), each, stop)

        share_out(search, slow.tolist(), request.threads)
    return distances


def label_on(client: Any, shelf: Shelf, packed: Bytes, request: Request) -> Bytes:
    """The same, on a Dask cluster."""
    from .cluster import distances_on

    return np.array(distances_on(client, list(map(_cube, paint_packed(packed))), shelf, request), np.uint8)

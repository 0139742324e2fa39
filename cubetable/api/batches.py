"""A batch: the unit of work that a thread, or a worker of a cluster, is given.

Handing over an easy cube costs as much as solving it, so easy cubes travel together. Nobody knows beforehand which
are easy. A batch therefore stops at a cube that turns out hard, and that cube is sent again by itself.
"""

from collections.abc import Callable, Sequence
from time import monotonic, thread_time
from typing import NamedTuple

from ..cube.state import Cube
from ..errors import CubetableError, TableError
from ..solvers.answer import Answer
from ..solvers.request import Request
from .shelf import Shelf

Outcome = Answer | CubetableError


class Batch(NamedTuple):
    outcomes: list[Outcome]  # of the leading cubes
    seconds: float  # of this thread's own time: waiting for the interpreter, or a core, makes no cube hard
    stalled: bool = False  # whether the next cube is a hard one


class Abandoned(Exception):
    """Raised inside a search that is no longer wanted."""


class _Stalled(Exception):
    pass


def answer_batch(
    shelf: Shelf,
    cubes: Sequence[Cube],
    request: Request,
    patience: float | None,
    watch: Callable[[int, float], object] | None = None,
) -> Batch:
    """Answer cubes until `patience` seconds are used up, or one alone takes that long. `watch` may stop a search."""
    outcomes: list[Outcome] = []
    start = now = monotonic()
    used = thread_time()

    def on_progress(depth: int, share: float) -> None:
        if watch:
            watch(depth, share)
        if patience is not None and monotonic() - now > patience:
            raise _Stalled

    request = request._replace(on_progress=on_progress, on_improve=None)
    for cube in cubes:
        try:
            outcomes.append(shelf.answer(cube, request))
        except _Stalled:
            return Batch(outcomes, thread_time() - used, stalled=True)
        except CubetableError as error:
            outcomes.append(error)
        now = monotonic()
        if isinstance(outcomes[-1], TableError) or (patience is not None and now - start > patience):
            break
    return Batch(outcomes, thread_time() - used)

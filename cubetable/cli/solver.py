"""`Solver` as the command uses it: it speaks on standard error, names flags, and can answer in a stream."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from ..api import Solver
from ..query.request import Request
from ..solvers.plan import Planner
from .common import notify

if TYPE_CHECKING:
    from ..arrays.encode import Bytes
    from ..bulk.scheduler import Pool


class CommandSolver(Solver):
    _notify = staticmethod(notify)
    _word = str

    @property
    def planner(self) -> Planner:
        """For messages that say which metric or table is in use."""
        return self._planner

    def pool(self, stack: ExitStack, request: Request, scheduler: str | None, say: Callable[[str], None]) -> "Pool":
        """Open what answers a file's cubes: this machine's cores, or the Dask cluster at `scheduler`."""
        if scheduler is None:
            from ..bulk.threads import Threads

            return stack.enter_context(closing(Threads(self._planner, request._replace(threads=self._threads))))
        from ..bulk.cluster import Cluster, connect

        return stack.enter_context(
            closing(Cluster(stack.enter_context(connect(scheduler)), self._planner, request, say))
        )

    def each_scramble(self, count: int, event: str, subset: str | None, seed: int | None) -> Iterator[str]:
        """Yield `scrambles` as they are made."""
        from ..solvers.scrambles import scrambles

        return scrambles(self._planner, count, event, subset, seed, self._threads)

    def random_blocks(self, count: int, **options: Any) -> "Iterator[Bytes]":
        """Yield the rows of `random_cubes` a few at a time."""
        from ..arrays.sampling import random_blocks

        return random_blocks(self._planner, count, threads=self._threads, **options)

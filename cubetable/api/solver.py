"""The Python interface: `Solver`, and functions that do the same with a shared one. `docs/reference.md` has more."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from ..cube.state import Cube
from ..errors import CubetableError
from ..formats.reading import read_cube, read_goal
from ..solvers.answer import Answer
from ..solvers.request import Request
from ..store.folder import tables_folder
from .cores import usable_cores
from .shelf import Shelf

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Bytes = NDArray[np.uint8]


class _Setup(TypedDict, total=False):
    tables: str | Path | None
    table: str | None
    threads: int | None
    no_build: bool


def _log(text: str) -> None:
    import logging

    logging.getLogger("cubetable").info(text)


class Solver:
    """Keeps its tables open. Threads may share it.

    `tables` is their folder, `table` the one to use instead of the largest that fits, and `threads` defaults to all
    cores. With `no_build`, a missing table is an error even if it would take only seconds to build.
    """

    def __init__(
        self,
        tables: str | Path | None = None,
        *,
        table: str | None = None,
        threads: int | None = None,
        no_build: bool = False,
    ) -> None:
        self._threads = _threads(threads)
        self._shelf = Shelf(tables, table, not no_build, _log)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the tables. They are opened again if it is used again."""
        self._shelf.close()

    def solve(
        self,
        cube: Any,
        *,
        puzzle: str | None = None,
        metric: str | None = None,
        format: str | None = None,
        goal: Any = None,
        max_depth: int | None = None,
        timeout: float | None = None,
        fast: bool = False,
        all: bool = False,
        plus: int | None = None,
        max_solutions: int | None = None,
        faces: str | None = None,
        auf: bool = False,
        on_improve: Callable[[Answer], object] | None = None,
    ) -> Answer:
        """A shortest solution of the cube. The keywords are the flags of `cubetable query`.

        `on_improve` gets an `Answer` for the first solution, and again whenever its length or its bound improves.
        """
        request = Request(
            metric, max_depth, timeout, fast, all, plus, max_solutions, faces, auf, self._threads, on_improve
        ).checked()
        task: Cube = read_cube(cube, puzzle=puzzle, format=format, notify=_log)
        if goal is not None:
            task = read_goal(task, goal, format=format, notify=_log)
        return self._shelf.answer(task, request)

    def distance(self, cube: Any, **options: Any) -> int | None:
        """The length of a shortest solution, or None if there is none within `max_depth`, or at all.

        It takes the keywords of `solve`. It never guesses: if `timeout` or `fast` ends it early, it raises `undecided`.
        """
        answer = self.solve(cube, **options)
        if answer.optimal or Request(max_depth=options.get("max_depth")).exit_status(answer) == 1:
            return answer.length
        message = f"the distance is at least {answer.lower_bound}, but is not proved: allow more time, or use solve()"
        raise CubetableError("undecided", message)

    def distances(
        self,
        cubes: Any,
        *,
        puzzle: str | None = None,
        metric: str | None = None,
        format: str | None = None,
        max_depth: int | None = None,
        timeout: float | None = None,
        client: Any = None,
    ) -> "Bytes":
        """The distance of each row of an array, or each text of a list: 255 if impossible, 254 if not known.

        `timeout` is for each cube. `client` is a `dask.distributed.Client` to spread the searches over.
        """
        from .arrays import distances

        request = Request(metric, max_depth, timeout, threads=self._threads)
        return distances(self._shelf, cubes, puzzle=puzzle, format=format, request=request, client=client)

    def bounds(
        self, cubes: Any, *, puzzle: str | None = None, metric: str | None = None, format: str | None = None
    ) -> "Bytes":
        """The tables' lower bound for each cube, with no search."""
        from .arrays import bounds

        return bounds(self._shelf, cubes, puzzle=puzzle, format=format, metric=metric, threads=self._threads)

    def random_cubes(
        self,
        count: int = 1,
        *,
        puzzle: str | None = None,
        metric: str | None = None,
        distance: int | None = None,
        seed: int | None = None,
    ) -> "Bytes":
        """An array with the stickers of a solvable cube in each row: uniform, or at exactly `distance`."""
        from .sampling import random_cubes

        return random_cubes(
            self._shelf, count, puzzle=puzzle, metric=metric, distance=distance, seed=seed, threads=self._threads
        )


def _threads(threads: int | None) -> int:
    return Request(threads=usable_cores() if threads is None else threads).checked().threads


@lru_cache(maxsize=4)
def _solver(variable: str | None, **setup: Unpack[_Setup]) -> Solver:
    return Solver(**setup)


def _shared(options: dict[str, Any]) -> Solver:
    """The solver for those of the options that are `Solver`'s own, which are taken out."""
    setup = {name: options.pop(name) for name in _Setup.__optional_keys__ & options.keys()}
    if setup.get("tables"):
        setup["tables"] = tables_folder(setup["tables"])  # a relative path means another folder after a chdir
    return _solver(os.environ.get("CUBETABLE_TABLES"), **setup)


def solve(cube: Any, **options: Any) -> Answer:
    """`Solver.solve`. Like the functions below, it also takes the keywords of `Solver`, and keeps its tables open."""
    return _shared(options).solve(cube, **options)


def distance(cube: Any, **options: Any) -> int | None:
    """`Solver.distance`: the length of a shortest solution."""
    return _shared(options).distance(cube, **options)


def distances(cubes: Any, **options: Any) -> "Bytes":
    """`Solver.distances`: an array or a list of cubes in, a uint8 array out."""
    return _shared(options).distances(cubes, **options)


def bounds(cubes: Any, **options: Any) -> "Bytes":
    """`Solver.bounds`: the tables' lower bounds, with no search."""
    return _shared(options).bounds(cubes, **options)


def random_cubes(count: int = 1, **options: Any) -> "Bytes":
    """`Solver.random_cubes`: seeded solvable cubes, a row of stickers each."""
    return _shared(options).random_cubes(count, **options)


def apply(cubes: Any, moves: str, *, puzzle: str | None = None, format: str | None = None) -> "NDArray[Any]":
    """Every cube after the moves. An array keeps its shape and its symbols."""
    from .arrays import apply

    return apply(cubes, moves, puzzle=puzzle, format=format)


def build(
    *names: str | Sequence[str],
    metric: str | None = None,
    memory: str | int | None = None,
    threads: int | None = None,
    force: bool = False,
    tables: str | Path | None = None,
) -> None:
    """Builds the named tables, or the largest 3x3 table for `memory`, or else the standard set."""
    from .building import build_tables, choose_tables

    Request(metric).checked()
    flat = [name for each in names for name in ([each] if isinstance(each, str) else each)]
    build_tables(tables_folder(tables), choose_tables(flat, metric, memory), _threads(threads), force, _log)
    _solver.cache_clear()  # so that the next query chooses its table afresh

"""One record for each kind of table. A table's name implies its kind and its arrays: see `docs/table-format.md`.

Stored tables must open for ever, so each kind lists its own metrics and arrays, and none may change once released.
Builders and audits are imported only when they run, since they need NumPy and zarr, and a query must load neither.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..cube import sizes
from ..errors import InputError
from ..store.spec import Array, Spec

if TYPE_CHECKING:
    from ..builders.job import Job
    from ..store.table import Table

TWOPHASE = "3x3-twophase"
_SEARCH_MEMORY = 100_000_000  # bytes that a query needs beside its tables

# The kernel's look-up arrays, stored so that a query computes nothing at start-up. `builders/lookups.py` makes them.
LOOKUPS = {
    "moves": Array((18, 32)),
    "symmetries": Array((48, 256)),
    "corner_folds": Array((sizes.TETRADS * sizes.TWISTS, 4)),
    "twist_folds": Array((sizes.TWISTS, 4)),
    "order_folds": Array((sizes.ORDERS, 4)),
    "ranks": Array((6, 4096, 2)),
}


def _rows(count: int, entries: int, bits: int, chunks: int = 1) -> Array:
    return Array((count, -(-entries * bits // 8)), bits, chunks)


class Kind(ABC):
    layout: str  # its name, which each of its tables stores
    version: int  # of its format. A table that stores a higher one is refused as too new
    metrics: tuple[str, ...]
    names: str  # of its tables, as a message lists them
    standard: tuple[str, ...] = ()  # those that `cubetable build` makes when none is named
    selectable = False  # whether --table takes them

    @abstractmethod
    def specs(self) -> Iterable[Spec]:
        """List the tables whose names are known in advance."""

    def parse(self, name: str) -> Spec | None:
        """Describe a table that is made on demand, from its name alone. Return None if that is not of this kind."""
        return None

    def builds_unasked(self, spec: Spec) -> bool:
        """Tell whether a query may build the table, which is so if that takes only seconds."""
        return True

    @abstractmethod
    def needs(self, spec: Spec, threads: int) -> tuple[int, int]:
        """Give the bytes of temporary files, and at most how many of memory, that building the table takes."""

    @abstractmethod
    def build(self, job: "Job") -> None:
        """Write every array of `job.spec`."""

    @abstractmethod
    def audit(self, table: "Table") -> None:
        """Raise `CorruptTable` if a value is wrong."""


class Full(Kind):
    """The distance of every state of a 2x2."""

    version = 1
    metrics = ("htm", "qtm")

    def __init__(self, puzzle: str, states: int) -> None:
        self.layout, self.names, self._states = puzzle, f"{puzzle}-M", states
        self.standard = tuple(f"{puzzle}-{metric}" for metric in self.metrics)
        self.selectable = True

    def specs(self) -> Iterator[Spec]:
        puzzle, arrays = self.layout, {"distance": Array((self._states,))}
        for metric in self.metrics:
            yield Spec(f"{puzzle}-{metric}", puzzle, (metric,), self.layout, self.version, arrays, {})

    def needs(self, spec: Spec, threads: int) -> tuple[int, int]:
        return 0, 300_000_000

    def build(self, job: "Job") -> None:
        from ..builders.full import build_full

        build_full(job)

    def audit(self, table: "Table") -> None:
        from ..audit.full import audit_binary, audit_cube2

        (audit_cube2 if self.layout == "2x2" else audit_binary)(table)


class Pattern(Kind):
    """The bounds that IDA* prunes by. Each further edge flip that is kept doubles the size."""

    layout = "pattern"
    version = 1
    metrics = ("htm", "qtm")
    names = "3x3-M-k0 to 3x3-M-k9"
    standard = ("3x3-htm-k3", "3x3-qtm-k3")
    selectable = True

    def specs(self) -> Iterator[Spec]:
        bases = (8, 8, 8, 8, 9, 9, 9, 9, 9, 9), (9, 9, 9, 10, 10, 10, 10, 11, 11, 11)
        for metric, by_size in zip(self.metrics, bases, strict=True):
            for kept, base in enumerate(by_size):
                # 13 chunks keep even the largest table's files under 2 GiB.
                arrays = {"codes": _rows(sizes.CORNER_CLASSES, sizes.SLICES << kept, 2, chunks=13)}
                name, parameters, near = f"3x3-{metric}-k{kept}", {"base": base, "kept_flips": kept}, near_name(metric)
                yield Spec(
                    name, "3x3", (metric,), self.layout, self.version, arrays, parameters, ("kept_flips",), (near,)
                )

    def builds_unasked(self, spec: Spec) -> bool:
        return spec.parameters["kept_flips"] == 0

    def needs(self, spec: Spec, threads: int) -> tuple[int, int]:
        from ..builders.cube3 import pattern_needs

        return pattern_needs(spec, threads)

    def build(self, job: "Job") -> None:
        from ..builders.cube3 import build_pattern

        build_pattern(job)

    def audit(self, table: "Table") -> None:
        from ..audit import pattern, seeded

        pattern.audit_pattern(table, seeded())


class Near(Kind):
    """The cubes near to solved, and the corners' distances: the companion of every pattern table."""

    layout = "near"
    version = 1
    metrics = ("htm", "qtm")
    names = "3x3-M-near"

    def specs(self) -> Iterator[Spec]:
        arrays = {
            "corners": _rows(sizes.ORDER_CLASSES, sizes.TWISTS, 4),
            "ball": Array((1 << sizes.BALL_BITS - 2,), 2),
            "core": Array((1 << sizes.CORE_BITS - 1,), 4),
        } | LOOKUPS
        for metric, radius in zip(self.metrics, (8, 9), strict=True):
            yield Spec(near_name(metric), "3x3", (metric,), self.layout, self.version, arrays, {"radius": radius})

    def needs(self, spec: Spec, threads: int) -> tuple[int, int]:
        return 0, 400_000_000

    def build(self, job: "Job") -> None:
        from ..builders.cube3 import build_near

        build_near(job)

    def audit(self, table: "Table") -> None:
        from ..audit import lookups, near, seeded

        lookups.audit_lookups(table, random := seeded())
        near.audit_near(table, random)


class TwoPhase(Kind):
    """The bounds of both phases of the quick search, in both of its metrics."""

    layout = "twophase"
    version = 1
    metrics = ("htm", "qtm")
    names = TWOPHASE
    standard = (TWOPHASE,)

    def specs(self) -> Iterator[Spec]:
        arrays = dict(LOOKUPS)
        for metric in self.metrics:
            arrays[f"first_{metric}"] = _rows(sizes.TWIST_CLASSES, sizes.MIDDLES << sizes.FLIP_BITS, 4)
            arrays[f"second_{metric}"] = _rows(sizes.ORDER_CLASSES, sizes.ORDERS, 4)
            arrays[f"middle_{metric}"] = _rows(sizes.ORDER_CLASSES, 24, 4)
        yield Spec(TWOPHASE, "3x3", self.metrics, self.layout, self.version, arrays, {})

    def needs(self, spec: Spec, threads: int) -> tuple[int, int]:
        return 0, 600_000_000

    def build(self, job: "Job") -> None:
        from ..builders.cube3 import build_twophase

        build_twophase(job)

    def audit(self, table: "Table") -> None:
        from ..audit import exact, lookups, seeded

        lookups.audit_lookups(table, random := seeded())
        exact.audit_phases(table, random)


def near_name(metric: str) -> str:
    return f"3x3-{metric}-near"


KINDS = {
    kind.layout: kind for kind in (Full("binary2x2", 1 << 24), Full("2x2", 5040 * 3**6), Pattern(), Near(), TwoPhase())
}
SPECS = dict(sorted((spec.name, spec) for kind in KINDS.values() for spec in kind.specs()))


def kind_of(spec: Spec) -> Kind:
    return KINDS[spec.layout]


def find_spec(name: str) -> Spec | None:
    """Describe the table of this name, if any kind has one."""
    return SPECS.get(name) or next(filter(None, (kind.parse(name) for kind in KINDS.values())), None)


def spec_of(name: str) -> Spec:
    """Describe the table of this name, or refuse the name."""
    if spec := isinstance(name, str) and find_spec(name):
        return spec
    *names, last = (kind.names for kind in KINDS.values())
    message = f"there is no table called {name!r}. The names are {', '.join(names)} and {last}, where M is htm or qtm"
    raise InputError("unknown-table", message)


def standard_names() -> list[str]:
    return [name for kind in KINDS.values() for name in kind.standard]


def largest_first(layout: str, metric: str) -> list[str]:
    """Name the tables of one kind and metric."""
    specs = [spec for spec in SPECS.values() if spec.layout == layout and metric in spec.metrics]
    if not specs:
        raise InputError("unknown-table", f"no {layout} table counts in {metric}: choose another --metric")
    return [spec.name for spec in sorted(specs, key=lambda spec: -spec.size)]


def with_companions(names: Iterable[str]) -> list[Spec]:
    """Describe these tables, each once and each after those that it needs."""
    specs = (each for spec in map(spec_of, names) for each in (*with_companions(spec.companions), spec))
    return list({spec.name: spec for spec in specs}.values())


def footprint(*names: str) -> int:
    """Give the memory that a query needs with these tables and their companions."""
    return sum(spec.size for spec in with_companions(names)) + _SEARCH_MEMORY

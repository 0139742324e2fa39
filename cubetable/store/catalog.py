"""Every table that cubetable knows, and the arrays that its name implies. `docs/table-format.md` gives the layouts."""

from math import prod
from typing import NamedTuple

from ..cube.moves import METRICS
from ..errors import InputError

CORNER_CLASSES = 3393  # the 70 tetrads × 2,187 twists, folded by 48 symmetries
TWIST_CLASSES = 168  # the 2,187 twists, folded by the 16 upright symmetries
ORDER_CLASSES = 2768  # the 8! orders of the corners, folded likewise
TWISTS = 3**7
TETRADS = 70  # 8 choose 4
ORDERS = 40320  # 8!
SLICES = 34650  # 12! / 4!³
MIDDLES = 495  # 12 choose 4
FLIP_BITS = 11
MAX_KEPT_FLIPS = 9
BALL_BITS, CORE_BITS = 28, 22


class Array(NamedTuple):
    """A uint8 array that holds entries of `bits` bits each, the first in a byte's low bits."""

    shape: tuple[int, ...]
    bits: int = 8
    chunks: int = 1  # equal runs of whole rows

    @property
    def size(self) -> int:
        return prod(self.shape)


class Spec(NamedTuple):
    name: str
    puzzle: str
    metric: str | None  # None where one table serves both
    layout: str
    arrays: dict[str, Array]
    # The numbers that a new table is built with. A stored table carries its own, and those are the ones to read.
    parameters: dict[str, int]
    companions: tuple[str, ...] = ()  # tables that it is of no use without

    @property
    def size(self) -> int:
        return sum(array.size for array in self.arrays.values())


def _rows(count: int, entries: int, bits: int, chunks: int = 1) -> Array:
    return Array((count, -(-entries * bits // 8)), bits, chunks)


# The kernel's look-up arrays, stored so that a query computes nothing at start-up. `builders/lookups.py` makes them.
LOOKUPS = {
    "moves": Array((18, 32)),
    "symmetries": Array((48, 256)),
    "corner_folds": Array((TETRADS * TWISTS, 4)),
    "twist_folds": Array((TWISTS, 4)),
    "order_folds": Array((ORDERS, 4)),
    "ranks": Array((6, 4096, 2)),
}

_BASES = {"htm": (8, 8, 8, 8, 9, 9, 9, 9, 9, 9), "qtm": (9, 9, 9, 10, 10, 10, 10, 11, 11, 11)}
_RADII = {"htm": 8, "qtm": 9}
TWOPHASE = "3x3-twophase"


def pattern_name(metric: str, kept_flips: int) -> str:
    return f"3x3-{metric}-k{kept_flips}"


def near_name(metric: str) -> str:
    return f"3x3-{metric}-near"


def _specs() -> list[Spec]:
    specs = []
    twophase = dict(LOOKUPS)
    for metric in METRICS:
        for puzzle, states in ("binary2x2", 1 << 24), ("2x2", 5040 * 3**6):
            specs.append(Spec(f"{puzzle}-{metric}", puzzle, metric, puzzle, {"distance": Array((states,))}, {}))
        near = {
            "corners": _rows(ORDER_CLASSES, TWISTS, 4),
            "ball": Array((1 << BALL_BITS - 2,), 2),
            "core": Array((1 << CORE_BITS - 1,), 4),
        }
        specs.append(Spec(near_name(metric), "3x3", metric, "near", near | LOOKUPS, {"radius": _RADII[metric]}))
        for kept, base in enumerate(_BASES[metric]):
            # 13 chunks keep even the largest table's files under 2 GiB.
            arrays = {"codes": _rows(CORNER_CLASSES, SLICES << kept, 2, chunks=13)}
            parameters = {"base": base, "kept_flips": kept}
            name = pattern_name(metric, kept)
            specs.append(Spec(name, "3x3", metric, "pattern", arrays, parameters, (near_name(metric),)))
        twophase[f"first_{metric}"] = _rows(TWIST_CLASSES, MIDDLES << FLIP_BITS, 4)
        twophase[f"second_{metric}"] = _rows(ORDER_CLASSES, ORDERS, 4)
        twophase[f"middle_{metric}"] = _rows(ORDER_CLASSES, 24, 4)
    specs.append(Spec(TWOPHASE, "3x3", None, "twophase", twophase, {}))
    return sorted(specs, key=lambda spec: spec.name)


SPECS = {spec.name: spec for spec in _specs()}
STANDARD = (
    *(f"{puzzle}-{metric}" for puzzle in ("binary2x2", "2x2") for metric in METRICS),
    *(pattern_name(metric, 3) for metric in METRICS),
    TWOPHASE,
)


def spec_of(name: str) -> Spec:
    if name not in SPECS:
        raise InputError(
            "unknown-table",
            f"there is no table called {name!r}. The names are binary2x2-M, 2x2-M, 3x3-M-k0 to 3x3-M-k9, 3x3-M-near "
            f"and {TWOPHASE}, where M is htm or qtm",
        )
    return SPECS[name]


def with_companions(names: "tuple[str, ...] | list[str]") -> list[Spec]:
    """These tables, each once and each after those that it needs."""
    wanted = (each for name in names for each in (*spec_of(name).companions, name))
    return [SPECS[name] for name in dict.fromkeys(wanted)]

"""What the store must know of a table in order to check, map, write and pack it. `tables/kinds.py` makes these."""

from math import prod
from typing import NamedTuple


class Array(NamedTuple):
    """A uint8 array that holds entries of `bits` bits each, the first in a byte's low bits."""

    shape: tuple[int, ...]
    bits: int = 8
    chunks: int = 1  # equal runs of whole rows

    @property
    def size(self) -> int:
        return prod(self.shape)


class Spec(NamedTuple):
    """All that a table's name implies."""

    name: str
    puzzle: str
    metrics: tuple[str, ...]
    layout: str  # the name of its kind
    version: int  # of that kind's format
    arrays: dict[str, Array]
    # The numbers that a new table is built with. A stored table carries its own, and those are the ones to read.
    parameters: dict[str, int]
    fixed: tuple[str, ...] = ()  # the parameters that the name decides, so that a stored table's must be the same
    companions: tuple[str, ...] = ()  # tables that it is of no use without

    @property
    def metric(self) -> str | None:
        """Its one metric, or None if it serves several."""
        return self.metrics[0] if len(self.metrics) == 1 else None

    @property
    def size(self) -> int:
        return sum(array.size for array in self.arrays.values())

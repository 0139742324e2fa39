"""What a query returns."""

from dataclasses import dataclass
from typing import Any

from ..cube.state import IMPOSSIBLE, UNKNOWN
from ..errors import CubetableError

# Shown only when the option that fills them was given.
_OPTIONAL = frozenset(("solutions", "complete", "before", "after", "aufs", "bottom", "rotation", "rotations"))


@dataclass(frozen=True)
class Answer:
    """A solution, and what has been proved about it. `docs/reference.md` explains each field."""

    puzzle: str
    metric: str
    solution: str | None
    length: int | None
    lower_bound: int | None
    optimal: bool
    solvable: bool
    solutions: list[str] | None = None
    complete: bool | None = None
    before: str | None = None
    after: str | None = None
    aufs: list[list[str]] | None = None
    bottom: str | None = None
    rotation: str | None = None
    rotations: list[str] | None = None

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as `--json` prints them."""
        return {key: value for key, value in vars(self).items() if value is not None or key not in _OPTIONAL}


def distance_of(outcome: Answer | CubetableError) -> int:
    """Return the proved length, or else UNKNOWN or IMPOSSIBLE."""
    if isinstance(outcome, CubetableError):
        return UNKNOWN
    if not outcome.solvable:
        return IMPOSSIBLE
    return outcome.length if outcome.optimal and outcome.length is not None else UNKNOWN

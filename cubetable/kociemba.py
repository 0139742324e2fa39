"""A drop-in for PyPI's `kociemba`: change its import to `from cubetable import kociemba`.

>>> from cubetable import kociemba
>>> kociemba.solve("UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB")
"R'"
"""

from . import api
from .cube.metrics import METRICS
from .errors import InputError

__all__ = ["solve"]


def solve(cubestring: str, patternstring: str | None = None, max_depth: int = 24) -> str:
    """Give face turns that solve 54 stickers, or that take them to those of `patternstring`.

    They are at most 20, and at most `max_depth`. An illegal cube, or one that needs more turns, raises `ValueError`.
    """
    # `fast` keeps to the diameter by itself, and with no limit given it needs no table but its own.
    limit = None if isinstance(max_depth, int) and max_depth >= METRICS["htm"].diameter else max_depth
    answer = api.solve(
        cubestring, puzzle="3x3", format="stickers", goal=patternstring or None, max_depth=limit, fast=True
    )
    if answer.solution is None:
        raise InputError("no-solution", f"this cube takes more than {max_depth} moves: raise `max_depth`")
    return answer.solution

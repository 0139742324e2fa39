"""The ways to count moves. Requests, answers and tables hold a metric's name, and `metric_named` gives its value."""

from collections.abc import Callable
from typing import NamedTuple

from ..errors import usage


class Metric(NamedTuple):
    meaning: str
    cost: Callable[[bytes], int]  # of a sequence of moves, numbered as in `moves`
    half_cost: int  # of a half turn
    diameter: int  # no 3x3 is further than this from solved
    usual_length: int  # a random 3x3 that is not shorter most likely has this length, or the next
    growth: float  # there are so many times more sequences of each cost than of the one before


METRICS = {
    "htm": Metric("a half turn counts 1", len, half_cost=1, diameter=20, usual_length=18, growth=13.35),
    "qtm": Metric(
        "it counts 2",
        lambda moves: sum([1 + (move % 3 == 1) for move in moves]),
        half_cost=2,
        diameter=26,
        usual_length=20,
        growth=9.37,
    ),
}
# These have no tables of the whole cube. The general search serves them, and `movesets` counts their moves.
STEP_METRICS = {"stm": "a slice counts 1 too", "axial": "opposite faces turn together"}


def metric_named(name: str) -> Metric:
    try:
        return METRICS[name]
    except (KeyError, TypeError):
        if name in tuple(STEP_METRICS):
            raise usage(f"--metric {name} is only for solving and for distances: here use htm or qtm") from None
        meanings = {each: metric.meaning for each, metric in METRICS.items()} | STEP_METRICS
        choices = " or ".join(f"{each} ({meaning})" for each, meaning in meanings.items())
        raise usage(f"{name!r} is not a metric: use {choices}") from None

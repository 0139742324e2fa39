"""The sets of cubes that scrambles are drawn from. Each is a group: what some moves can make while they keep a goal."""

from functools import cache
from typing import NamedTuple

from .geometry import Permutation
from .goals import Goal, goal_of, is_reached
from .movesets import move_set, play
from .reach import member
from .steps import STEPS, step_goals

_FACES = "U R F D L B"


class Subset(NamedTuple):
    meaning: str
    keeps: tuple[str, ...] = ()  # steps or masks, all of which are done
    letters: str = _FACES
    trains: str | None = None  # a step that is not done, even after a turn of U


_THREE_PAIRS = "....U.... ....RR.RR ...FF.FF. DD.DDDDDD ...LLLLLL ...BBBBBB"
_EDGES = ".U.UUU.U. .R.RRR.R. .F.FFF.F. .D.DDD.D. .L.LLL.L. .B.BBB.B."

WHOLE = Subset("any cube")
SUBSETS = {
    "pll": Subset("the last layer, oriented", ("oll",)),
    "oll": Subset("the last layer, not oriented", ("f2l",), trains="oll"),
    "ll": Subset("the last layer", ("f2l",)),
    "zbll": Subset("the last layer, with its edges oriented", ("f2l", "eo")),
    "coll": Subset("as zbll, with corners to solve", ("f2l", "eo"), trains="coll"),
    "cmll": Subset("all but Roux's two blocks, with corners to solve", ("sb",), f"{_FACES} M", trains="cmll"),
    "lse": Subset("Roux's last six edges, and the centres of M", ("cmll",), f"{_FACES} M"),
    "lsll": Subset("the last layer and the FR slot", (_THREE_PAIRS,)),
    "f2l": Subset("all but the cross", ("cross",)),
    "edges": Subset("only the edges", ("corners",)),
    "corners": Subset("only the corners", (_EDGES,)),
    "2gen": Subset("what R and U can scramble", letters="U R"),
    "dr": Subset("what U, D, R2, L2, F2 and B2 can scramble", letters="U D R2 L2 F2 B2"),
    "htr": Subset("what half turns can scramble", letters="U2 D2 R2 L2 F2 B2"),
}


@cache
def _kept(subset: Subset) -> Goal:
    goals = (step_goals(each)[0] if each in STEPS else goal_of(each.replace(" ", "")) for each in subset.keeps)
    return tuple(part for goal in goals for part in goal)


def numbered_cube(subset: Subset, number: int) -> Permutation | None:
    """Give the cube that has this number, counting round and round the subset. None if it has nothing to train."""
    cube = member(_kept(subset), move_set(subset.letters.split(), "htm"), number)
    goals = step_goals(subset.trains) if subset.trains else ()
    return None if any(is_reached(goal, play(cube, "U" * turns)) for goal in goals for turns in range(4)) else cube

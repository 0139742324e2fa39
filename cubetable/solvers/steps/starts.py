"""The searches that one query stands for.

A query may leave choices open: which of a step's goals, how the cube is held, the free turns of `--auf`, and which way
up a whole cube ends. Each combination is a *start*: a plain search from a changed cube to one goal.
"""

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from ...cube.geometry import FACES, Permutation, invert, permute
from ...cube.goals import CENTRES, CORNER_STICKERS, Goal, goal_image, goal_of, is_reached, part, symmetry_permutation
from ...cube.legality import origins
from ...cube.movesets import IDENTITY, MoveSet, conjugate, move_set, permutation_of, play
from ...cube.reach import can_reach
from ...cube.state import is_solved, solved
from ...cube.steps import FRONTS
from ...query.task import Task

# The rotation that puts each face down.
_DOWN = {"U": "z2", "R": "z", "F": "x'", "D": "", "L": "z'", "B": "x"}
_AMOUNTS = ("", "'", "2")
_DBL = 33  # that corner's D sticker


def _names(face: str) -> list[str]:
    return [f"{_DOWN[face]} {front}".strip() for front in ("", "y", "y'", "y2")]


@cache
def rotations() -> dict[str, Permutation]:
    """Name the 24 ways to hold a cube."""
    return {name: play(IDENTITY, name.split()) for face in "DURFLB" for name in _names(face)}


def origins_of(stickers: bytes) -> Permutation:
    """Give the `origins` of a 3x3, or of a 2x2 as the corners of one."""
    found = origins(stickers)
    if len(found) == 54:
        return found
    return IDENTITY.translate(bytes.maketrans(CORNER_STICKERS, permute(CORNER_STICKERS, found)))


class Hold(NamedTuple):
    """A way to hold the cube: the face that goes down, if one was asked for, and the rotation that brings it there."""

    bottom: str | None = None
    rotation: str = ""

    @property
    def renaming(self) -> Permutation:
        return _undone(self.rotation)

    def of(self, cube: Permutation, puzzle: str) -> tuple[str, Permutation]:
        """Give the rotation to make, and the cube after it, with its pieces named as it is then held."""
        if self.bottom is None:
            return "", cube
        name, renamed = self.rotation, permute(self.renaming, cube)
        if puzzle != "3x3":
            # With no centres to go by, it is a corner of that colour that goes to DBL.
            name = next(name for name, rotation in rotations().items() if renamed[rotation[_DBL]] == _DBL)
        return name, permute(renamed, rotations()[name])


def without_drift(task: Task, held: Permutation, drift: Permutation, hold: Hold) -> Permutation:
    """Name the pieces as they were before a scramble's slices moved the centres, if the goal lets those be anywhere.

    So a first block that was built with M is still a first block when its solution is pasted after the scramble.
    """
    named = permute(conjugate(drift, rotations()[hold.rotation]), held)
    centres = tuple(each for goal in task.goals for each in goal if each.kind == CENTRES)
    return named if not task.whole and is_reached(centres, named) else held


@cache
def _undone(rotation: str) -> Permutation:
    return invert(rotations()[rotation])


@lru_cache(maxsize=256)
def holds(task: Task, bottoms: str | None, every_front: bool = False) -> tuple[Hold, ...]:
    """Give the ways to hold the cube. Of fronts that can only repeat one another's solutions, the first will do."""
    if bottoms is None:
        return (Hold(),)
    alike = [
        symmetry_permutation(front)
        for front in FRONTS[: 1 if every_front else None]
        if task.moves.image(front) is task.moves and {goal_image(goal, front) for goal in task.goals} == set(task.goals)
    ]
    found: dict[Permutation, Hold] = {}
    for face in sorted(bottoms, key="DURFLB".index):
        for name in _names(face):
            found.setdefault(min(permute(rotations()[name], turn) for turn in alike), Hold(face, name))
    return tuple(found.values())


class Start(NamedTuple):
    """Whatever brings `first`, the cube, and `last` to `goal`, solves the query between `before` and `after`."""

    goal: Goal
    first: Permutation
    last: Permutation
    before: str
    after: str


@lru_cache(maxsize=256)
def search_moves(task: Task, auf: bool) -> MoveSet:
    """Give the moves to search with: those seen from the centres, where that loses no solution.

    The free turn after a solution is of whichever layer ends on top. A rotation that puts a better one there costs a
    move in `stm`, and so gains nothing. In other metrics a wide turn can make it for free.
    """
    moves = task.moves
    if task.whole and moves.moves_centres and moves.alike_from_all_sides:
        only_slices = set(moves.letters) == set(FACES + "MES") and task.metric == "stm"
        if not auf or only_slices:
            return move_set(moves.letters, moves.metric, centres_fixed=True)
    return moves


def _endings(task: Task, moves: MoveSet) -> list[Permutation]:
    """Give the ways up in which the moves can leave a whole cube."""
    if task.puzzle != "3x3":
        turns_dbl = any(letter[0] in "DLB" for letter in moves.letters)
        return list(rotations().values()) if turns_dbl else [IDENTITY]
    centres = (part(CENTRES, solved(3)),)
    return [
        end
        for end in rotations().values()
        if end == IDENTITY or (moves.moves_centres and can_reach(centres, moves, end))
    ]


@lru_cache(maxsize=256)
def starts(task: Task, auf: bool) -> tuple[Start, ...]:
    """List the starts, those with fewer free turns first."""
    moves = search_moves(task, auf)
    free = ["", *("U" + amount for amount in _AMOUNTS if auf)]
    ends: list[tuple[Goal, Permutation, str]] = []
    if task.whole:
        # A turn after the solution undoes the same turn made before the scramble, and so does a rotation.
        tops = FACES if moves.centres_fixed else "U"
        turns = {IDENTITY: ""} | {permutation_of(top + after[1:]): after for top in tops for after in free[1:]}
        goal = task.goals[0] if moves.moves_centres else tuple(each for each in task.goals[0] if each.kind != CENTRES)
        ends = [(goal, permute(turn, end), after) for turn, after in turns.items() for end in _endings(task, moves)]
    else:
        for goal, after in product(task.goals, free):
            turn = play(IDENTITY, after.split())
            if not after:
                ends.append((goal, turn, after))
            elif not is_reached(goal, turn):
                ends.append((_before_turn(goal, turn), turn, after))
    every = [
        Start(goal, first, play(IDENTITY, before.split()), before, after)
        for before in free
        for goal, first, after in ends
    ]
    return tuple(sorted(every, key=lambda start: bool(start.before) + bool(start.after)))


def _before_turn(goal: Goal, turn: Permutation) -> Goal:
    """Give the goal whose mask the turn makes into this one's."""
    return goal_of(permute(bytes(map(min, *(each.labels for each in goal), b"\xff" * 54)), invert(turn)))


def is_done(task: Task, cube: Permutation) -> bool:
    """Tell whether a cube is where the task wants it. This judges every solution, and knows nothing of starts."""
    if not task.whole:
        return any(is_reached(goal, cube) for goal in task.goals)
    colours = permute(solved(3), cube)
    shown = colours if task.puzzle == "3x3" else permute(colours, CORNER_STICKERS)
    return is_solved(shown)

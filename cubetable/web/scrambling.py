"""A random cube for the page."""

from ..api import Solver


def scramble(solver: Solver, puzzle: str, subset: str | None = None) -> dict[str, str]:
    """Give a text to read: a scramble, or the bits of a binary 2x2, which moves cannot describe."""
    if puzzle == "binary2x2":
        return {"text": "".join(map(str, solver.random_cubes(puzzle=puzzle)[0]))}
    return {"text": solver.scrambles(event="222" if puzzle == "2x2" else "333", subset=subset)[0]}

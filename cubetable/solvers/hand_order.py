"""`--sort hand`: an answer's list, with the solutions that are quickest to turn first."""

from dataclasses import replace
from typing import Any

from ..cube.hands import effort
from ..cube.movesets import length_of
from ..query.answer import Answer


def in_hand_order(answer: Answer) -> Answer:
    """Sort the list. `solution` stays a shortest one, and becomes the quickest of those."""
    if not answer.solutions:
        return answer
    split = [solution.split() for solution in answer.solutions]
    order = sorted(range(len(split)), key=lambda row: effort(split[row]))
    best = next(row for row in order if length_of(split[row], answer.metric) == answer.length)
    fields: dict[str, Any] = {"solution": answer.solutions[best]}
    for name in "solutions", "aufs", "rotations":
        if column := getattr(answer, name):
            fields[name] = [column[row] for row in order]
    if answer.aufs:
        fields["before"], fields["after"] = answer.aufs[best]
    return replace(answer, **fields)

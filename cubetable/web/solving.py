"""`/api/solve`: a request's keywords, held to the server's limits, and the answers on the way to the last."""

from dataclasses import replace
from math import inf
from typing import Any

from ..api import Solver
from ..cube.movesets import length_of
from ..errors import usage
from ..query.answer import Answer
from ..query.request import Request
from .limits import DEFAULT_TIMEOUT, MAX_SOLUTIONS, Limits
from .searches import Watch

_OF_LISTS = ("all", "plus", "max_solutions", "sort")


def _request(options: dict[str, Any]) -> Request:
    return Request(**{name: value for name, value in options.items() if name in Request._fields})


def within_limits(options: dict[str, Any], limits: Limits) -> dict[str, Any]:
    """Refuse what is past a limit, and add the limits that were left out."""
    for name, most in ("timeout", limits.max_timeout), ("max_solutions", MAX_SOLUTIONS):
        if not 0 <= options.get(name, 0) <= most:
            raise usage(f"`{name}` cannot be negative, and is at most {most} on this server")
    request, defaults = _request(options), {}
    if not request.fast or request.max_depth is not None:  # otherwise it ends at its first good solution
        defaults["timeout"] = min(DEFAULT_TIMEOUT, limits.max_timeout)
    if request.lists:
        defaults["max_solutions"] = MAX_SOLUTIONS
    return defaults | options


def solve(solver: Solver, options: dict[str, Any], watch: Watch) -> list[dict[str, Any]]:
    """Give the answers that `--json` prints. A stream also hears of each better one, and gets a list's lengths."""
    request = _request(options)
    if not watch.streamed:
        return [answer.as_dict() for answer in _answers(solver, request, **options, cancel=watch.cancel)]
    best = _Best(watch, request)
    if quick := _quick_options(options, request):
        for answer in _answers(solver, request, **quick, cancel=watch.cancel):
            best.improved(answer)
    answers = _answers(
        solver, request, **options, cancel=watch.cancel, on_improve=best.improved, on_progress=watch.progressed
    )
    return [_with_lengths(best.merged(answer)) for answer in answers]


def _answers(solver: Solver, request: Request, **options: Any) -> list[Answer]:
    return solver.solve_bottoms(**options) if request.every_bottom else [solver.solve(**options)]


def _quick_options(options: dict[str, Any], request: Request) -> dict[str, Any] | None:
    """Give the options for a first answer, where the search itself would be slow to have one.

    A step has none until its time is up. A whole cube has none until its pattern table is built, and `fast` needs none.
    """
    if request.fast or request.max_depth is not None:
        return None
    one = {name: value for name, value in options.items() if name not in _OF_LISTS}
    return one | {"timeout": 0, "fast": not (request.step_flag or request.faces)}


def _with_lengths(answer: Answer) -> dict[str, Any]:
    lengths = [length_of(solution.split(), answer.metric) for solution in answer.solutions or ()]
    return answer.as_dict() | ({"lengths": lengths} if lengths else {})


class _Best:
    """The best answer of both searches, for each bottom. The second starts afresh, and so may be behind the first."""

    def __init__(self, watch: Watch, request: Request) -> None:
        self._watch, self._every_bottom = watch, request.every_bottom
        self._known: dict[str | None, Answer] = {}

    def _key(self, answer: Answer) -> str | None:
        return answer.bottom if self._every_bottom else None

    def merged(self, answer: Answer) -> Answer:
        known = self._known.get(self._key(answer))
        if known is None or (answer.solutions and answer.optimal):
            return answer
        shorter = min(known, answer, key=lambda each: inf if each.length is None else each.length)
        bound = max(known.lower_bound or 0, answer.lower_bound or 0)
        return replace(shorter, lower_bound=bound, optimal=shorter.length == bound)

    def improved(self, answer: Answer) -> None:
        answer = self.merged(answer)
        if answer.solution is not None and answer != self._known.get(self._key(answer)):
            self._known[self._key(answer)] = answer
            self._watch.tell("best", _with_lengths(answer))

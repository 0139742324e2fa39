"""SDUT 2606: two-colour 2x2s in, and for each the fewest quarter turns out, or IMPOSSIBLE!.

A cube here is its index (`cube/binary.py`), and an answer is its distance, or None.
"""

from collections.abc import Iterable, Sequence

from .tokens import Cases, Fault, Output, quoted, whole_number

IMPOSSIBLE = "IMPOSSIBLE!"
_WIDTH = 24
_FACE_LINES = {f"{face:x}": " ".join(f"{face:04b}") + "\n" for face in range(16)}


def read_input(text: str) -> list[int]:
    cases = Cases(text, _WIDTH, str.split)
    stickers = cases.stickers[: cases.count * _WIDTH]
    if not set(stickers) <= {"0", "1"}:
        place = next(place for place, token in enumerate(stickers) if token not in ("0", "1"))
        message = f"{quoted(stickers[place])} is not a sticker: write 0 or 1, with spaces between them"
        raise cases.error("syntax", place, message)
    cases.check_length()
    bits = "".join(stickers)
    return [int(bits[start : start + _WIDTH], 2) for start in range(0, len(bits), _WIDTH)]


def write_input(indexes: Sequence[int]) -> str:
    return f"{len(indexes)}\n" + "".join(_FACE_LINES[face] for index in indexes for face in f"{index:06x}")


def write_output(distances: Iterable[int | None]) -> str:
    return "".join([f"{IMPOSSIBLE if distance is None else distance}\n" for distance in distances])


def check_output(text: str, distances: Sequence[int | None]) -> Fault | None:
    output = Output(text)
    for case, distance in enumerate(distances, 1):
        token, right = output.take(), IMPOSSIBLE if distance is None else str(distance)
        if token is None:
            return output.fault(case, "cut short: the output ends before this case's answer")
        if token != right:
            return output.fault(case, f"{_verdict(token, distance)}: the answer is {right}, not {quoted(token)}")
    return output.surplus(len(distances))


def _verdict(token: str, distance: int | None) -> str:
    claimed = whole_number(token)
    if claimed is None or claimed < 0 or claimed == distance:
        return "wrong answer"
    return "does not solve" if distance is None or claimed < distance else "not shortest"

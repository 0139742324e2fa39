"""What both judges' files share: they are read by tokens, and a token's line is counted only when it must be named."""

import io
from collections.abc import Callable, Sequence
from typing import BinaryIO, NamedTuple

import webencodings

from ..errors import InputError

MAX_CASES = 1_000_000
MAX_BYTES = 256 << 20


class Fault(NamedTuple):
    """The first thing wrong with a contestant's output."""

    case: int
    line: int
    reason: str

    def __str__(self) -> str:
        return f"case {self.case}, line {self.line}: {self.reason}"


def read_text(file: BinaryIO, what: str) -> str:
    data = bytearray()
    while block := file.read(1 << 20):
        data += block
        if len(data) > MAX_BYTES:
            raise InputError("too-large", f"the {what} is over the limit of {MAX_BYTES >> 20} MiB: split it")
    return str(webencodings.decode(bytes(data), "utf-8")[0])


def quoted(token: str) -> str:
    return repr(token if len(token) <= 20 else token[:20] + "...")


def whole_number(token: str) -> int | None:
    """Return its value, if it is digits after an optional minus, and not absurdly long."""
    digits = token.removeprefix("-")
    return int(token) if digits.isascii() and digits.isdigit() and len(digits) <= 18 else None


def line_of(text: str, place: int, split: Callable[[str], Sequence[str]] = str.split) -> int:
    """Return the line of the token at this place, counted from 0; or of the last token, if there are too few."""
    found = 1
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if tokens := len(split(line)):
            found = number
            if (place := place - tokens) < 0:
                break
    return found


class Cases:
    """An input file: a count, then that many cubes of `width` stickers. `split` cuts text into stickers."""

    def __init__(self, text: str, width: int, split: Callable[[str], Sequence[str]]) -> None:
        words = text.split(maxsplit=1)
        if not words:
            raise InputError("length", "line 1: the input is empty. It must begin with the number of cases")
        count = whole_number(words[0])
        if count is None or count < 0:
            message = f"the input must begin with the number of cases, not {quoted(words[0])}"
            raise InputError("syntax", f"line {line_of(text, 0)}: {message}")
        if count > MAX_CASES:
            message = f"{count:,} cases are over the limit of {MAX_CASES:,}: split the input"
            raise InputError("too-large", f"line {line_of(text, 0)}: {message}")
        self.count = count
        self._text, self._width, self._split = text, width, split
        self._heading = len(split(words[0]))
        self.stickers = split(text)[self._heading :]

    def error(self, code: str, place: int, message: str) -> InputError:
        """Return an error about the sticker at this place in `stickers`."""
        line = line_of(self._text, self._heading + place, self._split)
        return InputError(code, f"case {place // self._width + 1}, line {line}: {message}")

    def check_length(self) -> None:
        found, wanted = len(self.stickers), self.count * self._width
        if found < wanted:
            raise self.error(
                "length",
                found,
                f"the input is cut short, after {found % self._width} of this cube's {self._width} stickers. "
                f"Its first number says {self.count}: add what is missing, or lower that",
            )
        if found > wanted:
            message = f"the input goes on, though its first number says {self.count}: remove the rest, or raise that"
            raise self.error("length", wanted, message)


class Output:
    """A contestant's output, taken a token at a time."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = text.split()
        self.place = -1  # of the token last taken

    def take(self) -> str | None:
        self.place += 1
        return self._tokens[self.place] if self.place < len(self._tokens) else None

    def fault(self, case: int, reason: str, place: int | None = None) -> Fault:
        return Fault(case, line_of(self._text, self.place if place is None else place), reason)

    def surplus(self, cases: int) -> Fault | None:
        token = self.take()
        return None if token is None else self.fault(cases + 1, f"too long: {quoted(token)} follows the last case")

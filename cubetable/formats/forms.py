"""Telling which form a cube is written in.

The hard case is letters, since UUFRB... could be moves as well as stickers. If stickers with one misread were ever taken
for moves, the user would get the solution of another cube and no warning. So many bare letters are always stickers.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from ..cube.geometry import permute
from ..cube.state import SIZES, Cube, is_solved, solved
from ..errors import InputError, usage
from .limits import MAX_NESTING, MAX_TEXT, check_length, too_large
from .notation import parse
from .reading import BARE_LETTERS, as_held, binary_cube
from .stickers import read_stickers, reid_letters
from .symbols import Rows, split_stickers
from .text import plain, quote, visible, without_comments, without_timing

_LINK = re.compile(r"<?(?:https?://|[\w.]{0,20}(?:cubing|twizzle)\.net\b)", re.IGNORECASE)
_INDEX = re.compile(r"0[xX](\w{0,21})")
_JSON = re.compile(r'[\[\s]+["\d]')
# What only moves have. A hyphen is a prime after a lone move, but between letters it separates stickers.
_MARK = re.compile(r"[123']|[)\]] ?[x×*]?\d|\(\d|(?<![^\s,(\[])[A-Za-z]w?-(?![^\s,)\]])")
_SUFFIXED = re.compile(r"[A-Za-z)\]][123']")
_ONE_MOVE = re.compile(r"[URFDLBurfdlbMESxyz]w?[123'-]+")
_QUOTED_LIST = re.compile(r"[\s(\[]*'")
_NOT_MOVES = "So many bare letters are taken for stickers: if they are moves, use --format moves."


def read_any(source: Any, puzzle: str | None, format: str | None, notify: Callable[[str], None]) -> Cube:
    return _Reader(puzzle, format, notify).value(source)


def _flatten(source: Any, into: list[Any], depth: int, budget: list[int]) -> None:
    """Append the items of nested lists or arrays. `budget` holds how many more, lists included, may be visited."""
    if depth > MAX_NESTING:
        raise too_large("the lists have", MAX_NESTING, "levels")
    budget[0] -= len(source) if isinstance(source, str) else 1
    if budget[0] < 0:
        raise too_large("the list has", MAX_TEXT, "items or characters")
    source = _unwrapped(source)
    if isinstance(source, str):
        into.append(source)
    elif isinstance(source, bytes):
        into.append(source.decode(errors="replace"))
    elif isinstance(source, Real):
        whole = abs(source) < 2**63 and source % 1 == 0
        into.append(int(float(source)) if whole and not isinstance(source, int) else +source)
    elif isinstance(source, Sequence):
        for item in source:
            _flatten(item, into, depth + 1, budget)
    else:
        raise usage(f"a cube is a text, an index, or a list or array of stickers: {type(source).__name__} is not")


def _unwrapped(source: Any) -> Any:
    """An array as lists, and an array's number as Python's."""
    if not hasattr(source, "tolist"):
        return source
    if isinstance(size := getattr(source, "size", 0), int) and size > MAX_TEXT:
        raise too_large("the array has", MAX_TEXT, "items")
    return source.tolist()


def _json_list(text: str) -> list[Any] | None:
    import json

    try:
        return list(json.loads(text))
    except (ValueError, RecursionError):
        return None


def _nearly_a_cube(rows: Rows) -> bool:
    """Whether there are six colours in about a cube's numbers, and little else."""
    counts = [count for _, count in Counter(symbol for row in rows for symbol in row).most_common()]
    return len(counts) >= 6 and any(
        sum(abs(count - area) for count in counts[:6]) + sum(counts[6:]) <= slack for area, slack in ((9, 4), (4, 2))
    )


def _meant_as_stickers(code: str, text: str, puzzle: str | None) -> bool:
    """Whether a text that is not valid moves is stickers, rather than moves with a mistake."""
    rows = split_stickers(text)
    count = sum(map(len, rows))
    if len(_SUFFIXED.findall(code)) > 1 and not _QUOTED_LIST.match(code):
        # Stickers may be A B C 1 2 3, but then they do not come as words like R2.
        return _nearly_a_cube(rows) and sum(bool(_ONE_MOVE.fullmatch(word)) for word in code.split()) < 6
    return count >= BARE_LETTERS or puzzle == "binary2x2" or (count > 0 and not any(map(str.isalpha, code)))


class _Reader:
    def __init__(self, puzzle: str | None, format: str | None, notify: Callable[[str], None]) -> None:
        self.puzzle = puzzle
        self.format = format
        self.notify = notify

    def value(self, source: Any) -> Cube:
        source = _unwrapped(source)
        if isinstance(source, bytes):
            source = source.decode(errors="replace")
        if isinstance(source, str):
            return self.text(source)
        if isinstance(source, int) and not isinstance(source, bool):
            return self.index(source)
        if isinstance(source, Cube):
            return self.stickers([[source.colours[colour] for colour in source.stickers]])
        return self.items(source)

    def index(self, index: int) -> Cube:
        if self.puzzle not in (None, "binary2x2") or self.format not in (None, "stickers"):
            raise usage("a number is the index of a binary 2x2, so it cannot go with this --puzzle or --format")
        if not 0 <= index < 2**24:
            raise InputError("length", f"the index of a binary 2x2 has 24 bits, so it is from 0 to {2**24 - 1:,}")
        return binary_cube(index)

    def items(self, source: Any) -> Cube:
        """A list is stickers, one an item, or else the pieces of a text: moves, faces, rows of a net."""
        budget = [MAX_TEXT]
        rows: list[list[Any]] = []
        for item in source if isinstance(source, Sequence) else [source]:
            rows.append([])
            _flatten(item, rows[-1], 1, budget)
        items = [item for row in rows for item in row]
        if items and all(isinstance(item, str) for item in items):
            text = "\n".join(" ".join(row) for row in rows)
            suffixed = sum(bool(_ONE_MOVE.fullmatch(plain(item))) for item in items)
            if len(items) not in (24, 54) or self.format == "moves" or (suffixed and self.format is None):
                return self.text(text)
        if self.format == "moves":
            raise usage("--format moves needs moves, as a text or a list of texts")
        if any(isinstance(item, int) and abs(item) >= 2**63 for item in items):
            raise too_large("a number in the list has", 63, "bits")
        return self.stickers([[str(item).strip() for item in row] for row in rows])

    def text(self, text: str) -> Cube:
        check_length(text)
        text = visible(text)
        if _JSON.match(text) and text[0] == "[" and (items := _json_list(text)) is not None:
            return self.items(items)
        if index := _INDEX.fullmatch(text):
            if not re.fullmatch(r"[0-9a-fA-F]{6}", index[1]):
                raise InputError("length", f"the index of a binary 2x2 is 0x and six hex digits, not {quote(text)}")
            return self.index(int(index[1], 16))
        if self.format not in (None, "moves"):
            return self.written_stickers(text)
        if _LINK.match(text):
            return self.link(text)
        moves = without_timing(plain(text))
        if self.format == "moves":
            return self.moves(moves)
        return self.moves_or_stickers(moves, text if moves == plain(text) else moves)

    def moves_or_stickers(self, moves: str, text: str) -> Cube:
        code = without_comments(moves)
        if code != moves and not _SUFFIXED.search(code) and _nearly_a_cube(split_stickers(text)):
            return self.guessed_stickers(
                text, hint=False
            )  # the slashes open no comment: they separate, or are a colour
        text = without_comments(text)
        letters = [char for char in code if char.isalpha()]
        bare = len(letters) >= BARE_LETTERS and not _MARK.search(code)
        try:
            parse(code, 3)
        except InputError as error:
            nested = error.code == "too-large" and bool(set(code) & set("(["))
            if not nested and (bare or _meant_as_stickers(code, text, self.puzzle)):
                return self.guessed_stickers(text, hint=False)
            raise
        if not bare:
            return self.moves(moves)
        if not set(code) & set("(["):
            return self.guessed_stickers(text, hint=True)
        # Brackets make these moves, unless they only set apart the faces of what is plainly meant as a cube.
        try:
            cube = self.guessed_stickers(text, hint=True)
        except InputError as error:
            if getattr(error, "repairable", False) or (len(letters) >= 50 and len(set(letters)) >= 6):
                raise
            return self.moves(moves)
        self.notify("the letters in brackets were read as stickers: if they are moves, use --format moves")
        return cube

    def guessed_stickers(self, text: str, hint: bool) -> Cube:
        try:
            return self.written_stickers(text)
        except InputError as error:
            if hint:
                error.message = f"{error.message.removesuffix('.')}. {_NOT_MOVES}"
                error.args = (error.message,)
            raise

    def written_stickers(self, text: str) -> Cube:
        words = re.findall(r"[^\W_]+", text)
        if self.format in (None, "stickers") and (letters := reid_letters(words)):
            if self.puzzle not in (None, "3x3"):
                raise InputError("length", f"Reid's form is a 3x3, not a {self.puzzle}: check --puzzle")
            return read_stickers([letters], "3x3", "reid")
        return self.stickers(split_stickers(text))

    def stickers(self, rows: Rows) -> Cube:
        return read_stickers(rows, self.puzzle, self.format or "stickers")

    def moves(self, text: str) -> Cube:
        cube, length = self.turned(self.puzzle, text)
        if not length and text and not re.search(r"[\d/]", text):
            raise InputError("syntax", f"{quote(text)} has neither moves nor stickers")
        if not length and "/" in text:
            self.notify("there are no moves outside the comments, so the cube is solved")
        return cube

    def turned(self, puzzle: str | None, *texts: str) -> tuple[Cube, int]:
        """A solved cube after the moves of each text, and how many they are."""
        puzzle = puzzle or "3x3"
        parsed = [parse(text, SIZES[puzzle]) for text in texts]
        if puzzle == "binary2x2":
            raise usage(
                "a binary 2x2 has 64 solved states, so moves do not say which cube is meant: "
                "give its 24 zeros and ones, or its index, such as 0x006bf7"
            )
        stickers = solved(SIZES[puzzle])
        for turns, _ in parsed:
            stickers = permute(stickers, turns.permutation)
        for notice in dict.fromkeys(notice for _, notices in parsed for notice in notices):
            self.notify(notice)
        return as_held(puzzle, stickers), sum(turns.length for turns, _ in parsed)

    def link(self, text: str) -> Cube:
        from .links import read_link

        link = read_link(text)
        if link.puzzle and self.puzzle not in (None, link.puzzle):
            raise usage(f"the link shows a {link.puzzle}, not a {self.puzzle}: leave out --puzzle")
        shown = [link.setup] if link.ends_at_setup else [link.setup, link.algorithm]
        cube, _ = self.turned(link.puzzle or self.puzzle, *shown)
        if is_solved(cube.stickers):
            self.notify(
                "a link is read as the cube at its end, and this one ends solved: for its start, give the moves"
            )
        return cube

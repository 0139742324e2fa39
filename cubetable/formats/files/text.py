"""Plain text: a cube a line, unless the lines are the pieces of a net or of a list of faces.

`BURBURLBD` is a face, and also nine moves. What tells them apart is the shape of the lines together.
"""

import re
from collections.abc import Iterator

from ...errors import InputError
from .lines import Lines, is_blank
from .rows import CUBE, Reading, Row, Source

# The stickers on each line of a list of faces and of a net, for a 3x3 and then for a 2x2.
_SHAPES = [shape for n in (3, 2) for shape in ((n * n,) * 6, (n,) * n + (4 * n,) * n + (n,) * n)]
_SYMBOLS = re.compile(r"""[^\s,;|+*=/_"\[\]\-─-╿]+""")
_AMOUNT = re.compile(r"[^\W\d_][\d'’]")


def _counts(text: str) -> set[int]:
    """Return how many stickers a line holds, if they are words and if they are letters. Nothing, if it has moves."""
    symbols = _SYMBOLS.findall(text.rpartition(":")[2])
    return set() if _AMOUNT.search(text) else {len(symbols), sum(map(len, symbols))}


def may_be_piece(text: str) -> bool:
    """Tell whether more lines are needed to tell that this one is not the top of a cube."""
    return any(shape[0] in _counts(text) for shape in _SHAPES)


def _height(head: list[str], whole: bool, reading: Reading) -> int:
    """Return how many lines with stickers make a cube, in a file that starts with these."""
    pieces = [text for text in head if _SYMBOLS.search(text)]
    if reading.format == "moves" or len(pieces) < 2:
        return 1
    counts = [_counts(text) for text in pieces]
    for shape in _SHAPES:
        height = len(shape)
        # A sticker too many or too few still makes one cube, whose error then says so.
        fits = sum(size in count for size, count in zip(shape, counts, strict=False)) >= height - 2
        if fits and len(pieces) >= height and all(counts[:height]):
            blocks = ("\n".join(pieces[at : at + height]) for at in range(0, len(pieces), height))
            misread = whole and len(pieces) == height and not reading.is_cube("\n".join(pieces))
            if misread or any(reading.is_stickers(block) for block in blocks):
                return height
    return len(pieces) if whole and reading.is_stickers("\n".join(pieces)) else 1


def read_text(lines: Lines, head: list[str], whole: bool, reading: Reading) -> Source:
    """Read a text file. `head` is the first lines that are not blank, and `whole` says that no more have come."""
    height = _height(head, whole, reading)
    return Source(_singles(lines) if height == 1 else _blocks(lines, height, reading), [CUBE])


def _singles(lines: Lines) -> Iterator[Row]:
    for number, text in lines:
        if not is_blank(text):
            text = text.strip()
            # A spreadsheet quotes a cell with a comma, and JSON every string.
            cube = text[1:-1] if text[0] == text[-1] == '"' and text.count('"') == 2 else text
            yield Row(number, cube, {CUBE: text})


def _blocks(lines: Lines, height: int, reading: Reading) -> Iterator[Row]:
    first = 0
    block: list[str] = []
    for number, text in lines:
        if is_blank(text) or not _SYMBOLS.search(text):
            continue
        if not block and (not _counts(text) or reading.is_stickers(text)):
            yield Row(number, text, {CUBE: text.strip()})
            continue
        first = first if block else number
        block.append(text)
        if len(block) == height:
            yield Row(first, "\n".join(block), {CUBE: "\n".join(block)})
            block = []
    if block:
        error = InputError("length", f"the file ends after {len(block)} of this cube's {height} lines")
        yield Row(first, error, {CUBE: "\n".join(block)})

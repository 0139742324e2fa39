"""Stickers in each order that people write them, brought into the order of `geometry` and checked."""

from collections import Counter
from functools import cache
from math import isqrt

from ..cube.geometry import FACES, Permutation, invert, permute
from ..cube.legality import legal, slots
from ..cube.pieces import PIECE_BYTES
from ..cube.state import SIZES, Cube
from ..errors import InputError
from .common_forms import BITS, binary_cube
from .text import quote
from .tokenize import Rows

_REID = ("UF UR UB UL DF DR DB DL FR FL BR BL" + " UFR URB UBL ULF DRF DFL DLB DBR").split()
_DEEPCUBEA_FACES = "UDLRBF"
# What to do about a refused cube that would be legal in another order.
_OTHER_ORDERS = {
    "stickers": "with its faces in the order U R F D L B: leave out --format",
    "ulfrbd": "with its faces in the order U L F R B D: if so, use --format ulfrbd",
    "deepcubea": "in DeepCubeA's order: if so, use --format deepcubea",
    "net": "as the rows of a net: if so, put each row on a line of its own",
}


def net_rows(size: int) -> list[list[int]]:
    """Return the sticker numbers in each row of the net: U, then L F R B, then D."""
    return [
        [(FACES.index(face) * size + row) * size + column for face in band for column in range(size)]
        for band in ("U", "LFRB", "D")
        for row in range(size)
    ]


@cache
def sticker_order(name: str, size: int) -> Permutation:
    """Return our number for each sticker, as they are written in this order, which may be the faces' letters."""
    area = size * size
    if name == "net":
        return bytes(number for row in net_rows(size) for number in row)
    if name == "reid":
        by_faces = {frozenset(FACES[n // area] for n in slot): slot for slot in slots(54)}
        pieces = [n for slot in _REID for face in slot for n in by_faces[frozenset(slot)] if FACES[n // area] == face]
        return bytes([*pieces, *range(4, 54, 9)])
    if name == "deepcubea":
        within = [row * size + column for column in range(size) for row in reversed(range(size))]
        return bytes(FACES.index(face) * area + number for face in _DEEPCUBEA_FACES for number in within)
    faces = FACES if name == "stickers" else name.upper()
    return bytes(FACES.index(face) * area + number for face in faces for number in range(area))


def _length(message: str) -> InputError:
    return InputError("length", message)


def reid_letters(words: list[str]) -> list[str] | None:
    """Return the 54 stickers, centres last, if these words are meant as Reid's form."""
    letters = "".join(words).upper()
    lengths = Counter(map(len, words))
    if len(words) <= 23 and lengths[2] >= 8 and lengths[3] >= 5 and len(letters) != 54:
        if list(map(len, words)) != list(map(len, _REID)) or len(letters) != 48:
            raise _length(
                f"Reid's form is 12 edges of two letters and then 8 corners of three, but this has {len(words)} "
                f"pieces, {lengths[2]} of two letters and {lengths[3]} of three"
            )
        return [*letters, *FACES]
    # Without its spaces it could as well be a cube with six stickers missing, unless it is all real pieces.
    if len(letters) == 48:
        faces = iter(map(FACES.find, letters))
        if all(tuple(next(faces) for _ in slot)[::-1] in PIECE_BYTES for slot in _REID):
            return [*letters, *FACES]
    return None


def _is_net(rows: Rows) -> bool:
    """Tell whether the rows have the outline of a net. One with a row too long or too short is refused."""
    size, rest = divmod(len(rows), 3)
    if rest or size not in (2, 3):
        return False
    wanted = list(map(len, net_rows(size)))
    wrong = [number for number, row in enumerate(rows) if len(row) != wanted[number]]
    if len(wrong) > 2 or any(abs(len(rows[number]) - wanted[number]) > size for number in wrong):
        return False
    if wrong:
        raise _length(f"row {wrong[0] + 1} of the net has {len(rows[wrong[0]])} stickers, and needs {wanted[wrong[0]]}")
    return True


def _uneven_faces(rows: Rows, order: str) -> str:
    """Name the faces with too few or too many stickers, if the rows are faces."""
    area = 9 if sum(map(len, rows)) > 39 else 4
    if len(rows) != 6 or sum(len(row) == area for row in rows) < 3 or order in ("net", "reid"):
        return ""
    faces = (FACES[number // 9] for number in sticker_order(order, 3)[::9])
    return ", ".join(
        f"the {face} face has {len(row)}" for face, row in zip(faces, rows, strict=True) if len(row) != area
    )


def faces_one_off(symbols: list[str], order: str = "stickers") -> list[str]:
    """Return the faces on which one sticker more, or one fewer, would make a legal cube."""
    names = list(dict.fromkeys(symbols))
    if len(symbols) not in (23, 25, 53, 55) or len(names) > 7:
        return []
    written, count = bytes(map(names.index, symbols)), 24 if len(symbols) < 39 else 54
    numbers, rarest = sticker_order(order, isqrt(count // 6)), bytes([min(set(written), key=written.count)])
    places = invert(numbers)
    faces: dict[str, None] = {}
    for at in range(len(written) + (len(written) < count)):
        trial = written[:at] + (rarest + written[at:] if len(written) < count else written[at + 1 :])
        if legal(permute(trial, places)):
            faces[FACES[numbers[min(at, count - 1)] * 6 // count]] = None
    return list(faces)


def _check_count(rows: Rows, symbols: list[str], puzzle: str | None, order: str) -> None:
    count = len(symbols)
    if count == 6 * SIZES[puzzle] ** 2 if puzzle else count in (24, 54):
        return
    needs = f"a {puzzle} has {6 * SIZES[puzzle] ** 2}" if puzzle else "a 3x3 has 54 and a 2x2 has 24"
    message = f"this has {count:,} sticker{'s' * (count != 1)}, but {needs}"
    if count in (24, 54):
        message += ": check --puzzle"
    elif uneven := _uneven_faces(rows, order):
        message += f": {uneven}"
    elif faces := faces_one_off(symbols, order):
        message += f": the {' or the '.join(faces)} face has one too {'few' if count in (23, 53) else 'many'}"
    raise _length(message)


def _one_case(symbols: list[str]) -> list[str]:
    """Merge Red and red into one colour, unless they are two of the six, as b and B may be."""
    if len(set(symbols)) <= 6:
        return symbols
    spellings = {symbol.casefold(): symbol for symbol, _ in reversed(Counter(symbols).most_common())}
    merged = [spellings[symbol.casefold()] for symbol in symbols]
    return merged if max(Counter(merged).values()) < len(symbols) // 3 - 1 else symbols


def _are_ids(symbols: list[str]) -> bool:
    """Tell whether these are DeepCubeA's numbers for the 54 stickers, of which colours would have only six."""
    return len(set(symbols)) > 27 and all(symbol.isascii() and symbol.isdigit() for symbol in symbols)


def read_stickers(rows: Rows, puzzle: str | None, order: str) -> Cube:
    """Return the cube with these stickers. `order` is a --format, "reid" or the faces' capitals. A net overrides it."""
    if _is_net(rows):
        order = "net"
    symbols = [symbol for row in rows for symbol in row]
    _check_count(rows, symbols, puzzle or ("3x3" if order == "deepcubea" else None), order)
    if order in ("stickers", "deepcubea") and _are_ids(symbols):
        colours = {str(number): _DEEPCUBEA_FACES[number // 9] for number in range(54)}
        symbols, order = [colours.get(symbol, symbol) for symbol in symbols], "deepcubea"
    size = isqrt(len(symbols) // 6)
    if puzzle == "binary2x2" or (puzzle is None and size == 2 and _mostly_bits(symbols)):
        return _read_bits(symbols, order)
    symbols = _one_case(symbols)
    names = list(dict.fromkeys(symbols))
    written = bytes(map(names.index, symbols))

    def arranged(order: str) -> bytes:
        return bytes(written[place] for place in invert(sticker_order(order, size)))

    if found := legal(arranged(order)):
        return Cube(f"{size}x{size}", found[0], tuple(names[colour] for colour in found[1]))

    if (uneven := _uneven_faces(rows, order)).count("face") == 2:
        raise _length(f"each face has {size * size} stickers, but {uneven}")

    from .diagnosis import diagnose

    others = (
        ()
        if order in ("net", "reid") or order.isupper()
        else _OTHER_ORDERS.keys() - ({"deepcubea"} if size == 2 else set())
    )
    hints = [f"It would be a legal cube {_OTHER_ORDERS[other]}." for other in sorted(others) if legal(arranged(other))]
    if set(names) <= set(BITS) and size == 2:
        hints.append("Zeros and ones are a binary 2x2: use --puzzle binary2x2.")
    raise diagnose(arranged(order), names, invert(sticker_order(order, size)), hints)


def _mostly_bits(symbols: list[str]) -> bool:
    """Tell whether these are bits. One or two misread ones should not get the diagnosis of a six-colour cube."""
    return sum(symbol not in BITS for symbol in symbols) <= 2


def _read_bits(symbols: list[str], order: str) -> Cube:
    for place, symbol in enumerate(symbols, 1):
        if symbol not in BITS:
            raise InputError("colour-count", f"a binary 2x2 has only 0 and 1, but sticker {place} is {quote(symbol)}")
    if order == "stickers":
        return binary_cube(int("".join(symbols), 2))
    return Cube("binary2x2", bytes(int(symbols[place]) for place in invert(sticker_order(order, 2))), BITS)

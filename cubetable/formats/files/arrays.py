"""NumPy's .npy: rows of stickers, or binary 2x2 indexes."""

from collections.abc import Iterator
from math import prod
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy

from ...errors import InputError
from .rows import CUBE, Reading, Row, Source

BLOCK = 1024  # rows in memory at once


def read_array(stream: BinaryIO, reading: Reading) -> Source:
    """Read a .npy file. `stream` can seek, and is at the array's start."""
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        shape, by_column, dtype = read_header(stream)
    except (ValueError, SyntaxError, TypeError, TokenError) as error:
        raise InputError("syntax", f"this .npy file is damaged ({error}): save it again") from None
    start, width = stream.tell(), prod(shape[1:])
    if dtype.kind not in "biufSU" or not dtype.itemsize:
        raise InputError("syntax", f"this .npy file holds {dtype} values: save its cubes as integers")
    if not shape or min(shape) < 0 or width not in (1, 24, 54):
        raise InputError("length", f"this .npy file has the shape {shape}: it must be (N, 54), (N, 24) or (N,)")
    count = shape[0]
    if stream.seek(0, 2) < start + count * width * dtype.itemsize:
        raise InputError("length", f"this .npy file is cut short of its {count:,} rows: copy or save it again")

    def run(first: int, length: int) -> "np.ndarray[Any, Any]":
        stream.seek(start + first * dtype.itemsize)
        return np.frombuffer(stream.read(length * dtype.itemsize), dtype)

    def blocks() -> Iterator["np.ndarray[Any, Any]"]:
        for first in range(0, count, BLOCK):
            size = min(BLOCK, count - first)
            if by_column:
                runs = np.concatenate([run(column * count + first, size) for column in range(width)])
                yield runs.reshape((size, *shape[1:]), order="F").reshape(size, width)
            else:
                yield run(first * width, size * width).reshape(size, width)

    numbers = dtype.kind in "biuf"
    if numbers and width == 1 and count in (24, 54) and not reading.puzzle and next(blocks()).max() < 54:
        raise InputError(
            "length",
            f"these {count} numbers could be one cube's stickers, or binary 2x2 indexes: save them with the shape "
            f"(1, {count}), or pass --puzzle binary2x2",
        )
    # The whole array decides: a row of zeros and ones among six-colour cubes is a misread cube.
    if numbers and width == 24 and not reading.puzzle:
        puzzle = "binary2x2" if all(np.isin(block, (0, 1)).all() for block in blocks()) else "2x2"
    else:
        puzzle = None

    def rows() -> Iterator[Row]:
        values = (row for block in blocks() for row in _plain(block))
        for line, row in enumerate(values, 1):
            if width == 1:
                yield Row(line, row[0], {CUBE: row[0]})
            else:
                yield Row(line, row, {CUBE: " ".join(map(str, row))}, puzzle)

    return Source(rows(), [CUBE], count)


def _plain(block: "np.ndarray[Any, Any]") -> list[list[Any]]:
    """Return the rows, of Python's own integers and strings."""
    rows: list[list[Any]] = (block.astype(np.uint8) if block.dtype.kind == "b" else block).tolist()
    if block.dtype.kind == "S":
        return [[value.decode(errors="replace") for value in row] for row in rows]
    if block.dtype.kind == "f":
        return [[int(value) if value.is_integer() else value for value in row] for row in rows]
    return rows

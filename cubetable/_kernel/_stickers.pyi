"""Rows of stickers into checked pieces. `stickers.c` explains the buffers."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

_Buffer: TypeAlias = bytes | bytearray | NDArray[Any]

def pack_cubes(rows: _Buffer, places: bytes, pieces: bytes, out: _Buffer, /) -> int:
    """Write `pieces.pack` of each row of 54. Returns how many rows came before the first illegal one."""

def index_cube2s(rows: _Buffer, places: bytes, pieces: bytes, out: _Buffer, /) -> int:
    """Write `cube2.index_of` each row of 24, as a uint32. Returns how many rows came before the first illegal one."""

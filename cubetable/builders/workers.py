"""Spreading a build's work over threads, such that Ctrl-C stops it after the pieces in hand."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")


def in_parallel(work: Callable[[Piece], object], pieces: Sequence[Piece], threads: int) -> Iterator[Piece]:
    """Does the work on every piece, and yields each in order once it is done."""
    pool = ThreadPoolExecutor(threads)
    try:
        for piece, _ in zip(pieces, pool.map(work, pieces), strict=True):
            yield piece
    finally:
        pool.shutdown(cancel_futures=True)

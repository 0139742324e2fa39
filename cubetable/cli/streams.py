"""Standard output and error as every command gets them, so that none needs code for a full disk or a closed pipe."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from ..errors import InputError


class StdoutFailed(InputError):
    """Standard output cannot be written, so not even --json can put this error there."""


class _Output(io.FileIO):
    failed = False

    def write(self, data: Any) -> int:
        if self.failed:  # the buffer above tries again whenever it is flushed
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self.failed = True
            if isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL):
                raise BrokenPipeError from None
            raise StdoutFailed("output-failed", f"cannot write standard output: {error.strerror}") from None


class _Notices(io.FileIO):
    """A notice that cannot be written must neither end the work nor change the exit status."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


def _reopened(stream: TextIO | None, kind: type[io.FileIO]) -> TextIO:
    if stream is None:  # closed by the caller
        return io.TextIOWrapper(io.BufferedWriter(kind(os.devnull, "w")), "utf-8", "replace")
    buffer = getattr(stream, "buffer", None)
    if not isinstance(getattr(buffer, "raw", buffer), io.FileIO):  # a Windows console, or a stream in memory
        return stream
    stream.flush()
    buffered = io.BufferedWriter(kind(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffered, stream.encoding, stream.errors, line_buffering=True)


@contextmanager
def guarded_streams() -> Iterator[None]:
    with redirect_stdout(_reopened(sys.stdout, _Output)), redirect_stderr(_reopened(sys.stderr, _Notices)):
        yield

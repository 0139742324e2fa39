"""Changing a tables folder safely: one process at a time for each table, and all work out of sight until it is whole.

Whoever holds `NAME.lock` owns `NAME.work/`. The system frees the lock of a killed process, so a work folder whose lock
is free is a leftover. `NAME.download/` outlives a failed fetch, so that the next one can resume.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import TableError
from . import verified_stamps
from .folder import bookkeeping, table_path
from .metadata import is_ours
from .spec import Spec

_DOWNLOADS_KEPT = 7 * 24 * 3600  # seconds


def downloads(folder: Path, name: str) -> Path:
    return bookkeeping(folder) / f"{name}.download"


def clear(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)


def _lock(folder: Path, name: str) -> FileLock:
    return FileLock(bookkeeping(folder) / f"{name}.lock")


def sweep(folder: Path) -> None:
    """Clear what killed processes left behind, as far as we may."""
    if not os.path.isdir(bookkeeping(folder)):
        return
    for path in bookkeeping(folder).glob("*.*"):
        with suppress(OSError):  # such as Timeout, when its owner is alive
            stale = path.suffix == ".download" and time.time() - path.stat().st_mtime > _DOWNLOADS_KEPT
            if stale or path.suffix == ".work":
                with _lock(folder, path.stem).acquire(blocking=False):
                    clear(path)


@contextmanager
def workspace(folder: Path, name: str, notify: Callable[[str], None] | None = None) -> Iterator[Path]:
    """Take the sole right to change this table, and an empty folder on the same disk that is cleared afterwards."""
    bookkeeping(folder).mkdir(parents=True, exist_ok=True)
    lock = _lock(folder, name)
    with ExitStack() as stack:
        try:
            stack.enter_context(lock.acquire(blocking=False))
        except Timeout:
            if notify:
                notify(f"Waiting for another process that is working on {name}.")
            stack.enter_context(lock)
        work = bookkeeping(folder) / f"{name}.work"
        clear(work)
        stack.callback(clear, work)
        work.mkdir()
        yield work


def require_ours(folder: Path, spec: Spec) -> None:
    path = table_path(folder, spec.name)
    if os.path.exists(path) and not is_ours(path, spec):
        message = f"{path} is not a table that cubetable wrote, so it is left alone. Move it away yourself"
        raise TableError("table-damaged", message)


def publish(folder: Path, name: str, new: Path) -> None:
    """Put a finished table, which lies in its workspace, under its name."""
    path, old = table_path(folder, name), new.with_name("old")
    # No portable call swaps two folders. `open_table` waits out the moment between these renames.
    try:
        if os.path.lexists(path):
            path.rename(old)
        new.rename(path)
    finally:
        if os.path.lexists(old) and not os.path.lexists(path):
            old.rename(path)
    clear(downloads(folder, name))


def remove_table(folder: Path, spec: Spec, notify: Callable[[str], None] | None = None) -> None:
    """Delete the table and any unfinished download of it. Of a link to a table, only the link goes."""
    path = table_path(folder, spec.name)
    try:
        with workspace(folder, spec.name, notify) as work:
            require_ours(folder, spec)
            if os.path.lexists(path):
                path.rename(work / "removed")  # first, so that no half of a table is ever under its name
            verified_stamps.forget(folder, spec.name)
            clear(downloads(folder, spec.name))
    except OSError as error:
        raise TableError("table-unwritable", f"cannot remove {path}: {error.strerror or error}") from None

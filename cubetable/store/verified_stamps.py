"""The sizes and times that a table's files had when their hashes last matched, so that a query need not hash them.

The record lies in the tables folder or, if that cannot be written, in the user's cache. Losing it costs one check.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from .folder import bookkeeping, user_cache

# For each file: its size, and when its content and its inode last changed. The last cannot be set back by `touch`.
Stamps = dict[str, list[int]]

_TICK = 0.02  # file times move in steps of up to 16 ms


def stamp(status: os.stat_result) -> list[int]:
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def settle(stamps: Stamps) -> None:
    """Wait until any further write would give a file a new time."""
    age = time.time() - max(max(times) for _, *times in stamps.values()) / 1e9
    time.sleep(min(_TICK, max(0, _TICK - age)))


def _own(folder: Path, name: str) -> Path:
    return bookkeeping(folder) / f"{name}.verified"


def _cached(folder: Path, name: str) -> Path:
    from hashlib import sha256

    return user_cache() / "verified" / sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:32] / name


def _verdict(path: Path, stamps: Stamps) -> bool | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads(path.read_bytes())
        if record["files"] == stamps:
            return record["sound"] is True
    return None


def is_verified(folder: Path, name: str, stamps: Stamps) -> bool:
    own = _verdict(_own(folder, name), stamps)
    if own and os.access(bookkeeping(folder), os.W_OK):
        return True
    # What this user found comes first: `verify` could not correct a record that is read-only.
    cached = _verdict(_cached(folder, name), stamps)
    return bool(own if cached is None else cached)


def remember(folder: Path, name: str, stamps: Stamps, sound: bool) -> None:
    for place in _own, _cached:
        path = place(folder, name)
        # Written in place: a reader that meets half a record only checks the table itself.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # it may be another user's
            path.write_text(json.dumps({"sound": sound, "files": stamps}))
            return


def forget(folder: Path, name: str) -> None:
    _own(folder, name).unlink(missing_ok=True)

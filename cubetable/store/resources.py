"""Memory and disk: how much there is, so that a job too large is refused before it starts, and showing sizes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import TableError

_ROOT = Path("/")


def _fields(path: Path) -> dict[str, int]:
    return {words[0]: int(words[1]) for words in map(str.split, path.read_text().splitlines())}


def _cgroup_room() -> Iterator[int]:
    """Yield what each control group around this process still allows. Cached files give way, so they do not count."""
    for line in (_ROOT / "proc/self/cgroup").read_text().splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            mount, limit, held = "sys/fs/cgroup", "memory.max", ("anon", "shmem")
        elif "memory" in controllers.split(","):
            mount, limit, held = "sys/fs/cgroup/memory", "memory.limit_in_bytes", ("total_rss", "total_shmem")
        else:
            continue
        inner = Path(group.lstrip("/"))
        for level in inner, *inner.parents:
            with suppress(OSError, ValueError):  # no such level in a container, or a limit of "max"
                allowed = int((_ROOT / mount / level / limit).read_text())
                used = _fields(_ROOT / mount / level / "memory.stat")
                yield max(0, allowed - sum(used.get(key, 0) for key in held))


def available_memory() -> int:
    """Return the bytes that this process could hold without swapping."""
    try:
        # psutil reads the same line, but takes longer to import than a query takes to run.
        room = [_fields(_ROOT / "proc/meminfo")["MemAvailable:"] * 1024]
    except (OSError, KeyError):
        import psutil

        room = [psutil.virtual_memory().available]
    with suppress(OSError):
        room += _cgroup_room()
    return min(room)


def format_size(size: int) -> str:
    import humanfriendly

    return humanfriendly.format_size(size)


@contextmanager
def bar(label: str, total: int) -> Iterator[Callable[[int], object]]:
    """Draw the progress of a job in bytes on standard error, if that is a terminal."""
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit="B", unit_scale=True, leave=False, disable=None) as drawn:
        yield drawn.update


def require_room(folder: Path, what: str, disk: int, memory: int) -> None:
    """Refuse the job `what`, such as "building 3x3-htm-k7", unless these many bytes are free."""
    import os
    import shutil

    folder = Path(folder).absolute()
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if os.path.exists(path))).free
    if disk > free:
        raise TableError(
            "no-room",
            f"{what} needs {format_size(disk)} of disk, and {folder} has {format_size(free)} free. "
            "Make room, or name another folder",
        )
    if memory and memory > (available := available_memory()):
        raise TableError(
            "no-room",
            f"{what} needs {format_size(memory)} of memory, and {format_size(available)} is available. "
            "Choose a smaller table, or fetch this one instead",
        )

"""Building tables: which ones, whether they fit, and who builds each."""

from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic

import humanfriendly
from tqdm import tqdm

from ..builders import cube3
from ..builders.full import build_full
from ..errors import usage
from ..store.catalog import STANDARD, Spec, spec_of, with_companions
from ..store.room import format_size, require_room
from ..store.workspace import sweep
from ..store.writing import is_sound, writing
from .shelf import footprint, pattern_names

_BUILDERS = {"pattern": cube3.build_pattern, "near": cube3.build_near, "twophase": cube3.build_twophase}
_PEAKS = {"binary2x2": 300e6, "2x2": 300e6, "near": 400e6, "twophase": 600e6}  # bytes, rounded up from measurements
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"


def choose_tables(names: Sequence[str], metric: str | None, memory: str | int | None) -> list[str]:
    """What `build` makes of its arguments."""
    chosen = list(names)
    for name in chosen:
        if metric and spec_of(name).metric not in (None, metric):
            raise usage(f"{name} is not a table for --metric {metric}: drop one of the two")
    if memory is not None:
        try:
            size = humanfriendly.parse_size(str(memory))
        except humanfriendly.InvalidSize:
            raise usage(f"--memory takes a size such as 500M or 4G, not {memory!r}") from None
        candidates = pattern_names(metric or "htm")
        if size < (least := footprint(candidates[-1])):
            raise usage(f"--memory {memory} holds no 3x3 table: the smallest needs {format_size(least)}")
        chosen.append(next(name for name in candidates if footprint(name) <= size))
    return chosen or [name for name in STANDARD if metric is None or spec_of(name).metric in (None, metric)]


def _needs(spec: Spec, threads: int) -> tuple[int, int]:
    """Temporary disk, and peak memory."""
    return cube3.pattern_needs(spec, threads) if spec.layout == "pattern" else (0, int(_PEAKS[spec.layout]))


def build_tables(
    folder: Path, names: Sequence[str], threads: int, force: bool, notify: Callable[[str], None] | None
) -> None:
    """Builds those of the tables and their companions that are not there and sound, or with `force` the named ones."""
    say = notify or (lambda text: None)
    sweep(folder)
    wanted, disk = [], 0
    for spec in with_companions(list(names)):
        if not (force and spec.name in names) and is_sound(folder, spec.name):
            if spec.name in names:
                say(f"{spec.name} is already built.")
            continue
        wanted.append(spec)
        disk += spec.size
        scratch, memory = _needs(spec, threads)
        require_room(folder, f"building {spec.name}", disk + scratch, memory)

    for spec in wanted:
        scratch, memory = _needs(spec, threads)
        meanwhile = f" and {format_size(scratch)} of temporary files" if scratch else ""
        say(f"Building {spec.name}: {format_size(spec.size)}, with at most {format_size(memory)} of memory{meanwhile}.")
        started = monotonic()
        with (
            writing(folder, spec, force and spec.name in names, notify) as writer,
            tqdm(desc=spec.name, total=1.0, bar_format=_BAR, leave=False, disable=None, miniters=0) as bar,
        ):
            if writer is None:
                continue  # another process has just built it

            def progress(share: float) -> None:
                bar.update(min(share, 1.0) - bar.n)

            if spec.layout in _BUILDERS:
                _BUILDERS[spec.layout](cube3.Job(spec, writer, threads, progress))
            else:
                build_full(spec, writer, progress)
        say(f"Built {spec.name} in {monotonic() - started:.1f} s.")

"""The open tables of one folder."""

from _thread import LockType, allocate_lock
from collections.abc import Callable, Collection
from pathlib import Path

from ..parallel import usable_cores
from ..store.folder import is_present, tables_folder
from ..store.table import Table, open_table
from .kinds import KINDS, spec_of


class TableCache:
    """Opens each table when it is first needed, and keeps it open. Threads may share it.

    Each table has a lock of its own, so building or checking one does not hold up a query on another.
    """

    def __init__(
        self, folder: str | Path | None = None, build: bool = True, notify: Callable[[str], None] | None = None
    ) -> None:
        self.folder = tables_folder(folder)
        self.named_folder = self.folder if folder else None  # None leaves the workers of a cluster their own defaults
        self.builds = build
        self.notify = notify or (lambda text: None)
        # Told of a build's progress, as in `build_tables`.
        self.on_build: Callable[[str, float], object] = lambda name, share: None
        self._open: dict[str, Table] = {}
        self._locks: dict[str, LockType] = {}

    @property
    def open_names(self) -> list[str]:
        return sorted(self._open)

    def has(self, name: str) -> bool:
        """Tell whether the table can be opened without building it."""
        return name in self._open or is_present(self.folder, name)

    def open(self, name: str) -> Table:
        """Return the table. One that is missing is built first, if its kind and this cache allow that."""
        with self._locks.setdefault(name, allocate_lock()):
            if table := self._open.get(name):
                return table
            spec = spec_of(name)
            if self.builds and KINDS[spec.layout].builds_unasked(spec) and not self.has(name):
                from .building import build_tables

                self.notify(f"The table {name} is not built yet. Building it now, once.")
                build_tables(self.folder, [name], usable_cores(), False, self.notify, self.on_build)
            self._open[name] = table = open_table(self.folder, spec, self.notify)
            return table

    def close(self, names: Collection[str] | None = None) -> None:
        """Let go of these tables, or of all. A search that is running keeps its own."""
        for name in list(self._open) if names is None else names:
            self._open.pop(name, None)

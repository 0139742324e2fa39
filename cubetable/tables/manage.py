"""Managing a tables folder: list, verify, remove, pack and fetch. Each imports only the tools that it needs."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import TableError
from ..store.folder import command, is_present, table_path
from ..store.metadata import CorruptTable
from ..store.resources import bar
from ..store.table import Table, open_table
from .kinds import KINDS, SPECS, find_spec, load, spec_of, standard_names, with_companions

Notify = Callable[[str], None]


def built(folder: Path) -> list[str]:
    """Name the tables in the folder. Those made on demand are found only by looking."""
    names = {*SPECS, *(path.stem for path in folder.glob("*.zarr"))}
    return sorted(name for name in names if find_spec(name) and is_present(folder, name))


def chosen(folder: Path, names: Sequence[str]) -> list[str]:
    """Return these names, once each, or with none those of all the built tables."""
    found = [spec_of(name).name for name in dict.fromkeys(names)] or built(folder)
    if not found:
        message = f"there are no tables in {folder}. Build the standard set with: {command(folder, 'build')}"
        raise TableError("table-missing", message)
    return found


def list_tables(folder: Path, notify: Notify | None = None) -> list[dict[str, Any]]:
    """Return each built table, and whether a query would accept it."""
    rows = []
    for name in built(folder):
        spec = spec_of(name)
        row = {"name": name, "puzzle": spec.puzzle, "metric": spec.metric, "size": spec.size, "status": "ok"}
        try:
            open_table(folder, spec, notify)
        except TableError as error:
            row |= {"status": error.code.removeprefix("table-"), "message": error.message}
        rows.append(row)
    return rows


def audit_table(table: Table) -> None:
    """Raise `CorruptTable` if a value is wrong. The samples are the same on every run, and so is the verdict."""
    from numpy.random import default_rng

    random = default_rng(2606)
    for audit in KINDS[table.spec.layout].audits:
        load(audit)(table, random)


def verify_table(folder: Path, name: str, deep: bool = False) -> None:
    """Raise a TableError unless the bytes match their hashes and, if `deep`, the values are right."""
    with bar(f"checking {name}", spec_of(name).size) as progress:
        table = open_table(folder, spec_of(name), rehash=True, progress=progress)
    if deep:
        try:
            audit_table(table)
        except CorruptTable as error:
            raise TableError(
                "table-damaged",
                f"the table {name} in {folder} matches its hashes but is wrong: {error}. "
                f"Mend it with: {command(folder, 'build', name, '--force')}",
            ) from None


def remove_table(folder: Path, name: str, notify: Notify | None = None) -> None:
    from ..store import workspace

    spec = spec_of(name)
    workspace.sweep(folder)
    if not any(map(os.path.lexists, (table_path(folder, name), workspace.downloads(folder, name)))):
        raise TableError("table-missing", f"there is no table {name} in {folder}. See: {command(folder, 'list')}")
    workspace.remove_table(folder, spec, notify)


def pack_tables(folder: Path, names: Sequence[str], output: Path) -> Iterator[tuple[str, int]]:
    """Pack these tables and their companions, giving each one's name and packed size as it is done."""
    from ..store.packing import pack_table

    specs = with_companions(chosen(folder, names))
    for spec in specs:
        open_table(folder, spec)  # so that a missing one stops the job before it starts
    for spec in specs:
        yield spec.name, sum(part.size for part in pack_table(folder, spec, output))


def fetch_tables(
    folder: Path, names: Sequence[str], address: str, force: bool = False, notify: Notify | None = None
) -> Iterator[tuple[str, bool]]:
    """Fetch these tables and their companions, giving each one's name and whether it had to be fetched.

    With no names it is as much of the standard set as the source offers.
    """
    from ..store.fetching import Release
    from ..store.writing import is_sound

    specs = with_companions(names)
    release = Release(address)
    offer = f"It offers {', '.join(sorted(release.offered)) or 'nothing'}"
    specs = specs or with_companions([name for name in standard_names() if name in release.offered])
    if not specs:
        raise TableError(
            "table-missing", f"{release.address} has none of the standard tables, so name what you want. {offer}"
        )
    for spec in specs:
        if spec.name not in release.offered and (force or not is_sound(folder, spec)):
            raise TableError("table-missing", f"{release.address} does not have {spec.name}. {offer}")
    for spec in specs:
        yield spec.name, spec.name in release.offered and release.fetch(folder, spec, force, notify)

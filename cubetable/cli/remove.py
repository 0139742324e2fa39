"""`cubetable remove`."""

from pathlib import Path

import click

from ..errors import TableError
from ..store.folder import tables_folder
from ..tables.manage import chosen, remove_table
from .common import notify, tables_option


@click.command("remove")
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@tables_option
def command(names: tuple[str, ...], tables: Path | None) -> None:
    """Delete these tables. Nothing else in the folder is touched."""
    folder = tables_folder(tables)
    status = 0
    for name in chosen(folder, names):
        try:
            remove_table(folder, name, notify)
            click.echo(f"{name}: removed")
        except TableError as error:
            notify(f"Error: {error.message}")
            status = error.exit_status
    click.get_current_context().exit(status)

"""`cubetable verify`."""

from pathlib import Path

import click

from ..errors import TableError
from ..store.folder import tables_folder
from ..tables.manage import chosen, verify_table
from .common import notify, tables_option


@click.command("verify")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--deep", is_flag=True, help="Check also that the values are right, by methods other than the builder's.")
@tables_option
def command(names: tuple[str, ...], deep: bool, tables: Path | None) -> None:
    """Check tables against their hashes: those named, or all that are built."""
    folder = tables_folder(tables)
    status = 0
    for name in chosen(folder, names):
        try:
            verify_table(folder, name, deep)
            click.echo(f"{name}: ok")
        except TableError as error:
            click.echo(f"{name}: {error.code.removeprefix('table-')}")
            notify(f"Error: {error.message}")
            status = error.exit_status
    click.get_current_context().exit(status)

"""`cubetable fetch`."""

from pathlib import Path

import click

from ..errors import usage
from ..store.folder import tables_folder
from ..tables.manage import fetch_tables
from .common import notify, tables_option


@click.command("fetch")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--from",
    "address",
    envvar="CUBETABLE_FROM",
    show_envvar=True,
    metavar="URL|DIR",
    help="The address or folder that holds what `cubetable pack` wrote.",
)
@click.option("--force", is_flag=True, help="Replace tables that are there already.")
@tables_option
def command(names: tuple[str, ...], address: str | None, force: bool, tables: Path | None) -> None:
    """Download tables instead of building them: those named, or the standard set."""
    if not address:
        raise usage("there is no default place to fetch from: give --from URL or --from DIR, or set CUBETABLE_FROM")
    for name, fetched in fetch_tables(tables_folder(tables), names, address, force, notify):
        click.echo(f"{name}: {'fetched' if fetched else 'already there'}")

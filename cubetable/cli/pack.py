"""`cubetable pack`."""

from pathlib import Path

import click

from ..store.folder import tables_folder
from ..store.resources import format_size
from ..tables.manage import pack_tables
from .common import tables_option


@click.command("pack")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--output", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Where to write."
)
@tables_option
def command(names: tuple[str, ...], output: Path, tables: Path | None) -> None:
    """Compress tables for others to fetch: those named, or all that are built."""
    for name, size in pack_tables(tables_folder(tables), names, output):
        click.echo(f"{name}: packed, {format_size(size)}")

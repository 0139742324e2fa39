"""`cubetable list`."""

import json
from pathlib import Path

import click

from ..store import folder as folders
from ..store.resources import format_size
from ..tables.manage import list_tables
from .common import notify, tables_option


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@tables_option
def command(as_json: bool, tables: Path | None) -> None:
    """Show the tables that are built, and whether each can be used."""
    folder = folders.tables_folder(tables)
    rows = list_tables(folder, notify)
    if as_json:
        click.echo(json.dumps({"folder": str(folder), "tables": rows}))
    elif not rows:
        notify(f"There are no tables in {folder}. Build the standard set with: {folders.command(folder, 'build')}")
    else:
        notify(f"Tables in {folder}:")
        for row in rows:
            click.echo(f"{row['name']:<14} {format_size(row['size']):>9}  {row['status']}")
        for row in rows:
            if "message" in row:
                notify(row["message"])

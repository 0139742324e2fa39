"""`cubetable build`."""

from pathlib import Path

import click

from ..cube.metrics import METRICS
from ..parallel import usable_cores
from ..store.folder import tables_folder
from .common import notify, tables_option, threads_option

_EXAMPLES = """\b
Examples:
  cubetable build                   the standard set, 1 GB
  cubetable build 3x3-htm-k6        one table; each k doubles the size
  cubetable build --memory 4G       the largest 3x3 table for that much memory
"""


@click.command("build", epilog=_EXAMPLES)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--metric", type=click.Choice(list(METRICS), case_sensitive=False), help="Only this metric's tables.")
@click.option("--memory", metavar="SIZE", help="Build the largest 3x3 table that a query can hold in this much.")
@threads_option
@click.option("--force", is_flag=True, help="Build a table again even if it is there and sound.")
@tables_option
def command(
    names: tuple[str, ...],
    metric: str | None,
    memory: str | None,
    threads: int | None,
    force: bool,
    tables: Path | None,
) -> None:
    """Build tables, once.

    With no NAME: all 2x2 tables, k3 in both metrics, and 3x3-twophase.
    """
    from ..tables.building import build_tables, choose_tables

    folder = tables_folder(tables)
    build_tables(folder, choose_tables(names, metric, memory), threads or usable_cores(), force, notify)
    notify(f"The tables are in {folder}")

"""`cubetable random`: seeded cubes, one a line."""

import sys
from pathlib import Path
from typing import Any

import click

from ..cube.geometry import FACES
from .common import metric_option, no_build_option, puzzle_option, tables_option, threads_option
from .solver import CommandSolver


@click.command("random")
@puzzle_option
@metric_option
@click.option("--count", type=click.IntRange(0), default=1, metavar="N", help="How many cubes. One by default.")
@click.option("--distance", type=click.IntRange(0), metavar="D", help="Only cubes exactly this far from solved.")
@click.option("--seed", type=click.IntRange(0), metavar="S", help="The same seed gives the same cubes.")
@threads_option
@no_build_option
@tables_option
def random_command(count: int, threads: int | None, no_build: bool, tables: Path | None, **options: Any) -> None:
    """Write random cubes as stickers, one a line.

    Every solvable cube is equally likely. With --distance that holds only for the 2x2s: a 3x3 is then the end of a
    random walk that the solver has proved to have no short cut.

    \b
    cubetable random --count 1000 --seed 1
    cubetable random --count 100 --distance 12
    cubetable random --puzzle 2x2 --distance 11
    """
    import numpy as np
    from tqdm import tqdm

    blocks = CommandSolver(tables, threads=threads, no_build=no_build).random_blocks(count, **options)
    symbols = np.frombuffer(b"01" if options["puzzle"] == "binary2x2" else FACES.encode(), np.uint8)
    # Cubes that scroll past on a terminal are their own progress bar.
    with tqdm(total=count, unit="cube", leave=False, delay=1, disable=sys.stdout.isatty() or None) as bar:
        for cubes in blocks:
            click.echo(np.pad(symbols[cubes], ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes(), nl=False)
            bar.update(len(cubes))

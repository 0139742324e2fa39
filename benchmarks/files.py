"""`query --file` on two files of short scrambles, one ten times as long: ten times the time, and the same memory.

python benchmarks/files.py --tables DIR [--rows 100000]
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import psutil

from cubetable.cube.moves import NAMES

MOVES = 6


def measure(tables: Path, rows: int, suffix: str) -> tuple[float, int]:
    """The seconds of a whole process, and the most memory that it held beyond its mapped tables."""
    generator = random.Random(rows)
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "cubes.txt"), Path(folder, "out" + suffix)
        with source.open("w") as file:
            file.writelines(" ".join(generator.choices(NAMES, k=MOVES)) + "\n" for _ in range(rows))
        options = ["--tables", str(tables), "--no-build", "--file", str(source), "--output", str(output)]
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            [sys.executable, "-m", "cubetable", "query", *options], stderr=subprocess.PIPE, text=True
        )
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            memory = watched.memory_info()
            peak = max(peak, memory.rss - getattr(memory, "shared", 0))
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        said = process.communicate()[1]
        if process.returncode or f"holds {rows:,} rows" not in said:
            raise click.ClickException(said)
    return seconds, peak


@click.command(help=__doc__)
@click.option("--tables", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--rows", type=click.IntRange(2), default=100_000, show_default=True, help="In the shorter file.")
@click.option(
    "--suffix", type=click.Choice([".jsonl", ".csv", ".tsv", ".npy"]), default=".jsonl", help="Of the output."
)
def main(tables: Path, rows: int, suffix: str) -> None:
    figures = []
    for count in rows, 10 * rows:
        seconds, peak = measure(tables, count, suffix)
        figures.append((seconds, peak))
        click.echo(f"{count:>10,} rows  {seconds:7.2f} s  {count / seconds:8,.0f} a second  {peak / 1e6:6.1f} MB")
    (short_time, short_peak), (long_time, long_peak) = figures
    click.echo(f"time {long_time / short_time:.2f}x (target: 10x), memory {long_peak / short_peak:.2f}x (target: 1x)")


if __name__ == "__main__":
    main()

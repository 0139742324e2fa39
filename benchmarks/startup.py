"""Whole `cubetable query` processes against `python -c "import click"`, in turn. Run it from an installed wheel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

import click

SEVEN_MOVES = "BURBURLBDFDDDRLLFLFLRFFFFUUUBBDDLUUBRRDRLRLBRBLUDBUDFF"
QUERIES = {
    "binary 2x2": ["0x006bf7"],
    "2x2 stickers": ["ygor ybyb wbwb royg wgwg roor"],
    "3x3, 8 moves": ["R U2 F' L D B2 U' R2"],
    "3x3 stickers": [SEVEN_MOVES],
    "3x3 --fast": ["--fast", "D2 F' U R2 B L' U2 D F2 R' B' L2 U' F D' R B2 L U F' R2 D' B U2 L'"],
}


@click.command(help=__doc__)
@click.option("--tables", type=Path, required=True)
@click.option("--rounds", default=40)
def main(tables, rounds):
    program = shutil.which("cubetable", path=os.path.dirname(sys.executable))
    commands = {"import click": [sys.executable, "-c", "import click"]}
    commands |= {name: [program, "query", "--no-build", "--tables", tables, *words] for name, words in QUERIES.items()}
    times = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            start = perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            times[name].append(perf_counter() - start)
    for name, each in times.items():
        print(f"{name:14}{median(each) * 1000:7.1f} ms{median(each) / median(times['import click']):7.2f}x")


if __name__ == "__main__":
    main()

"""Race cubetable against a peer, or against itself with other options, on the same cubes in turn.

CUBES is a TSV with a header: a scramble, then its known shortest length. cubetable gets only the stickers.
A peer is a command that stays running, reads a cube a line, and answers each with a line that `--pattern` matches.
Its named groups are `length` and, if the peer reports them, `seconds` (or `ms`) and `probes`.

    python benchmarks/race.py cubes.tsv --table 3x3-htm-k6 --peer "stdbuf -oL ./vc-optimal -c 112 -w 1" \\
        --pattern '\\d+ (?P<seconds>\\S+) (?P<length>\\d+)' --peer-table tables/nxprune_1_12_09.dat
    python benchmarks/race.py cubes.tsv --table 3x3-htm-k3 --ours threads=2 --ours threads=1
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter

import click
from common import Peer, Result, read_cubes, stickers_of, warm

from cubetable.formats.reading import read_cube
from cubetable.query.request import Request
from cubetable.solvers.deepening import Query
from cubetable.solvers.engine import Plan
from cubetable.solvers.plan import Planner
from cubetable.tables.kinds import TWOPHASE, spec_of

WARM_UP = "R U F' L2 D B' R2 U' F D2 L' B U2"


@dataclass
class Runner:
    name: str
    solve: Callable[[str], Result]
    size: int
    results: list[Result] = field(default_factory=list)


def ours(tables: Path | None, table: str, options: str) -> Runner:
    """`options` is a list such as threads=2,twophase=1."""
    settings = {"threads": 1, "twophase": 0} | {k: int(v) for k, v in (each.split("=") for each in options.split(","))}
    planner, metric = Planner(tables, table, build=False), spec_of(table).metric
    engine = planner.optimal(metric)
    twophase = (lambda: planner.twophase(metric)) if settings["twophase"] else None
    size = warm(planner, [table, TWOPHASE] if twophase else [table])

    def solve(scramble: str) -> Result:
        stickers, probes, start = stickers_of(scramble), engine.probes, perf_counter()
        answer = Query(
            read_cube(stickers), Request(threads=settings["threads"]), Plan(metric, engine, twophase)
        ).answer()
        if not answer.optimal:
            raise SystemExit(f"cubetable proved nothing for {scramble}")
        return answer.length, perf_counter() - start, engine.probes - probes

    return Runner(f"cubetable {table} {options}", solve, size)


def huge_pages() -> str:
    """How much of the machine's memory is in huge pages. A race is fair only if every side's table is."""
    meminfo = Path("/proc/meminfo")
    lines = meminfo.read_text().splitlines() if meminfo.exists() else []
    return ", ".join(" ".join(line.split()) for line in lines if line.startswith(("AnonHuge", "FilePmd"))) or "unknown"


@click.command(help=__doc__)
@click.argument("cubes", type=click.Path(exists=True, path_type=Path))
@click.option("--tables", type=Path)
@click.option("--table", default="3x3-htm-k3", show_default=True)
@click.option("--ours", "variants", multiple=True, default=["threads=1"], help="Such as threads=2,twophase=1.")
@click.option("--peer", "commands", multiple=True, help="A command line. The options below go with each, in order.")
@click.option("--pattern", "patterns", multiple=True, help="A regular expression for its answer.")
@click.option("--peer-table", "peer_tables", multiple=True, type=Path, help="Its table file, for the size.")
@click.option("--line", default="{scramble}", help="What a peer is sent: {scramble} or {stickers}.")
@click.option("--length", type=int, help="Only the cubes of this length.")
@click.option("--count", type=int, help="Only the first so many.")
def main(cubes, tables, table, variants, commands, patterns, peer_tables, line, length, count):
    runners = [ours(tables, table, options) for options in variants]
    for number, (command, pattern) in enumerate(zip(commands, patterns, strict=True)):
        size = peer_tables[number].stat().st_size if peer_tables else 0
        runners.append(Runner(command, Peer(command, pattern, line).solve, size))
    for runner in runners:
        runner.solve(WARM_UP)
    print(f"huge pages: {huge_pages()}")
    for number, (scramble, known) in enumerate(read_cubes(cubes, length, count)):
        for runner in runners[:: -1 if number % 2 else 1]:  # so that none always follows the same other
            runner.results.append(runner.solve(scramble))
            if runner.results[-1][0] != known:
                raise SystemExit(f"{runner.name} gave {runner.results[-1][0]} moves, not {known}, for {scramble}")
        print(f"{known:3}", *(f"{runner.results[-1][1]:10.4f}" for runner in runners), flush=True)

    first = sum(result[1] for result in runners[0].results)
    print(f"All {len(runners[0].results)} lengths agree.\n  s a cube  M probes  ns a probe  table MB  x the first")
    for runner in runners:
        _, seconds, probes = map(sum, zip(*runner.results, strict=True))
        count, each = len(runner.results), seconds / probes * 1e9 if probes else 0
        figures = f"{seconds / count:10.4f}{probes / count / 1e6:10.2f}{each:12.1f}{runner.size / 1e6:10.0f}"
        print(f"{figures}{seconds / first:13.2f}  {runner.name}")


if __name__ == "__main__":
    main()

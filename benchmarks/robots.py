"""Robots' answers: mean lengths within a time against a peer's, the first answer, and the rest of what robots use.

`race` gives each side the same random cubes, one thread and the same time for each cube. The two run at once, so it
needs two idle cores. The peer is a command as in race.py, built for the same faces and metric:

    python benchmarks/robots.py race --metric axial --faces URFDL --ms 10 --peer "./twophase -m 10"
    python benchmarks/robots.py first
    python benchmarks/robots.py kociemba          with PyPI's kociemba installed
    python benchmarks/robots.py scrambles
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import mean
from time import perf_counter

import click
from common import Peer, stickers_of

import cubetable
from cubetable.cube.subsets import SUBSETS

MODES = [{"metric": metric, "faces": faces} for metric in ("htm", "axial") for faces in ("URFDLB", "URFDL")]
WARM_UP = 100  # cubes, which bring in the tables' pages
count_option = click.option("--count", default=1000)


def random_stickers(count, seed=1):
    return ["".join("URFDLB"[face] for face in cube) for cube in cubetable.random_cubes(count, seed=seed)]


def timed(solve, cubes):
    """Give the length and the milliseconds of each cube's answer."""
    results = []
    for cube in cubes:
        start = perf_counter()
        results.append((solve(cube), 1000 * (perf_counter() - start)))
    return results


def report(name, results):
    lengths, times = zip(*results, strict=True)
    print(
        f"{name:44}{mean(lengths):6.2f} moves, longest {max(lengths)};{mean(times):7.2f} ms, slowest {max(times):.1f}"
    )


def ours(solver, **options):
    for cube in random_stickers(WARM_UP, seed=2):
        solver.solve(cube, **options | {"timeout": 0.005})
    return lambda cube: solver.solve(cube, **options).length


@click.group(help=__doc__)
def main():
    pass


@main.command()
@count_option
@click.option("--metric", default="htm")
@click.option("--faces", default="URFDLB")
@click.option("--ms", default=10.0)
@click.option("--peer", required=True, help="It gets `solve STICKERS`, and answers with its time and then `(LENGTH)`.")
def race(count, metric, faces, ms, peer):
    cubes = random_stickers(count)
    solve = ours(cubetable.Solver(threads=1), metric=metric, faces=faces, timeout=ms / 1000)
    running = Peer(peer, r"(?P<ms>[\d.e-]+)ms\n(.*\((?P<length>\d+)\)|Ready)", "solve {stickers}")
    running.solve(cubes[0])
    with ThreadPoolExecutor() as pool:
        theirs = pool.submit(list, map(running.solve, cubes))
        report(f"cubetable, {metric} {faces}", timed(solve, cubes))
    answered = [(length, 1000 * seconds) for length, seconds in theirs.result() if length is not None]
    report(f"peer, with no answer for {count - len(answered)}", answered)


@main.command()
@count_option
def first(count):
    solver, cubes = cubetable.Solver(threads=1), random_stickers(count)
    for mode in MODES:
        for hurry in {"timeout": 0}, {"fast": True}:
            report(f"{mode['metric']} {mode['faces']} {hurry}", timed(ours(solver, **mode, **hurry), cubes))
    for subset in "ll", "zbll", "pll":
        cases = list(map(stickers_of, solver.scrambles(count, subset=subset, seed=1)))
        report(f"--fast on {subset}", timed(ours(solver, fast=True), cases))


@main.command()
@count_option
def kociemba(count):
    import kociemba

    for module in cubetable.kociemba, kociemba:
        solve = partial(lambda module, cube: len(module.solve(cube).split()), module)
        timed(solve, random_stickers(WARM_UP, seed=2))
        report(module.__name__, timed(solve, random_stickers(count)))


@main.command()
@count_option
def scrambles(count):
    solver = cubetable.Solver(threads=1)
    solver.scrambles(count, seed=2)
    for choice in [{"event": event} for event in ("333", "333bf", "333fm", "222")] + [{"subset": s} for s in SUBSETS]:
        start = perf_counter()
        solver.scrambles(count, seed=1, **choice)
        print(f"{choice!s:24}{count / (perf_counter() - start):8.0f} a second")


if __name__ == "__main__":
    main()

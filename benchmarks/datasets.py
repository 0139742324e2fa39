"""Labelling and writing data sets, each against the plain way in the same run.

    python benchmarks/datasets.py --tables DIR [moves] [npy] [cluster] [parquet]

It needs the standard tables, and the extras `dask` and `parquet`. It ends with status 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from click.testing import CliRunner

import cubetable
from cubetable.cli import main as command

BY_HAND = """
import sys, cubetable, numpy as np, pyarrow as pa, pyarrow.parquet
cubes, labels, best = [], [], []
for distance in range(1, 11):
    cubes.append(block := cubetable.random_cubes(int(sys.argv[1]) // 10, distance=distance, seed=distance))
    labels.append(np.full(len(block), distance, np.uint8))
    turned = (cubetable.apply(block, move) for move in cubetable.MOVES["htm"])
    after = [cubetable.distances(each, max_depth=distance - 1) for each in turned]
    best.append(np.column_stack(after) < distance)
lists = lambda parts: pa.FixedSizeListArray.from_arrays(np.concatenate(parts).ravel(), parts[0].shape[1])
table = pa.table({"cube": lists(cubes), "distance": np.concatenate(labels), "policy": lists(best)})
pa.parquet.write_table(table, sys.argv[2])
"""


def race(name, target, ours, theirs, clock=time.process_time, rounds=7):
    """Take the two in turn, and compare their best times."""
    times = [[], []]
    for _ in range(rounds):
        for work, seconds in zip((ours, theirs), times, strict=True):
            start = clock()
            work()
            seconds.append(clock() - start)
    first, second = map(min, times)
    print(f"{name}: {first:.3f} s against {second:.3f} s, {first / second:.2f}x; target {target}x")
    return first <= target * second


def shallow(count):
    return cubetable.random_cubes(count, distance="1-10", seed=1)


def moves(folder):
    cubes = cubetable.random_cubes(3000, distance=12, seed=1)
    name = "optimal_moves against distances, 3,000 cubes at 12, CPU"
    return race(name, 1.5, lambda: cubetable.optimal_moves(cubes), lambda: cubetable.distances(cubes))


def npy(folder):
    """The command runs in this process, so its imports are not counted. Opening its tables is."""
    np.save(folder / "x.npy", cubes := shallow(20_000))
    arguments = ["query", "--file", str(folder / "x.npy"), "--output", str(folder / "y.npy"), "--force"]
    name = "query --file x.npy --output y.npy against a new Solver's distances, 20,000 cubes, CPU"
    met = race(name, 1.5, lambda: CliRunner().invoke(command, arguments), lambda: cubetable.Solver().distances(cubes))
    assert np.array_equal(np.load(folder / "y.npy"), cubetable.distances(cubes))
    return met


def cluster(folder):
    import dask.array
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "memory_limit": 0, "host": "127.0.0.1", "dashboard_address": None}
    met = []
    with LocalCluster(n_workers=os.cpu_count(), **options) as local, Client(local) as client:
        for cubes in shallow(20_000), shallow(150_000):
            blocks = dask.array.from_array(cubes, chunks=(len(cubes) // (4 * os.cpu_count()), -1))
            plain = blocks.map_blocks(cubetable.distances, threads=1, drop_axis=1, dtype=np.uint8)
            name = f"client= against map_blocks, {len(cubes):,} cubes, wall time"
            met += [race(name, 1.1, partial(cubetable.distances, cubes, client=client), plain.compute, time.monotonic)]
    return all(met)


def measured(name, *arguments):
    """Give a process's CPU seconds, and its peak of memory that is not mapped files, such as the tables, in MB."""
    process, peak, before = (
        psutil.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL),
        0,
        os.times(),
    )
    while process.poll() is None:
        memory = process.memory_info()
        peak = max(peak, (memory.rss - memory.shared) / 1e6)
        time.sleep(0.01)
    assert process.returncode == 0
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{name}: {seconds:.1f} s of CPU, {peak:.0f} MB beyond the tables")
    return seconds, peak


def parquet(folder):
    def ours(count, *more):
        options = "--distance", "1-10", "--labels", "distance,policy", "--seed", 1, "--output", folder / "x.parquet"
        name = f"{count:,} labelled cubes to Parquet {' '.join(more)}".strip()
        return measured(name, "-m", "cubetable", "random", "--count", count, *options, *more, "--force")

    by_hand, _ = measured("1,000,000 by hand", "-c", BY_HAND, 10**6, folder / "y.parquet")
    (seconds, peak), (_, large_peak) = ours(10**6), ours(10**7)
    ours(10**6, "--unique")
    ours(10**6, "--uniform")
    print(f"{seconds / by_hand:.2f}x the time, target 0.5x; {large_peak / peak:.2f}x the memory at ten times the rows")
    return seconds <= by_hand / 2 and large_peak < min(300, 1.2 * peak)


def main():
    parts = {part.__name__: part for part in (moves, npy, cluster, parquet)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", required=True)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    options = parser.parse_args()
    os.environ["CUBETABLE_TABLES"] = options.tables
    with tempfile.TemporaryDirectory() as folder:
        met = [parts[name](Path(folder)) for name in options.parts]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())

"""The speed of `distances` and `bounds` on arrays, against their targets.

    python benchmarks/arrays.py --tables DIR

Missing small tables are built first. It ends with status 1 if a target is missed.
"""

import argparse
import sys
import timeit
from pathlib import Path

import numpy as np
import zarr

import cubetable


def best(work, rounds):
    work()  # so that the tables are open and their pages mapped
    return min(timeit.repeat(work, number=1, repeat=rounds))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=5, help="the best of them counts")
    parser.add_argument("--scale", type=float, default=1, help="a share of the usual number of rows")
    options = parser.parse_args()
    million = int(1e6 * options.scale)
    met = []

    def rate(name, work, cubes, target=None):
        speed = len(cubes) / best(lambda: work(cubes), options.rounds)
        print(f"{name:<58}{speed:>14,.0f} a second" + (f"; target {target:,}" if target else ""))
        met.append(speed >= (target or 0))

    with cubetable.Solver(tables=options.tables) as every, cubetable.Solver(tables=options.tables, threads=1) as one:
        indexes = np.random.default_rng(1).integers(0, 1 << 24, 10 * million)
        ours = best(lambda: every.distances(indexes, puzzle="binary2x2"), options.rounds)
        table = zarr.open_group(options.tables / "binary2x2-qtm.zarr", mode="r")["distance"][:]
        ratio = ours / best(lambda: table[indexes], options.rounds)
        print(f"distances of {len(indexes):,} binary indexes: {ratio:.2f}x plain NumPy indexing; target 2x")
        met.append(ratio <= 2)

        cube2s = every.random_cubes(2 * million, puzzle="2x2", seed=1)
        rate("distances of 2x2 stickers, all cores", every.distances, cube2s, 5_000_000)
        rate("distances of 2x2 stickers, one thread", one.distances, cube2s)
        rate("distances of 2x2 stickers as int64, all cores", every.distances, cube2s.astype(np.int64))

        cubes = every.random_cubes(million, seed=1)
        rate("bounds of random 3x3 stickers, all cores", every.bounds, cubes, 5_000_000)
        rate("bounds of random 3x3 stickers, one thread", one.bounds, cubes)

        near = [every.random_cubes(million // 250, distance=distance, seed=distance) for distance in range(1, 11)]
        rate("bounds of 3x3s at distances 1 to 10, all cores", every.bounds, np.tile(np.concatenate(near), (25, 1)))
        rate("distances of 3x3s at distances 1 to 10, one thread", one.distances, np.concatenate(near), 20_000)
        rate("distances of 3x3s at distance 10, one thread", one.distances, near[-1])
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())

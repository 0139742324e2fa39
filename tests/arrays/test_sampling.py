from collections import Counter

import numpy as np
import pytest

from cubetable.arrays import operations as arrays
from cubetable.arrays import sampling
from cubetable.arrays.encode import Stickers
from cubetable.cube.state import PUZZLES
from cubetable.errors import InputError
from cubetable.formats.reading import read_cube
from cubetable.query.request import Request
from cubetable.solvers.plan import Planner


@pytest.fixture(scope="module")
def planner(tables):
    return Planner(tables, build=False)


def sample(planner, count, puzzle="3x3", metric=None, distance=None, seed=1, threads=2):
    options = {"puzzle": puzzle, "metric": metric, "distance": distance, "seed": seed, "threads": threads}
    return sampling.random_cubes(planner, count, **options)


def assert_uniform(values, kinds):
    """A chi-squared test, passed within five standard deviations either way."""
    counts = np.unique(values, return_counts=True, axis=0)[1]
    assert len(counts) == kinds
    chi_squared = ((counts - counts.mean()) ** 2).sum() / counts.mean()
    assert abs(chi_squared - (kinds - 1)) < 5 * (2 * (kinds - 1)) ** 0.5


def test_3x3s_are_uniform(planner):
    cubes = sample(planner, 40_000)
    packed = Stickers(cubes, None, None).keys(slice(0, len(cubes))).astype(int)
    edges, corners = packed[:, :12], packed[:, 16:24]
    for slot in [*edges.T, *corners.T]:
        assert_uniform(slot, 24)
    # The slots that are mended to make a cube legal, together with others.
    assert_uniform(edges[:, 0] * 64 + edges[:, 1], 24 * 22)
    assert_uniform(corners[:, 6] * 64 + corners[:, 7], 24 * 21)
    assert_uniform(edges[:, 11] * 64 + corners[:, 7], 24 * 24)
    assert_uniform(np.linalg.det(np.eye(8)[corners & 15]).round() * 64 + edges[:, 0], 2 * 24)


@pytest.mark.parametrize("puzzle", ["2x2", "binary2x2"])
def test_2x2s_are_uniform_over_the_solvable_cubes(planner, puzzle):
    solvable = np.flatnonzero(arrays.full_table(planner, puzzle, None) != 255)
    cubes = sample(planner, 40_000, puzzle)
    indexes = Stickers(cubes, puzzle, None).keys(slice(0, len(cubes)))
    ranks = np.searchsorted(solvable, indexes)
    assert np.array_equal(solvable[ranks], indexes)
    assert_uniform(ranks * 500 // len(solvable), 500)
    assert_uniform(ranks % 729, 729)


@pytest.mark.parametrize(
    ("puzzle", "metric", "distance", "kinds"),
    [("2x2", "qtm", 14, 276), ("2x2", "htm", 2, 54), ("binary2x2", "htm", 9, 96), ("binary2x2", None, 0, 64)],
)
def test_2x2s_are_uniform_at_a_distance(planner, puzzle, metric, distance, kinds):
    assert_uniform(sample(planner, 10_000, puzzle, metric, distance), kinds)


@pytest.mark.parametrize(("metric", "distance", "kinds"), [("htm", 2, 243), ("qtm", 2, 114), ("qtm", 3, 1068)])
def test_walks_reach_every_cube_at_a_distance(planner, metric, distance, kinds):
    assert len(Counter(map(bytes, sample(planner, 30 * kinds, metric=metric, distance=distance)))) == kinds


@pytest.mark.parametrize("metric", ["htm", "qtm"])
def test_walks_with_a_short_cut_are_dropped(planner, metric):
    kept = sampling._proved_walks(planner, Request(metric=metric), 9, np.random.PCG64(1), 3000)
    assert 2500 < len(kept) < 3000
    assert set(arrays.distances(planner, kept, puzzle=None, format=None, request=Request(metric=metric))) == {9}


@pytest.mark.parametrize("distance", [None, 8])
@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_seed_decides_the_cubes(planner, monkeypatch, puzzle, distance):
    cubes = sample(planner, 500, puzzle, distance=distance)
    assert cubes.dtype == np.uint8
    assert {read_cube(cube).puzzle for cube in cubes[:50]} == {puzzle}
    monkeypatch.setattr(sampling, "_BLOCK", 7)
    assert np.array_equal(sample(planner, 300, puzzle, distance=distance, threads=1), cubes[:300])
    assert not np.array_equal(sample(planner, 5, puzzle, distance=distance, seed=2), cubes[:5])
    assert not np.array_equal(*(sample(planner, 5, puzzle, distance=distance, seed=None) for _ in range(2)))


@pytest.mark.parametrize("puzzle", ["3x3", "2x2"])
def test_uniform_cubes_need_no_table(tmp_path, puzzle):
    assert len(sample(Planner(tmp_path, build=False), 3, puzzle)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"distance": 21}, "the largest is 20"),
        ({"distance": 27, "metric": "qtm"}, "the largest is 26"),
        ({"distance": 19}, "out of reach.* 18"),
        ({"distance": 23, "metric": "qtm"}, "out of reach.* 22"),
        ({"distance": 12, "puzzle": "2x2"}, "the largest is 11"),
        ({"distance": 255, "puzzle": "binary2x2"}, "the largest is 10"),
        ({"distance": -1}, "--distance"),
        ({"seed": 1.5}, "--seed"),
        ({"count": None}, "--count"),
        ({"count": 10**18}, "memory"),
        ({"puzzle": "4x4"}, "4x4"),
        ({"metric": "stm"}, "stm"),
    ],
)
def test_what_cannot_be_made_is_refused(planner, options, message):
    with pytest.raises(InputError, match=message):
        sample(planner, **{"count": 1} | options)

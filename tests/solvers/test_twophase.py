"""Quick answers: whatever is claimed of them is true."""

import shutil
from itertools import pairwise
from random import Random

import plain_search as plain
import pytest
from processes import SUPERFLIP

import cubetable

both_metrics = pytest.mark.parametrize("metric", ["htm", "qtm"])


def deep(seed):
    return plain.scramble(Random(seed), 40)


def solves(answer, moves):
    return plain.play(f"{moves} {answer.solution}") == plain.SOLVED


@pytest.fixture(scope="module")
def twophase_only(tables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("twophase")
    shutil.copytree(tables / "3x3-twophase.zarr", folder / "3x3-twophase.zarr")
    yield cubetable.Solver(folder, threads=1, no_build=True)
    shutil.rmtree(folder)


@both_metrics
def test_fast_solves_any_cube_within_its_limit(solver, metric):
    for moves in [SUPERFLIP, *map(deep, range(100))]:
        answer = solver.solve(moves, fast=True, metric=metric)
        assert solves(answer, moves)
        assert answer.length == plain.length(answer.solution, metric) <= {"htm": 20, "qtm": 34}[metric]
        assert answer.lower_bound > 10
        assert not answer.optimal


@both_metrics
@pytest.mark.parametrize("options", [{"fast": True}, {"timeout": 0}])
def test_a_cube_within_ten_moves_is_proved_whatever_the_hurry(solver, metric, options):
    for seed in range(60):
        moves = plain.scramble(Random(seed), seed % (11 if metric == "htm" else 6))
        answer = solver.solve(moves, metric=metric, **options)
        assert (answer.length, answer.optimal) == (solver.distance(moves, metric=metric), True)


@both_metrics
def test_the_two_phase_table_is_enough_for_fast(solver, twophase_only, metric):
    for seed in range(80):
        moves = plain.scramble(Random(seed), seed % 9)
        answer, distance = twophase_only.solve(moves, fast=True, metric=metric), solver.distance(moves, metric=metric)
        assert solves(answer, moves)
        assert answer.lower_bound <= distance <= answer.length
        assert answer.optimal == (answer.lower_bound == answer.length)
        assert distance > 7 or answer.length == distance


@both_metrics
def test_the_shortest_timeout_still_gives_a_solution(solver, twophase_only, metric):
    for each in solver, twophase_only:
        for options in {}, {"fast": True}, {"auf": True}:
            answer = each.solve(deep(1), timeout=0, metric=metric, **options)
            assert plain.play(f"{deep(1)} {answer.before or ''} {answer.solution} {answer.after or ''}") == plain.SOLVED


def test_out_of_time_is_undecided(solver):
    answer = solver.solve(SUPERFLIP, timeout=0.02, max_depth=19)
    assert (answer.solution, answer.solvable) == (None, True)
    assert answer.lower_bound <= 19
    listed = solver.solve(deep(2), timeout=0.02, all=True)
    assert (listed.solutions, listed.complete, listed.optimal) == ([listed.solution], False, False)
    with pytest.raises(cubetable.CubetableError) as caught:
        solver.distance(deep(2), timeout=0.02)
    assert caught.value.code == "undecided"


def test_the_callback_gets_each_improvement(solver):
    seen = []
    moves = "F L F U' R U F2 L2 U' L' B D' B' L2 U"
    answer = solver.solve(moves, on_improve=seen.append)
    assert (answer.length, answer.optimal) == (15, True)
    assert seen[-1] == answer
    assert len(seen) > 1
    assert all(solves(each, moves) and each.lower_bound <= 15 for each in seen)
    for before, after in pairwise(seen):
        assert after.length < before.length or after.lower_bound > before.lower_bound

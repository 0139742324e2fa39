"""`optimal_moves` against the plain way: the distances of all the neighbours."""

import numpy as np
import pytest
from processes import ENDLESS

from cubetable import MOVES, CubetableError, apply
from cubetable.arrays import distances, policy
from cubetable.cube.state import PUZZLES

# Commuting turns, half turns, and cubes with symmetries of their own, of which the search tries only one image.
AWKWARD = ["", "R L", "R2", "R2 L2", "R L' U D'", "U2 D2 F2 B2 L2 R2", "(R2 U2)3", "M2 U M2 U2 M2 U M2", "M E M' E'"]
AWKWARD += ["R U R' U R U2 R'", "R2 L2 U2 D2", "R2 L' F", "U2 D R2 L2"]


def plainly(solver, cubes, columns, **options):
    found = solver.distances(cubes, **options)
    after = np.column_stack([solver.distances(apply(cubes, move), **options) for move in columns])
    return found.tolist(), (after < found[:, None]).tolist()


def ours(solver, cubes, **options):
    found, best = solver.optimal_moves(cubes, **options)
    assert (found.dtype, best.dtype) == (np.uint8, bool)
    return found.tolist(), best.tolist()


def names(columns, row):
    return [move for move, best in zip(columns, row, strict=True) if best]


def test_the_columns():
    assert " ".join(MOVES["htm"]) == "U U2 U' R R2 R' F F2 F' D D2 D' L L2 L' B B2 B'"
    assert " ".join(MOVES["qtm"]) == "U U' R R' F F' D D' L L' B B'"


@pytest.mark.parametrize("metric", ["htm", "qtm"])
@pytest.mark.parametrize("puzzle", PUZZLES)
def test_random_cubes(solver, puzzle, metric):
    cubes = solver.random_cubes(
        330, puzzle=puzzle, metric=metric, distance="0-10" if puzzle == "3x3" else "0-9", seed=1
    )
    assert ours(solver, cubes, metric=metric) == plainly(solver, cubes, MOVES[metric], metric=metric)


@pytest.mark.parametrize("by_lists", [False, True])
@pytest.mark.parametrize("metric", ["htm", "qtm"])
def test_awkward_cubes_in_the_kernel_and_when_it_gives_up(solver, monkeypatch, metric, by_lists):
    cubes = apply("", AWKWARD)
    expected = plainly(solver, cubes, MOVES[metric], metric=metric)
    if by_lists:
        monkeypatch.setattr(policy, "whole_pass", lambda *_: np.full(len(cubes), distances.GAVE_UP, np.uint8))
    assert ours(solver, cubes, metric=metric) == expected


def test_a_cube_too_deep_for_the_kernel(solver):
    cubes = solver.random_cubes(1, distance=14, seed=1)
    after = solver.distances(apply(cubes[0], MOVES["htm"]), max_depth=13)
    assert ours(solver, cubes) == ([14], [(after == 13).tolist()])


@pytest.mark.parametrize("by_lists", [False, True])
@pytest.mark.parametrize(
    "options", [{"step": "cross"}, {"step": "eo", "metric": "qtm"}, {"step": "cross", "bottom": "all"}], ids=str
)
def test_steps(solver, monkeypatch, options, by_lists):
    cubes = np.concatenate([solver.random_cubes(12, seed=1), apply("", AWKWARD[:6])])
    expected = plainly(solver, cubes, MOVES[options.get("metric", "htm")], **options)
    if by_lists:
        monkeypatch.setattr(policy, "quick_distances", lambda *_: np.full(len(cubes), distances.GAVE_UP, np.uint8))
    assert ours(solver, cubes, **options) == expected


def test_a_bottoms_colour_is_followed_however_a_cube_is_held(solver):
    cubes, options = apply(solver.random_cubes(3, seed=1), ["", "x", "z y"]), {"step": "cross", "bottom": "white"}
    assert ours(solver, cubes, **options) == plainly(solver, cubes, MOVES["htm"], **options)


def test_a_step_of_a_2x2_turns_u_r_and_f(solver):
    cubes = solver.random_cubes(8, puzzle="2x2", seed=1)
    found, best = plainly(solver, cubes, MOVES["htm"][:9], step="f2l")
    assert ours(solver, cubes, step="f2l") == (found, [row + [False] * 9 for row in best])


def test_a_text_is_the_turns_to_allow(solver):
    cubes = apply("", ["R U R' U R U2 R'", "U2 R'", "F"])
    assert ours(solver, cubes, moves="R,U") == plainly(solver, cubes, MOVES["htm"][:6], moves="R,U")


def test_slices(solver):
    cubes, options = apply("", ["M2 U M U2 M' U M2", "M", "M2 U2"]), {"moves": "M,U", "metric": "stm"}
    assert ours(solver, cubes, **options) == plainly(solver, cubes, ["U", "U2", "U'", "M", "M2", "M'"], **options)


def test_a_list_is_the_columns(solver):
    cubes, order = solver.random_cubes(50, distance="1-5", metric="qtm", seed=1), ["B'", "U", "R'"]
    found, best = solver.optimal_moves(cubes, metric="qtm")
    expected = found.tolist(), best[:, [MOVES["qtm"].index(move) for move in order]].tolist()
    for moves in order, np.array(order), "B' U R'":
        assert ours(solver, cubes, metric="qtm", moves=moves) == expected
    assert ours(solver, ["f0", "r2.r2"], metric="qtm", format="santa", moves=["-f0", "r2", "R2"])[1] == [
        [True, False, False],
        [False, True, False],
    ]


def test_a_row_without_a_distance_has_no_moves(solver):
    found, best = ours(solver, ["R L", "R U F", "0x000001", "UUUURRRRFFFFDDDDLLLLBBBB"], metric="htm", max_depth=2)
    assert (found, [names(MOVES["htm"], row) for row in best]) == ([2, 254, 255, 0], [["R'", "L'"], [], [], []])
    for timeout in 0.001, 0.1:
        assert ours(solver, [ENDLESS], timeout=timeout) == ([254], [[False] * 18])
    assert solver.optimal_moves([])[1].shape == (0, 18)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "axial"}, "two turns"),
        ({"moves": ["R U"]}, "not one turn"),
        ({"moves": ["M"]}, "not one turn"),
        ({"moves": []}, "not one turn"),
        ({"moves": 3}, "text or a list"),
        ({"moves": "R,U", "bottom": "U", "step": "cross"}, "rotate"),
        ({}, "different moves"),
    ],
)
def test_what_has_no_answer_is_refused(solver, options, message):
    with pytest.raises(CubetableError, match=message):
        solver.optimal_moves(["R"] if options else ["R", "0x000055"], **options)

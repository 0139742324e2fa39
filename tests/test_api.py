import dataclasses
import inspect
import pickle
import subprocess
import sys
import typing
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event, Timer

import plain_search as plain
import pytest
from processes import ENDLESS

import cubetable


def test_importing_loads_and_prints_nothing():
    code = (
        "import sys, cubetable; cubetable.solve; print(sorted({'numpy', 'zarr', 'click', 'tqdm'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("[]\n", "")


def test_the_functions_follow_the_environment(tables, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBETABLE_TABLES", str(tmp_path))
    with pytest.raises(cubetable.CubetableError) as caught:
        cubetable.solve("0x000055", no_build=True)
    assert pickle.loads(pickle.dumps(caught.value)).code == "table-missing"
    cubetable.build("binary2x2-qtm")
    assert cubetable.distance("0x000055", no_build=True) == 1
    monkeypatch.setenv("CUBETABLE_TABLES", str(tables))
    assert cubetable.distance("R U R' F2", no_build=True) == 4


def test_an_answer_is_frozen(tables):
    answer = cubetable.solve("R U R' F2", metric="qtm", timeout=1.0, tables=tables)
    assert answer == cubetable.Answer("3x3", "qtm", "F2 R U' R'", 5, 5, True, True)
    with pytest.raises(dataclasses.FrozenInstanceError):
        answer.length = 4


def test_distance_is_none_where_there_is_none(tables):
    assert cubetable.distance("0x000001", tables=tables) is None
    assert cubetable.distance("R U F", max_depth=2, tables=tables) is None


@pytest.mark.parametrize(
    "options", [{"metric": "etm"}, {"max_depth": 1.5}, {"timeout": "1"}, {"threads": 0}, {"faces": 3}]
)
def test_a_bad_option_is_our_error(tables, options):
    with pytest.raises(cubetable.CubetableError) as caught:
        cubetable.solve("R", tables=tables, **options)
    assert caught.value.code == "usage"


def test_threads_may_share_a_solver_even_while_it_is_closed(tables):
    scrambles = [plain.scramble(Random(seed), 13) for seed in range(24)]
    with cubetable.Solver(tables, threads=2) as solver, ThreadPoolExecutor(4) as pool:
        expected = [solver.distance(moves) for moves in scrambles]
        found = pool.map(solver.distance, scrambles)
        solver.close()
        assert list(found) == expected


@pytest.mark.parametrize("name", ["solve", "distance", "distances", "bounds", "random_cubes"])
def test_the_types_and_the_signatures_list_the_same_keywords(name):
    for function, leading in (getattr(cubetable, name), 1), (getattr(cubetable.Solver, name), 2):
        keywords = set(list(inspect.signature(function).parameters)[leading:])
        assert keywords >= {"puzzle", "metric"}
        if unpacked := function.__annotations__.get("options"):
            assert typing.get_args(unpacked)[0].__optional_keys__ == keywords


def test_progress_is_reported_until_the_search_is_cancelled(tables):
    cancel, reports = Event(), []

    def on_progress(length, share):
        reports.append((length, share))
        if len(reports) == 20:
            cancel.set()

    with pytest.raises(cubetable.CubetableError) as caught:
        cubetable.solve(ENDLESS, tables=tables, on_progress=on_progress, cancel=cancel)
    assert (caught.value.code, len(reports)) == ("cancelled", 20)
    assert [length for length, _ in reports] == sorted(length for length, _ in reports)
    assert all(0 <= share <= 1 for _, share in reports)


@pytest.mark.parametrize("options", [{}, {"timeout": 1e6}])
def test_another_thread_can_cancel(tables, options):
    solver = cubetable.Solver(tables, threads=2)
    for call, cubes in (solver.solve, ENDLESS), (solver.distances, [ENDLESS] * 3):
        Timer(0.3, (cancel := Event()).set).start()
        with pytest.raises(cubetable.CubetableError, match="cancelled"):
            call(cubes, cancel=cancel, **options)
    assert solver.distance("R U") == 2

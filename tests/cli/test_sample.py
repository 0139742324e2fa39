import json

import pytest


@pytest.mark.parametrize("puzzle", ["3x3", "2x2", "binary2x2"])
def test_query_reads_what_random_writes(run, puzzle):
    result = run("random", "--puzzle", puzzle, "--metric", "qtm", "--count", "5", "--distance", "7", "--seed", "3")
    assert result.exit_code == 0
    answers = [json.loads(run("query", "--json", "--metric", "qtm", line).stdout) for line in result.stdout.split()]
    assert [(answer["puzzle"], answer["length"]) for answer in answers] == [(puzzle, 7)] * 5


def test_one_3x3_by_default(run):
    assert sorted(run("random").stdout) == sorted("URFDLB" * 9 + "\n")


def test_a_distance_out_of_reach_is_refused(run):
    result = run("random", "--distance", "20")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "out of reach" in result.stderr

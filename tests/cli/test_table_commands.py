import json
import shlex
import shutil

import pytest
from stores import editing, flip, serving

NAME, OTHER = "2x2-htm", "2x2-qtm"
QUERY = "query", "--puzzle", "2x2", "--json", "R U"


@pytest.fixture
def folder(tables, tmp_path):
    for name in NAME, OTHER:
        shutil.copytree(tables / f"{name}.zarr", tmp_path / "my tables" / f"{name}.zarr")
    return tmp_path / "my tables"


@pytest.fixture
def there(run, folder):
    return lambda *words, folder=folder: run(*map(str, words), "--tables", str(folder))


def test_list_gives_each_tables_size_and_state(there, folder, tmp_path):
    flip(folder / f"{OTHER}.zarr/distance/c/0")
    result = there("list")
    assert result.stdout == "2x2-htm          3.67 MB  ok\n2x2-qtm          3.67 MB  damaged\n"
    assert f"cubetable build {OTHER}" in result.stderr
    listed = json.loads(there("list", "--json").stdout)
    assert listed["folder"] == str(folder)
    assert listed["tables"][0] == {"name": NAME, "puzzle": "2x2", "metric": "htm", "size": 3674160, "status": "ok"}
    empty = there("list", folder=tmp_path / "none")
    assert (empty.exit_code, empty.stdout) == (0, "") and not (tmp_path / "none").exists()


def test_verify_goes_on_past_a_bad_table(there, folder, tmp_path):
    assert there("verify", "--deep", NAME).stdout == "2x2-htm: ok\n"
    flip(folder / f"{NAME}.zarr/distance/c/0")
    result = there("verify")
    assert (result.exit_code, result.stdout) == (3, "2x2-htm: damaged\n2x2-qtm: ok\n")
    assert there("verify", "3x3-htm-k9").stdout == "3x3-htm-k9: missing\n"
    assert there("verify", folder=tmp_path / "none").exit_code == 3


def test_a_query_refuses_a_changed_table_and_its_advice_works(there, run, folder):
    assert there(*QUERY).exit_code == 0
    flip(folder / f"{NAME}.zarr/distance/c/0")
    result = there(*QUERY)
    error = json.loads(result.stdout)["error"]
    assert (result.exit_code, error["code"]) == (3, "table-damaged")
    assert run(*shlex.split(error["message"].partition("with: cubetable ")[2])).exit_code == 0
    assert json.loads(there(*QUERY).stdout)["length"] == 2


def test_a_newer_table_is_neither_used_nor_overwritten_unasked(there, folder):
    with editing(folder / f"{NAME}.zarr/zarr.json") as document:
        document["attributes"]["format_version"] = 2
    assert there("build", NAME).exit_code == 3
    assert json.loads(there(*QUERY).stdout)["error"]["code"] == "table-too-new"
    assert there("build", NAME, "--force").exit_code == there(*QUERY).exit_code == 0


def test_remove_takes_only_the_tables_named(there, folder):
    (folder / "mine.zarr").mkdir()
    for words in ["mine"], [NAME, "../my tables/2x2-qtm"], []:
        assert there("remove", *words).exit_code == 2
    result = there("remove", "3x3-htm-k9", NAME)
    assert (result.exit_code, result.stdout) == (3, "2x2-htm: removed\n")
    assert sorted(path.name for path in folder.glob("*.zarr")) == ["2x2-qtm.zarr", "mine.zarr"]


def test_packed_tables_are_fetched_and_answer(there, tmp_path, monkeypatch):
    assert there("pack", "--output", tmp_path / "release").exit_code == 0
    user = tmp_path / "user"
    monkeypatch.delenv("CUBETABLE_FROM", raising=False)
    result = there("fetch", folder=user)
    assert result.exit_code == 2 and "CUBETABLE_FROM" in result.stderr
    with serving(tmp_path / "release") as server:
        assert there("fetch", NAME, "--from", server.url + "/typo", folder=user).exit_code == 3
        assert there("fetch", NAME, "--from", server.url, folder=user).stdout == "2x2-htm: fetched\n"
        monkeypatch.setenv("CUBETABLE_FROM", server.url)
        assert there("fetch", folder=user).stdout == "2x2-htm: already there\n2x2-qtm: fetched\n"
    assert json.loads(there(*QUERY, "--no-build", folder=user).stdout)["length"] == 2

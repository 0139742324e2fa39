import gc
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
import psutil
import pytest
import zarr
from stores import (
    CUBE2,
    NEAR,
    PATTERN,
    editing,
    flip,
    holds,
    is_sound,
    made_up,
    open_table,
    put,
    refusal,
    reseal,
    shrink,
)

from cubetable.errors import TableError
from cubetable.store import verified_stamps
from cubetable.store.table import Table
from cubetable.tables.manage import remove_table

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shrink(monkeypatch)
    monkeypatch.setattr(verified_stamps, "user_cache", lambda: tmp_path / "cache")
    put(tmp_path / "my tables", PATTERN)
    return tmp_path / "my tables"


@pytest.fixture
def group(folder):
    return folder / f"{PATTERN}.zarr"


@pytest.fixture
def hashings(monkeypatch):
    """The tables hashed so far."""
    names, check = [], Table._check
    monkeypatch.setattr(Table, "_check", lambda table, *args: (names.append(table.spec.name), check(table, *args)))
    return names


def make_read_only(folder, monkeypatch):
    """By refusing the calls, since permissions do not bind root."""

    def guarded(method):
        def call(path, *args, **options):
            if folder in path.parents:
                raise PermissionError(13, "Permission denied")
            return method(path, *args, **options)

        return call

    for name in "mkdir", "unlink", "write_text":
        monkeypatch.setattr(type(folder), name, guarded(getattr(type(folder), name)))
    monkeypatch.setattr(os, "access", lambda *_: False)


def test_zarr_alone_reads_what_a_query_maps(folder, group, recwarn):
    opened, codes = zarr.open_group(group, mode="r"), made_up(PATTERN)["codes"]
    assert list(opened) == ["codes"] and not recwarn
    assert np.array_equal(opened["codes"][:], codes)
    assert opened.attrs["base"] == 8
    assert opened.attrs["arrays"]["codes"]["sha256"] == hashlib.sha256(codes).hexdigest()
    table = open_table(folder, PATTERN)
    assert holds(table, 0) and table.parameters == {"base": 8, "kept_flips": 0}


def test_the_stored_base_is_the_one_read(folder):
    put(folder, PATTERN, parameters={"base": 7, "kept_flips": 0})
    assert open_table(folder, PATTERN, rehash=True).parameters["base"] == 7


def test_opening_imports_nothing_heavy(tmp_path):
    put(tmp_path, CUBE2)
    script = f"""
import sys
from pathlib import Path
before = set(sys.modules)
from cubetable.store import resources, table
from cubetable.tables.kinds import SPECS
table.open_table(Path(sys.argv[1]), SPECS["{CUBE2}"]).array("distance")[5]
if sys.platform == "linux":
    resources.available_memory()
print(*set(sys.modules) - before)"""
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split()
    assert "mmap" in loaded
    assert not {"numpy", "zarr", "tqdm", "psutil", "filelock", "hashlib", "shutil", "platformdirs"} & set(loaded)


def edit(file, change):
    def damage(group):
        with editing(group / file) as document:
            change(document)

    return damage


def flip_and_set_the_time_back(group):
    chunk = group / "codes/c/3/0"
    before = chunk.stat()
    flip(chunk)
    os.utime(chunk, ns=(before.st_atime_ns, before.st_mtime_ns))


def swap_chunks(group):
    for old, new in (1, 99), (2, 1), (99, 2):
        (group / f"codes/c/{old}").rename(group / f"codes/c/{new}")


DAMAGE = {
    "flipped bit": (lambda group: flip(group / "codes/c/12/0"), "codes does not match its hash"),
    "swapped chunks": (swap_chunks, "codes does not match its hash"),
    "cut chunk": (lambda group: os.truncate(group / "codes/c/5/0", 10), "codes/c/5/0 has 10 bytes, not 10,002"),
    "grown chunk": (lambda group: os.truncate(group / "codes/c/5/0", 20000), "has 20,000 bytes"),
    "lost chunk": (lambda group: (group / "codes/c/0/0").unlink(), "codes/c/0/0 is missing"),
    "lost array": (lambda group: shutil.rmtree(group / "codes"), "codes/zarr.json is missing"),
    "lost attributes": (lambda group: (group / "zarr.json").unlink(), "zarr.json is missing"),
    "cut attributes": (lambda group: os.truncate(group / "zarr.json", 50), "not a JSON object"),
    "edited base": (edit("zarr.json", lambda d: d["attributes"].update(base=9)), "attributes do not match"),
    "lost version": (edit("zarr.json", lambda d: d["attributes"].pop("format_version")), "no format_version"),
    "another table": (edit("zarr.json", lambda d: reseal(d["attributes"], metric="qtm")), "metric is 'qtm'"),
    "absurd base": (edit("zarr.json", lambda d: reseal(d["attributes"], base="8")), "base is '8'"),
    "edited shape": (edit("codes/zarr.json", lambda d: d.update(shape=[13, 5001])), "wrong shape"),
    "edited codec": (edit("codes/zarr.json", lambda d: d["codecs"].append({"name": "zstd"})), "wrong codecs"),
} | ({"old time": (flip_and_set_the_time_back, "does not match")} if os.name == "posix" else {})


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_refused_and_can_be_mended(folder, group, kind):
    damage, cause = DAMAGE[kind]
    damage(group)
    for _ in range(2):
        error = refusal(folder, PATTERN)
        assert (error.code, error.exit_status) == ("table-damaged", 3)
        assert cause in error.message
    assert not is_sound(folder, PATTERN)
    put(folder, PATTERN, seed=1)
    assert holds(open_table(folder, PATTERN), 1)


@pytest.mark.parametrize("configuration", [None, {}, {"separator": "."}])
def test_what_zarr_has_a_default_for_may_be_left_out(folder, group, configuration):
    with editing(group / "codes/zarr.json") as document:
        document["chunk_key_encoding"] = {"name": "default", "configuration": configuration}
        if configuration is None:
            del document["chunk_key_encoding"]["configuration"]
    with pytest.raises(TableError, match="chunk_key_encoding") if configuration else nullcontext():
        assert holds(open_table(folder, PATTERN), 0)


@posix
def test_the_message_ends_with_the_command_that_mends(folder, monkeypatch):
    error = refusal(folder, NEAR)
    assert error.code == "table-missing"
    assert shlex.split(error.message.split("with: ")[1]) == ["cubetable", "build", NEAR, "--tables", str(folder)]
    monkeypatch.setenv("CUBETABLE_TABLES", str(folder))
    assert refusal(folder, NEAR).message.endswith(f"cubetable build {NEAR}")


def test_a_newer_format_is_named_whatever_its_files(folder, group):
    with editing(group / "zarr.json") as document:
        document["attributes"]["format_version"] = 2
    shutil.rmtree(group / "codes")
    error = refusal(folder, PATTERN)
    assert error.code == "table-too-new" and "format 2" in error.message and "Upgrade" in error.message


def test_only_a_new_or_touched_table_is_hashed_and_only_once(folder, group, tmp_path, hashings):
    open_table(folder, PATTERN)
    assert not hashings
    copy = shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copy)
    os.utime(group / "codes/c/1/0")
    for count, place in enumerate((copy, folder), 1):
        for _ in range(2):
            assert holds(open_table(place, PATTERN), 0)
            assert len(hashings) == count


@pytest.mark.parametrize("text", ["", "[]", '{"files": 3}', '{"sound": tr'])
def test_a_spoilt_record_costs_one_check(folder, hashings, text):
    (folder / ".cubetable" / f"{PATTERN}.verified").write_text(text)
    open_table(folder, PATTERN), open_table(folder, PATTERN)
    assert hashings == [PATTERN]


def test_a_read_only_folder_has_its_record_in_the_cache(folder, tmp_path, hashings, monkeypatch):
    shutil.rmtree(folder / ".cubetable")
    make_read_only(folder, monkeypatch)
    open_table(folder, PATTERN), open_table(folder, PATTERN)
    assert hashings == [PATTERN]
    assert os.listdir(folder) == [f"{PATTERN}.zarr"] and list((tmp_path / "cache").rglob(PATTERN))


@pytest.mark.parametrize("read_only", [False, True])
def test_silent_decay_is_refused_once_verify_has_seen_it(folder, group, monkeypatch, read_only):
    monkeypatch.setattr(verified_stamps, "stamp", lambda status: [status.st_size, 0, 0])
    open_table(folder, PATTERN)
    flip(group / "codes/c/0/0")
    if read_only:
        make_read_only(folder, monkeypatch)
    assert is_sound(folder, PATTERN)
    assert refusal(folder, PATTERN, rehash=True).code == "table-damaged"
    assert not is_sound(folder, PATTERN)


@posix
def test_an_open_table_outlives_force_and_remove_even_before_it_is_mapped(folder):
    first = open_table(folder, PATTERN)
    put(folder, PATTERN, seed=1)
    second = open_table(folder, PATTERN)
    remove_table(folder, PATTERN)
    assert holds(first, 0) and holds(second, 1)


@posix
@pytest.mark.parametrize("moment", ["codes/zarr.json", "codes/c/0/0", "codes/c/7/0"])
def test_a_table_replaced_while_it_is_opened_is_never_mixed(folder, monkeypatch, moment):
    plain = Table._open

    def interrupted(table, file):
        if file == moment:
            monkeypatch.setattr(Table, "_open", plain)
            put(folder, PATTERN, seed=1)
        return plain(table, file)

    monkeypatch.setattr(Table, "_open", interrupted)
    assert holds(open_table(folder, PATTERN), 1)


@posix
def test_readers_never_see_a_gap_while_a_table_is_replaced(folder):
    with ThreadPoolExecutor() as pool:
        writer = pool.submit(lambda: [put(folder, PATTERN, seed % 2) for seed in range(8)])
        while not writer.done():
            table = open_table(folder, PATTERN)
            assert holds(table, 0) or holds(table, 1)
        writer.result()


@posix
def test_dropping_a_table_closes_its_files(folder):
    put(folder, NEAR)
    gc.collect()
    before = psutil.Process().num_fds()
    table = open_table(folder, NEAR)
    table.array("ball")
    assert psutil.Process().num_fds() == before + 2
    del table
    assert psutil.Process().num_fds() == before

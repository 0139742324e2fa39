import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import stores
import zarr
from stores import CUBE2, NEAR, PATTERN, editing, fill, holds, leftovers, made_up, open_table, put, refusal, shrink

from cubetable.errors import TableError
from cubetable.store.writing import count_entries, writing
from cubetable.tables.kinds import SPECS
from cubetable.tables.manage import remove_table

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or links")


@pytest.fixture(autouse=True)
def tiny(monkeypatch):
    shrink(monkeypatch)


def start(folder, script):
    """Another process, which has `folder`, `spec` and the helpers."""
    prelude = f"import os, sys; from pathlib import Path; from stores import *; folder = Path({str(folder)!r})\n"
    path = os.pathsep.join([str(Path(stores.__file__).parent), *sys.path])
    command = [sys.executable, "-c", prelude + "spec = SPECS[CUBE2]\n" + script]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": path}, text=True, **pipes)


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize("size", [1, 1000, (1 << 20) + 3])
def test_entries_are_counted(bits, size):
    data = np.random.default_rng(size).integers(0, 256, size, np.uint8)
    entries = np.concatenate([data >> shift & (1 << bits) - 1 for shift in range(0, 8, bits)])
    assert count_entries(data, bits).tolist() == np.bincount(entries, minlength=1 << bits).tolist()


def test_histograms_add_up_over_chunks_and_empty_chunks_are_kept(tmp_path):
    with writing(tmp_path, SPECS[PATTERN]) as writer:
        for chunk in range(13):
            writer.write("codes", np.zeros(10002, np.uint8), chunk, histogram=[5, 1] if chunk else None)
    assert open_table(tmp_path, PATTERN, rehash=True).attributes["arrays"]["codes"]["histogram"] == [40008 + 60, 12]


def test_an_incomplete_table_is_never_published(tmp_path):
    for chunks, complaint in ([0], "has 1 of its 13"), ([1], "out of order"):
        with pytest.raises(ValueError, match=complaint), writing(tmp_path, SPECS[PATTERN]) as writer:
            writer.write("codes", np.zeros(10002, np.uint8), *chunks)
    assert refusal(tmp_path, PATTERN).code == "table-missing"


def test_a_sound_table_is_skipped_and_a_newer_one_needs_force(tmp_path):
    group = put(tmp_path, NEAR)
    with writing(tmp_path, SPECS[NEAR]) as writer:
        assert writer is None
    with editing(group / "zarr.json") as document:
        document["attributes"]["format_version"] = 2
    with pytest.raises(TableError, match="--force"), writing(tmp_path, SPECS[NEAR]):
        pass
    put(tmp_path, NEAR, seed=1)
    assert holds(open_table(tmp_path, NEAR), 1)


def test_ctrl_c_leaves_the_old_table_and_nothing_else(tmp_path):
    put(tmp_path, NEAR)
    with pytest.raises(KeyboardInterrupt), writing(tmp_path, SPECS[NEAR], force=True) as writer:
        (writer.scratch / "depth-9").write_text("keys")
        fill(writer, made_up(NEAR, 1))
        raise KeyboardInterrupt
    assert holds(open_table(tmp_path, NEAR), 0) and not leftovers(tmp_path)


def test_the_old_table_comes_back_if_the_new_one_cannot_take_its_name(tmp_path, monkeypatch):
    put(tmp_path, NEAR)
    rename = Path.rename

    def full(path, target):
        if path.name == "new":
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", full)
    with pytest.raises(TableError, match="No space left"):
        put(tmp_path, NEAR, seed=1)
    assert holds(open_table(tmp_path, NEAR), 0) and not leftovers(tmp_path)


@posix
@pytest.mark.parametrize(
    ("event", "path", "survivor"),
    [
        ("open", "new/distance/c/", 0),
        ("os.rename", f"{CUBE2}.zarr", 0),
        ("os.rename", ".work/new'", None),
        ("open", ".verified", 1),
    ],
)
def test_a_kill_leaves_a_whole_table_or_none_and_the_next_run_clears_up(tmp_path, event, path, survivor):
    put(tmp_path, CUBE2)
    kill = f"event == {event!r} and {path!r} in repr(args[0]) and os.kill(os.getpid(), 9)"
    with start(tmp_path, f"sys.addaudithook(lambda event, args: {kill}); put(folder, CUBE2, 1)") as process:
        assert process.wait() == -signal.SIGKILL
    if survivor is None:
        assert refusal(tmp_path, CUBE2).code == "table-missing"
    else:
        assert holds(open_table(tmp_path, CUBE2), survivor)
    assert leftovers(tmp_path) == [f"{CUBE2}.work"]
    put(tmp_path, NEAR)
    assert not leftovers(tmp_path)


@posix
def test_a_full_disk_is_an_error_and_keeps_the_old_table(tmp_path):
    put(tmp_path, CUBE2)
    script = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
try:
    put(folder, CUBE2, 1)
except TableError as error:
    print(error.code, error)"""
    assert start(tmp_path, script).communicate()[0].startswith(f"table-unwritable cannot store {CUBE2} in {tmp_path}")
    assert holds(open_table(tmp_path, CUBE2), 0) and not leftovers(tmp_path)


def test_a_folder_that_cannot_be_made_is_an_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TableError, match=r"cannot store .* --tables"):
        put(tmp_path / "file" / "tables", NEAR)


def test_two_builders_make_a_table_once_and_leave_each_other_alone(tmp_path):
    script = """
with writing(folder, spec) as writer:
    print("building", flush=True)
    input()
    fill(writer, made_up(CUBE2, 1))"""
    with start(tmp_path, script) as first:
        assert first.stdout.readline() == "building\n"
        put(tmp_path, NEAR)
        assert leftovers(tmp_path) == [f"{CUBE2}.work"]
        with writing(tmp_path, SPECS[CUBE2], notify=lambda text: print(text, file=first.stdin, flush=True)) as writer:
            assert writer is None
    assert first.returncode == 0 and holds(open_table(tmp_path, CUBE2), 1)


@pytest.mark.parametrize("kind", ["file", "folder", "group"])
def test_what_is_not_ours_is_neither_removed_nor_replaced(tmp_path, kind):
    path = tmp_path / f"{CUBE2}.zarr"
    if kind == "group":
        zarr.create_group(path, attributes={"name": "mine"}).create_array("distance", data=np.arange(1, 5))
    else:
        thesis = path if kind == "file" else path / "thesis.txt"
        thesis.parent.mkdir(exist_ok=True)
        thesis.write_text("mine")
    before = sorted(path.rglob("*"))
    for action in remove_table, put:
        with pytest.raises(TableError, match="left alone"):
            action(tmp_path, CUBE2)
    assert "Move it away" in refusal(tmp_path, CUBE2).message
    assert path.exists() and sorted(path.rglob("*")) == before


@posix
def test_removing_a_link_leaves_its_target(tmp_path):
    link = tmp_path / f"{NEAR}.zarr"
    link.symlink_to(put(tmp_path / "shared", NEAR))
    assert holds(open_table(tmp_path, NEAR), 0)
    remove_table(tmp_path, NEAR)
    assert not link.is_symlink() and holds(open_table(tmp_path / "shared", NEAR), 0)

"""New kinds of table and new metrics, added as a later release would add them."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
from processes import DEADLINE

from cubetable.cube.moves import cost
from cubetable.errors import InputError
from cubetable.store.metadata import CorruptTable
from cubetable.store.spec import Array
from cubetable.tables import kinds
from cubetable.tables.cache import TableCache


def parse(kind, name):
    """A kind that is made on demand: `count-N` holds the numbers below N."""
    found = re.fullmatch(r"count-(\d\d)", name)
    return found and kind.spec(name, "3x3", "htm", {"n": Array((int(found[1]),))})


@pytest.fixture
def counting(monkeypatch):
    """The module with that kind's builder and audit."""

    def build(job):
        module.building.set()
        assert module.may_finish.wait(DEADLINE)
        job.writer.write("n", np.arange(job.spec.size, dtype=np.uint8))

    def audit(table, random):
        if module.wrong:
            raise CorruptTable("it miscounts")

    module = SimpleNamespace(build=build, audit=audit, building=Event(), may_finish=Event(), wrong=False)
    module.may_finish.set()
    kind = kinds.Kind("count", 3, ("htm",), "count-N", lambda kind: (), "count:build", ("count:audit",), 0, parse=parse)
    monkeypatch.setitem(sys.modules, "cubetable.count", module)
    monkeypatch.setitem(kinds.KINDS, "count", kind)
    return module


def test_a_new_record_is_all_that_every_command_needs(counting, run, tmp_path):
    here, there = ("--tables", tmp_path / "here"), ("--tables", tmp_path / "there")
    assert TableCache(here[1]).open("count-12").array("n")[:] == bytes(range(12))
    assert run("build", "count-20", *here).exit_code == 0
    assert run("list", *here).stdout.split()[::4] == ["count-12", "count-20"]
    assert run("pack", "--output", tmp_path / "packed", *here).exit_code == 0
    assert run("fetch", "count-20", "--from", tmp_path / "packed", *there).exit_code == 0
    assert run("verify", "--deep", *there).stdout == "count-20: ok\n"
    counting.wrong = True
    assert "it miscounts" in run("verify", "--deep", *there).stderr
    kinds.KINDS["count"] = kinds.KINDS["count"]._replace(version=2)
    assert run("verify", *there).stdout == "count-20: too-new\n"
    assert run("remove", "count-20", *there).stdout == "count-20: removed\n"
    assert "count-N" in run("build", "count-x").stderr


def test_building_one_table_does_not_hold_up_another(counting, tmp_path):
    cache = TableCache(tmp_path)
    cache.open("count-10")
    cache.close()
    counting.building.clear(), counting.may_finish.clear()
    with ThreadPoolExecutor() as pool:
        slow = [pool.submit(cache.open, "count-11") for _ in range(2)]
        assert counting.building.wait(DEADLINE)
        assert cache.open("count-10").spec.size == 10
        assert not any(each.done() for each in slow)
        counting.may_finish.set()
        assert slow[0].result() is slow[1].result()


def test_a_third_metric_leaves_stored_tables_sound(tables):
    script = """
from cubetable.cube.metrics import METRICS
METRICS["third"] = METRICS["htm"]
from cubetable.cli import main
main()"""
    subprocess.run([sys.executable, "-c", script, "verify", "3x3-twophase", "--tables", tables], check=True)


def test_an_unknown_metric_has_no_cost():
    with pytest.raises(InputError, match="not a metric"):
        cost(b"\1", "nonesuch")

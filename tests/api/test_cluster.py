"""A real Dask scheduler and real worker processes, all on loopback."""

import json
import os
import random
import signal
import socket
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster
from processes import DEADLINE, ENDLESS, ask, started, wait_until

from cubetable.api import cluster
from cubetable.api.shelf import Shelf
from cubetable.cube.moves import NAMES
from cubetable.errors import InputError
from cubetable.formats.reading import read_cube
from cubetable.solvers.request import Request


@pytest.fixture(scope="module")
def client(tables):
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    options["scheduler_kwargs"]["dashboard"] = False
    environment = {"CUBETABLE_TABLES": str(tables)}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit="400MB", env=environment, **options) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def pids(client):
    client.wait_for_workers(2, timeout=DEADLINE)
    return sorted(client.run(os.getpid).values())


def busy(client):
    return any(client.run(lambda dask_worker: dask_worker.state.executing_count).values())


def test_a_lost_worker_loses_no_rows(client, run, tables, tmp_path):
    generator = random.Random(1)
    scrambles = [" ".join(generator.choices(NAMES, k=generator.randint(1, 9))) + "\n" for _ in range(600)]
    local = [
        json.loads(line) for line in run("query", "--json", "--file", "-", input="".join(scrambles)).stdout.splitlines()
    ]
    output = tmp_path / "out.jsonl"
    options = "--file", "-", "--output", output, "--scheduler", client.scheduler.address
    # The command has no tables of its own: the workers use theirs.
    with started("query", *options, tables=tmp_path / "none") as process:
        process.stdin.write("".join(scrambles[:100]).encode())
        wait_until(lambda: output.exists() and output.read_text().count("\n") == 100)
        # Stopping the workers first makes sure that the one which is killed has rows.
        workers = client.run(os.getpid)
        for pid in workers.values():
            os.kill(pid, signal.SIGSTOP)
        try:
            process.stdin.write("".join(scrambles[100:]).encode())
            process.stdin.close()
            wait_until(lambda: any(client.processing().values()))
            victim = next(address for address, tasks in client.processing().items() if tasks)
            os.kill(workers.pop(victim), signal.SIGKILL)
        finally:
            for pid in workers.values():
                os.kill(pid, signal.SIGCONT)
        assert process.wait(DEADLINE) == 0, process.stderr.read()
    found = [json.loads(line) for line in output.read_text().splitlines()]
    assert [(row["line"], row["length"]) for row in found] == [(row["line"], row["length"]) for row in local]
    assert len(found) == 600


def test_a_robot_is_answered_and_ctrl_c_frees_the_workers(client, tables):
    pids(client)
    with started("query", "--json", "--file", "-", "--scheduler", client.scheduler.address, tables=tables) as process:
        assert ask(process, "R U'")["solution"] == "U R'"
        process.stdin.write(ENDLESS.encode() + b"\n")
        wait_until(lambda: busy(client))
        process.send_signal(signal.SIGINT)
        assert process.wait(DEADLINE) == 130
        assert b"Traceback" not in process.stderr.read()
    wait_until(lambda: not busy(client))


def test_distances(client):
    cubes = [read_cube(text) for text in ("R U", "1" + "0" * 23, "R U F D", "R")]
    assert cluster.distances_on(client, cubes, Shelf(), Request(max_depth=3)) == [2, 255, 254, 1]


@pytest.mark.skipif(not psutil.LINUX, reason="reads the maps of a process")
def test_a_worker_keeps_its_tables_mapped_once(client):
    def maps():
        return [each.addr for each in psutil.Process().memory_maps(grouped=False) if "htm-k0.zarr" in each.path]

    def used_by_all():
        return cluster.distances_on(client, [read_cube("R U")] * 20, Shelf(), Request()) and all(
            client.run(maps).values()
        )

    pids(client)
    wait_until(used_by_all)
    before = client.run(maps)
    assert used_by_all()
    assert client.run(maps) == before


def test_a_worker_without_tables_says_how_to_get_them(client, run, tmp_path):
    result = run(
        "query", "--file", "-", "--scheduler", client.scheduler.address, "--tables", str(tmp_path), input="R\n"
    )
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (3, "", [])
    assert "on the worker at" in result.stderr
    assert "cubetable build" in result.stderr


def test_no_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="dask scheduler"), cluster.connect(f"127.0.0.1:{unused.getsockname()[1]}"):
            pass


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux tells mapped files from other memory")
def test_mapped_tables_do_not_count_towards_the_memory_limit(client, tables):
    def touch(folder, dask_worker):
        """Make tables resident, as hours of searching would, until they pass the limit."""
        from cubetable.store.table import open_table

        dask_worker.maps = []
        while psutil.Process().memory_info().rss < 1.5 * dask_worker.memory_manager.memory_limit:
            dask_worker.maps += open_table(Path(folder), "3x3-htm-k0").chunks("codes")
            for chunk in dask_worker.maps:
                chunk[::4096]

    async def watch(dask_worker):
        await dask_worker.memory_manager.memory_monitor(dask_worker)
        return dask_worker.status.name

    def hoard(dask_worker):
        dask_worker.hoard = b"x" * dask_worker.memory_manager.memory_limit

    def check(dask_worker):
        dask_worker.periodic_callbacks["memory_monitor"].callback()

    before, cubes = pids(client), [read_cube("R U F")] * 8
    assert cluster.distances_on(client, cubes, Shelf(), Request()) == [3] * 8
    client.run(touch, str(tables))
    assert all(psutil.Process(pid).memory_info().rss > 400e6 for pid in before)
    client.run(check, nanny=True)
    assert list(client.run(watch).values()) == ["running"] * 2
    assert cluster.distances_on(client, cubes, Shelf(), Request()) == [3] * 8
    assert pids(client) == before

    # The limit still holds for a worker's own memory.
    address, pid = client.run(os.getpid).popitem()
    client.run(hoard, workers=[address], on_error="ignore")
    wait_until(lambda: not psutil.pid_exists(pid))

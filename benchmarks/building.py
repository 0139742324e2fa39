"""The wall time, CPU time and peak memory of builds, each into an empty folder. It needs Linux, and room in TMPDIR.

With no NAME it measures the first ever query and the standard build. `--peer` is a command that builds a peer's table
of the same size, for a ratio of CPU times within one run.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from time import perf_counter

import click


def measure(label, command):
    start = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {shlex.join(command)}")
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{label:24}{perf_counter() - start:7.1f} s{cpu:8.1f} s of CPU{usage.ru_maxrss / 976.5:7.0f} MB", flush=True)
    return cpu


def cubetable(*words):
    with tempfile.TemporaryDirectory() as folder:
        return measure(" ".join(words), [sys.executable, "-m", "cubetable", *words, "--tables", folder])


@click.command(help=__doc__)
@click.argument("name", required=False)
@click.option("--threads", help="Default: all cores.")
@click.option("--peer")
def main(name, threads, peer):
    if name is None:
        cubetable("query", "R U")
    ours = cubetable("build", *([name] if name else []), *(["--threads", threads] if threads else []))
    if peer:
        print(f"{ours / measure('the peer', shlex.split(peer)):.2f}x the peer's CPU time")


if __name__ == "__main__":
    main()

"""Running `cubetable` as a real process, for the tests that need pipes and signals."""

import json
import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager

# Only so that a fault fails a test instead of hanging it.
DEADLINE = 60
SUPERFLIP = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"
# A cube of 20 moves with far less symmetry: its proof outlasts any test that waits for it.
ENDLESS = "F U' F2 D' B U R' F' L D' R' U' L U B' D2 R' F U2 D2"


@contextmanager
def started(*arguments, tables, module="cubetable", **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, env=os.environ | {"CUBETABLE_TABLES": str(tables)}, **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def ask(process, line):
    """Send one line, keep the pipe open, and read one line of JSON."""
    process.stdin.write(line.encode() + b"\n")
    assert select.select([process.stdout], [], [], DEADLINE)[0], f"no answer to {line!r}"
    return json.loads(process.stdout.readline())


def wait_until(condition):
    deadline = time.monotonic() + DEADLINE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)

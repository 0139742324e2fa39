"""The peak memory of pack, fetch and verify, and the time of verify against sha256sum on the same files.

    python benchmarks/store.py 3x3-htm-k6 --tables DIR

The table must be built. The targets, for a table of 1 GB or more, are 300 MB and 1.5x. Fetching is from a server on
loopback. It needs Linux, and room for two more copies of the table in TMPDIR.
"""

import argparse
import functools
import http.server
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

MEMORY_TARGET, TIME_TARGET = 300, 1.5


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def measure(*command):
    """Seconds, and peak resident megabytes, which count mapped files too."""
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {' '.join(process.args)}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name")
    parser.add_argument("--tables", type=Path, required=True)
    parser.add_argument(
        "--rounds", type=int, default=3, help="of verify and sha256sum, in turn; the best of each counts"
    )
    options = parser.parse_args()

    def cubetable(command, *words, tables=options.tables):
        return measure(sys.executable, "-m", "cubetable", command, options.name, *words, "--tables", tables)

    files = [path for path in (options.tables / f"{options.name}.zarr").rglob("*") if path.is_file()]
    rounds = [(cubetable("verify"), measure("sha256sum", *files)) for _ in range(options.rounds)]
    verify, reference = map(min, zip(*rounds, strict=True))
    results = {"verify": verify}
    with tempfile.TemporaryDirectory() as scratch:
        results["pack"] = cubetable("pack", "--output", Path(scratch, "packed"))
        with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=scratch)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            address = f"http://127.0.0.1:{server.server_port}/packed"
            results["fetch"] = cubetable("fetch", "--from", address, tables=Path(scratch, "fetched"))
            server.shutdown()
        packed = sum(path.stat().st_size for path in Path(scratch, "packed").glob(f"{options.name}.*"))

    size = sum(path.stat().st_size for path in files)
    print(f"{options.name}: {size / 1e6:,.0f} MB, packed to {packed / size:.0%}. pack and fetch include any companion.")
    for name, (seconds, memory) in results.items():
        print(f"{name:<10}{seconds:7.2f} s {memory:6.0f} MB   target {MEMORY_TARGET} MB")
    ratio = verify[0] / reference[0]
    print(f"sha256sum {reference[0]:7.2f} s\nverify takes {ratio:.2f}x as long as sha256sum; target {TIME_TARGET}x")
    return ratio > TIME_TARGET or any(memory > MEMORY_TARGET for _, memory in results.values())


if __name__ == "__main__":
    sys.exit(main())

"""The time and peak memory of both judges on 10,000 cubes, and of building one binary table, as whole processes.

    python benchmarks/judges.py --tables DIR

The judges' limits are 2 s, and 64 MiB beyond the mapped table. A build should take a few seconds and under 500 MB.
It needs Linux, and ends with status 1 if a target is missed.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from store import measure

COMMAND = (sys.executable, "-m", "cubetable")
MAPPED_MIB = {"sdut2606": 16, "zoj2477": 0}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=Path, required=True)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3, help="the best of them counts")
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, mapped in MAPPED_MIB.items():
            judge, cases = (*COMMAND, "judge", name, "--tables", options.tables), Path(scratch, name)
            with cases.open("wb") as file:
                subprocess.run([*judge, "--generate", str(options.cases), "--seed", "1"], stdout=file, check=True)
            seconds, megabytes = min(measure(*judge, cases) for _ in range(options.rounds))
            peak = megabytes * 1e6 / 2**20
            print(f"judge {name:<14}{seconds:6.2f} s {peak:5.0f} MiB, with up to {mapped} MiB of mapped table")
            met.append(seconds <= 2 and peak <= 64 + mapped)
        for name in "binary2x2-qtm", "binary2x2-htm":
            build = (*COMMAND, "build", name, "--force", "--tables", Path(scratch, "tables"))
            seconds, megabytes = min(measure(*build) for _ in range(options.rounds))
            print(f"build {name:<14}{seconds:6.2f} s {megabytes:5.0f} MB")
            met.append(seconds <= 5 and megabytes < 500)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())

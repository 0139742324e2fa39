"""Check an installed wheel on this platform, with nothing on the PATH and so no compiler.

It goes through all the file handling that differs between systems: build, replace, pack, fetch, map, verify, remove.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# A T permutation. Its shortest solution has 11 moves, so the search needs the pattern table and the near table.
SCRAMBLE, LENGTH = "R U R' U' R' F R2 U' R' U' R U R' F'", 11


def cubetable(*arguments):
    command = [sys.executable, "-I", "-m", "cubetable", *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | {"PATH": ""}, text=True)


with tempfile.TemporaryDirectory() as scratch:
    built, packed, fetched = (Path(scratch, name) for name in ("built", "packed", "fetched"))
    cubetable("build", "3x3-htm-k0", "2x2-htm", "--tables", built)
    cubetable("build", "2x2-htm", "--force", "--tables", built)
    cubetable("pack", "--output", packed, "--tables", built)
    cubetable("fetch", "3x3-htm-k0", "2x2-htm", "--from", packed, "--tables", fetched)
    cubetable("verify", "--deep", "--tables", fetched)
    cubetable("remove", "2x2-htm", "--tables", fetched)
    answer = json.loads(cubetable("query", SCRAMBLE, "--json", "--no-build", "--tables", fetched))
print(answer)
sys.exit(not (answer["optimal"] and answer["length"] == LENGTH))

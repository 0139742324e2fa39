"""`cubetable build`, writing to the `tables/` folder beside this file. It takes the same arguments."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from cubetable.cli import main

TABLES = Path(__file__).resolve().parent / "tables"


def installed_folder() -> str:
    """Where the installed command looks for tables. `-P` keeps these sources from standing in for it."""
    code = "from cubetable.store.folder import tables_folder; print(tables_folder(None))"
    return subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True).stdout.strip()


if __name__ == "__main__":
    arguments = sys.argv[1:]
    try:
        main(["build", "--tables", str(TABLES), *arguments], prog_name="cubetable")
    except SystemExit as end:
        built_here = not end.code and not any(word.startswith(("--tables", "--help", "-h")) for word in arguments)
        if built_here and os.path.realpath(installed_folder() or os.devnull) != os.path.realpath(TABLES):
            line = (
                f'$env:CUBETABLE_TABLES = "{TABLES}"'
                if os.name == "nt"
                else f"export CUBETABLE_TABLES={shlex.quote(str(TABLES))}"
            )
            print(f"The installed cubetable looks elsewhere for tables. To use these:\n{line}")
        raise

"""The `cubetable` command. Each subcommand is the object `NAME_command` of a module, imported only when it is run."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from .. import __version__
from ..errors import CubetableError

_MODULES = {"query": "query", "build": "tables", "judge": "judge", "random": "sample"}
_MODULES |= dict.fromkeys(("list", "verify", "remove", "pack", "fetch"), "tables")

_EXAMPLES = """\b
Examples:
  cubetable query "R U R' F2"     a shortest solution
  cubetable build                 larger tables, for quicker answers
  cubetable query --help          every way to give a cube
"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULES.get(cmd_name)
        return getattr(import_module(f"{__name__}.{module}"), f"{cmd_name}_command") if module else None

    def invoke(self, ctx: click.Context) -> Any:
        from .common import json_errors, notify

        try:
            with json_errors("--json" in ctx.args):
                return super().invoke(ctx)
        except CubetableError as error:
            notify(f"Error: {error.message}")
            ctx.exit(error.exit_status)
        except MemoryError:
            notify("Error: out of memory. Close other programs, or use a smaller table or fewer threads.")
            ctx.exit(3)
        except KeyboardInterrupt:
            notify("Interrupted.")
            ctx.exit(130)
        except BrokenPipeError:
            # The reader has all that it wants, as `head` has. Python would complain again as it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(141)


@click.group(cls=_Commands, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="cubetable")
def main() -> None:
    """Provably shortest solutions for the 3x3, the 2x2 and the two-colour 2x2."""
    atexit.register(gc.freeze)  # or Python's last search for garbage takes longer than most queries

import os
from functools import cache, partial
from pathlib import Path

import pytest
from balls import build_tiny
from click.testing import CliRunner

from cubetable import Solver
from cubetable.cli import main
from cubetable.tables.building import build_tables

SMALL_TABLES = [f"{puzzle}-{metric}" for puzzle in ("binary2x2", "2x2") for metric in ("htm", "qtm")]
SMALL_TABLES += ["3x3-htm-k0", "3x3-qtm-k0", "3x3-twophase", "3x3-htm-r9", "3x3-qtm-r10", "3x3-axial-robot6"]


@pytest.fixture(scope="session")
def tables(tmp_path_factory):
    """The small tables, built once. Set CUBETABLE_TEST_TABLES to keep them between runs. Copy what you damage."""
    folder = Path(os.environ.get("CUBETABLE_TEST_TABLES") or tmp_path_factory.mktemp("tables"))
    build_tables(folder, SMALL_TABLES, threads=2, force=False, notify=None)
    return folder


@pytest.fixture(scope="session")
def tiny_ball(tmp_path_factory):
    """Gives the tiny ball of a metric."""
    return cache(partial(build_tiny, tmp_path_factory.mktemp("balls")))


@pytest.fixture(scope="session")
def solver(tables):
    return Solver(tables, threads=2)


@pytest.fixture
def run(tables):
    """Runs the `cubetable` command in this process."""

    def run(*args, input=None):
        environment = {"CUBETABLE_TABLES": str(tables)}
        return CliRunner().invoke(main, list(map(str, args)), input=input, env=environment, catch_exceptions=False)

    return run

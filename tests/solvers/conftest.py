import pytest

import cubetable


@pytest.fixture(scope="session")
def solver(tables):
    with cubetable.Solver(tables, threads=2, no_build=True) as opened:
        yield opened

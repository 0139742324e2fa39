"""A checkout beside a plain `pip install .`: the sources are here, and the compiled kernel only there."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cubetable._kernel import _native

ROOT = Path(__file__).parents[1]


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(
        ROOT / "cubetable", tmp_path / "my checkout/cubetable", ignore=shutil.ignore_patterns("*.so", "*.pyd")
    )
    shutil.copytree(Path(_native.__file__).parents[1], tmp_path / "installed/cubetable")
    shutil.copy(ROOT / "build_tables.py", tmp_path / "my checkout")
    return tmp_path / "my checkout"


def python(*words, cwd, path):
    environment = {name: value for name, value in os.environ.items() if name != "CUBETABLE_TABLES"}
    environment["PYTHONPATH"] = str(path)
    return subprocess.run([sys.executable, *words], cwd=cwd, env=environment, capture_output=True, text=True)


def test_python_started_in_the_checkout_finds_the_installed_kernel(checkout, tables):
    code = f"import cubetable as c; print(c.distance('R U', tables={str(tables)!r}), c.__file__)"
    printed = python("-c", code, cwd=checkout, path=checkout.parent / "installed").stdout
    assert printed == f"2 {checkout}/cubetable/__init__.py\n"


def test_a_kernel_that_was_never_compiled_is_named(checkout):
    result = python("-S", "-c", "import cubetable._kernel", cwd=checkout, path="")
    assert "pip install" in result.stderr


def test_build_tables_says_where_the_installed_command_would_not_look(checkout):
    script = checkout / "build_tables.py"
    apart = python(script, "binary2x2-qtm", cwd=checkout.parent, path=checkout.parent / "installed")
    assert (checkout / "tables/binary2x2-qtm.zarr").is_dir()
    assert f"export CUBETABLE_TABLES='{checkout}/tables'" in apart.stdout
    editable = python(script, "binary2x2-qtm", cwd=checkout.parent, path=f"{checkout}:{checkout.parent}/installed")
    assert (editable.returncode, editable.stdout) == (0, "")

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from serving import serving

import cubetable._kernel

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The folder into which a wheel of the checkout is installed."""
    folder = tmp_path_factory.mktemp("wheel")
    source, target = folder / "source", folder / "installed"
    shutil.copytree(ROOT / "cubetable", source / "cubetable", ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    for name in "pyproject.toml", "setup.py", "README.md":
        shutil.copy(ROOT / name, source)
    # Finding the compiled modules newer than their sources, setuptools does not compile them again.
    (source / "setup.cfg").write_text("[build]\nbuild_lib = built\n")
    (kernel := source / "built/cubetable/_kernel").mkdir(parents=True)
    for module in Path(cubetable._kernel.__file__).parent.glob("*.so"):
        shutil.copy(module, kernel)
    pip, alone = [sys.executable, "-m", "pip", "--quiet"], ["--no-deps", "--no-index"]
    subprocess.run([*pip, "wheel", *alone, "--no-build-isolation", "--wheel-dir", folder, source], check=True)
    subprocess.run([*pip, "install", *alone, "--no-compile", "--target", target, *folder.glob("*.whl")], check=True)
    where = [sys.executable, "-P", "-c", "import cubetable; print(cubetable.__file__)"]
    assert subprocess.check_output(where, env=os.environ | {"PYTHONPATH": str(target)}, text=True).startswith(
        str(target)
    )
    return target


@pytest.fixture(scope="module")
def server(tables, installed):
    with serving(tables, "--max-searches", 3, "--threads", 1, "--allow-host", "cube.test", package=installed) as served:
        yield served

"""Other CPUs, under qemu-user: the NEON body against the portable one, and an x86 too old for AVX2."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

KERNEL = Path(__file__).parents[2] / "cubetable" / "_kernel"
SOURCES = [Path(__file__).with_name("bodies.c"), *KERNEL.glob("body_*.c"), KERNEL / "search.c", KERNEL / "distances.c"]


def emulate(compiler, emulator, tables, folder):
    """Each body's name, and what it computed."""
    if not os.environ.get("CUBETABLE_TEST_EMULATORS") and not (shutil.which(compiler) and shutil.which(emulator[0])):
        pytest.skip(f"needs {compiler} and {emulator[0]}")
    flags = ["-std=c11", "-O1", "-static", "-Wall", "-Wextra", "-Wconversion", "-Werror", f"-I{KERNEL}"]
    subprocess.run([compiler, *flags, *SOURCES, "-o", folder / "bodies"], check=True)
    printed = subprocess.run([*emulator, folder / "bodies", tables], check=True, capture_output=True, text=True).stdout
    return {name: results for name, *results in map(str.split, printed.splitlines())}


def test_neon_agrees_with_the_portable_body(tables, tmp_path):
    bodies = emulate("aarch64-linux-gnu-gcc", ["qemu-aarch64"], tables, tmp_path)
    assert bodies["neon"] == bodies["portable"]
    solutions, probes, _ = bodies["neon"]
    assert int(solutions) > 0
    assert int(probes) > 10_000


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 compiler")
def test_a_cpu_without_avx2_meets_no_illegal_instruction(tables, tmp_path):
    assert list(emulate("gcc", ["qemu-x86_64", "-cpu", "Nehalem"], tables, tmp_path)) == ["portable"]

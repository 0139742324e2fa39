"""The C extensions. They use the limited API, so one wheel serves Python 3.11 and all later ones."""

import sys
from pathlib import Path

from setuptools import Extension, setup

KERNEL = Path("cubetable/_kernel")


def extension(name: str, sources: list[Path]) -> Extension:
    return Extension(
        f"cubetable._kernel.{name}",
        sources=[path.as_posix() for path in sorted(sources)],
        depends=[path.as_posix() for path in sorted(KERNEL.glob("*.h"))],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=["/std:c11", "/O2"]
        if sys.platform == "win32"
        else ["-std=c11", "-O3", "-fvisibility=hidden"],
    )


STICKERS = KERNEL / "stickers.c"
setup(
    ext_modules=[
        extension("_native", [path for path in KERNEL.glob("*.c") if path != STICKERS]),
        extension("_stickers", [STICKERS]),
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

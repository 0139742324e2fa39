"""A robot's table: every short end of a first phase, and every short second phase, filed by the cubes they suit."""

import numpy as np
from numpy.typing import NDArray

from .._kernel import _native
from ..cube.robots import ROBOT_ARRAYS, Robot
from . import coordinates
from .job import Job
from .lookups import fold, fold_array, lookups


def build_robot(job: Job) -> None:
    robot = Robot(job.spec.metrics[0], job.spec.parameters["faces"])
    arrays = lookups() | {
        "twist_folds": fold_array(fold(coordinates.TWIST, robot.symmetries)),
        "order_folds": fold_array(fold(coordinates.CORNER_ORDER, robot.symmetries)),
    }
    geometry = _native.BEST_BACKEND, tuple(arrays.values()), robot.packed(robot.metric, job.spec.parameters["finish"])
    layouts = job.spec.arrays
    lists = {name: np.zeros(layouts[name].size if name in layouts else 0, np.uint8) for name in ROBOT_ARRAYS}

    def fill(which: int, longest: int, filled: dict[str, NDArray[np.uint8]], part: Job) -> None:
        # Each bucket is filled from its end, so its shortest sequences come first. One thread keeps their order fixed.
        for length in range(longest, -1, -1):
            for number, last in enumerate((0, *robot.turns)):
                _native.fill_robot((*geometry, *filled.values()), which, last, length)
                part.progress(number / len(robot.turns) if length == longest else 1)

    for which, name in enumerate(("ending", "finish")):
        longest, entries, done = job.spec.parameters[name], f"{name}_entries", which * 0.4
        fill(which, longest, lists | {entries: lists[entries][:0]}, job.part(done, done + 0.2))  # only counts
        ends = lists[f"{name}_buckets"].view("<u4")[::2]
        if np.cumsum(ends, out=ends)[-1] != layouts[entries].shape[0]:
            raise RuntimeError(f"a fault in cubetable: {job.spec.name} has {ends[-1]} {entries}")
        fill(which, longest, lists, job.part(done + 0.2, done + 0.4))
    if "reach" in layouts:
        fill(2, job.spec.parameters["ending"] + 1, lists, job.part(0.8, 1))
    for name in layouts:
        job.writer.write(name, (arrays | lists)[name])

"""`verify --deep`: are a table's values right? Hashes show only that they are the ones that were written.

Nothing here comes from the builders or the kernel, so a mistake of theirs is not repeated. It starts again from the
geometry and from the layouts in `docs/table-format.md`. Each check raises `CorruptTable` at the first fault it finds.
"""

import numpy as np


def seeded() -> np.random.Generator:
    """Make the source of an audit's samples. They are the same on every run, and so is the verdict."""
    return np.random.default_rng(2606)

"""`verify --deep`: are a table's values right? Hashes show only that they are the ones that were written.

Nothing here comes from the builders or the kernel, so a mistake of theirs is not repeated. It starts again from the
geometry and from the layouts in `docs/table-format.md`. Each check raises `Damage` at the first fault that it finds.
"""

import numpy as np

from ...store.table import Table
from .exact import audit_phases
from .full import audit_binary, audit_pocket
from .lookups import audit_lookups
from .near import audit_near
from .pattern import audit_pattern

SEED = 2606


def audit(table: Table) -> None:
    layout, random = table.spec.layout, np.random.default_rng(SEED)
    if layout == "binary2x2":
        audit_binary(table)
    elif layout == "2x2":
        audit_pocket(table)
    elif layout == "pattern":
        audit_pattern(table, random)
    else:
        audit_lookups(table, random)
        (audit_near if layout == "near" else audit_phases)(table, random)

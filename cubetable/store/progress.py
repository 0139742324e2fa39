"""The progress bar of a job that is measured in bytes."""

from collections.abc import Iterator
from contextlib import contextmanager

from .table import Progress


@contextmanager
def bar(label: str, total: int) -> Iterator[Progress]:
    """Draw a bar on standard error, if that is a terminal."""
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit="B", unit_scale=True, leave=False, disable=None) as drawn:
        yield drawn.update

"""`verify --deep`: are a table's values right? Hashes show only that they are the ones that were written.

Nothing here comes from the builders or the kernel, so a mistake of theirs is not repeated. It starts again from the
geometry and from the layouts in `docs/table-format.md`. Each check raises `CorruptTable` at the first fault it finds.
"""

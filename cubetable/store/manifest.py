"""A packed folder: `manifest.json`, `SHA256SUMS`, and each table's chunks, end to end, in a few zstd files.

A manifest may come from anywhere, so it decides little. Which files a table has, and how large they are, follows from
its name.
"""

import json
import re
from typing import Any, NamedTuple

from . import metadata
from .metadata import Attributes, CorruptTable
from .spec import Spec

VERSION = 1  # of the manifest. Each table has its own
MANIFEST = "manifest.json"
SUMS = "SHA256SUMS"
MAX_MANIFEST_SIZE = 4 << 20
PART_SIZE = 1 << 30  # with the largest chunk, 1.16 GB, this keeps every file under the 2 GiB of a GitHub release asset

_PLAIN_NAME = re.compile(r"[\w-]+(\.[\w-]+)*", re.ASCII)
_HASH = re.compile(r"[0-9a-f]{64}")


class Part(NamedTuple):
    """One compressed file."""

    name: str
    size: int
    sha256: str


class Entry(NamedTuple):
    attributes: Attributes
    parts: list[Part]


Manifest = dict[str, Entry]


def grouped_chunks(spec: Spec) -> list[dict[str, int]]:
    """Return the chunk files that go into each part, and their sizes."""
    groups: list[dict[str, int]] = []
    for file, size in metadata.chunk_sizes(spec).items():
        if not groups or sum(groups[-1].values()) + size > PART_SIZE:
            groups.append({})
        groups[-1][file] = size
    return groups


def encode(manifest: Manifest) -> bytes:
    tables = {
        name: {"attributes": entry.attributes, "files": [part._asdict() for part in entry.parts]}
        for name, entry in manifest.items()
    }
    document = {"format_version": VERSION, "tables": tables}
    return json.dumps(document, indent=1, sort_keys=True).encode() + b"\n"


def _plain(name: Any) -> str:
    if not (isinstance(name, str) and _PLAIN_NAME.fullmatch(name)):
        raise CorruptTable(f"{MANIFEST} holds the name {name!r}, which is not a plain file name")
    return name


def _part(file: dict[str, Any]) -> Part:
    part = Part(_plain(file["name"]), file["size"], file["sha256"])
    if type(part.size) is not int or part.size <= 0 or not _HASH.fullmatch(part.sha256):
        raise CorruptTable(f"{MANIFEST} has no proper size and hash for {part.name}")
    return part


def decode(text: bytes) -> Manifest:
    if len(text) > MAX_MANIFEST_SIZE:
        raise CorruptTable(f"{MANIFEST} is larger than {MAX_MANIFEST_SIZE >> 20} MiB")
    document = metadata.check_version(metadata.parse(MANIFEST, text), VERSION)
    try:
        return {
            _plain(name): Entry(entry["attributes"], [_part(file) for file in entry["files"]])
            for name, entry in document["tables"].items()
        }
    except (KeyError, TypeError, AttributeError):
        raise CorruptTable(f"{MANIFEST} is not as `cubetable pack` writes it") from None


def check_entry(spec: Spec, entry: Entry) -> None:
    """Check that it describes this table, in files no larger than the table's name allows."""
    metadata.check_attributes(spec, metadata.check_version(entry.attributes, spec.version))
    groups = grouped_chunks(spec)
    if len(entry.parts) != len(groups):
        raise CorruptTable(f"{MANIFEST} lists {len(entry.parts)} files for it, not {len(groups)}")
    for part, group in zip(entry.parts, groups, strict=True):
        plain = sum(group.values())
        if part.size > plain + plain // 256 + 1024:  # the most that zstd can add
            raise CorruptTable(f"{MANIFEST} gives {part.name} {part.size:,} bytes, but it can hold only {plain:,}")

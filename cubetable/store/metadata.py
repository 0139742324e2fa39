"""What a table says about itself: the attributes of its zarr group, and the files that its name implies.

Each array has a SHA-256 there, and the attribute `sha256`, the *seal*, covers all the other attributes. So one hash
stands for the whole table, its parameters included.
"""

import json
from pathlib import Path
from typing import Any

from .spec import Array, Spec

METADATA = "zarr.json"

Attributes = dict[str, Any]


class CorruptTable(Exception):
    """What is wrong with a table. Whoever catches it knows where the table came from, and so the cure."""


class TooNew(Exception):
    """A later release wrote this."""

    def __str__(self) -> str:
        return f"has format {self.args[0]}, and this release of cubetable reads up to format {self.args[1]}"


def chunk_shape(array: Array) -> tuple[int, ...]:
    return array.shape[0] // array.chunks, *array.shape[1:]


def chunk_files(name: str, array: Array) -> list[str]:
    """Name the files in which zarr puts the array's chunks, within the group."""
    return [f"{name}/c/{chunk}" + "/0" * (len(array.shape) - 1) for chunk in range(array.chunks)]


def chunk_sizes(spec: Spec) -> dict[str, int]:
    """Return every chunk file of the table, in order, and its size."""
    return {file: a.size // a.chunks for name, a in spec.arrays.items() for file in chunk_files(name, a)}


def metadata_files(spec: Spec) -> list[str]:
    return [METADATA, *(f"{name}/{METADATA}" for name in spec.arrays)]


def seal(attributes: Attributes) -> str:
    from hashlib import sha256

    covered = {key: value for key, value in attributes.items() if key != "sha256"}
    return sha256(json.dumps(covered, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _identity(spec: Spec) -> Attributes:
    kind = {"name": spec.name, "puzzle": spec.puzzle, "metric": spec.metric, "layout": spec.layout}
    return {"format_version": spec.version} | kind


def describe(spec: Spec, hashes: dict[str, str], histograms: dict[str, list[int]]) -> Attributes:
    arrays = {
        name: {"bits": array.bits, "histogram": histograms[name], "sha256": hashes[name]}
        for name, array in spec.arrays.items()
    }
    attributes = _identity(spec) | spec.parameters | {"arrays": arrays}
    return attributes | {"sha256": seal(attributes)}


def parse(file: str, text: bytes) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise CorruptTable(f"{file} is not a JSON object")
    return document


def check_version(attributes: Any, newest: int) -> Attributes:
    """Return the attributes, if they are of a format that we read."""
    version = attributes.get("format_version") if isinstance(attributes, dict) else None
    if type(version) is not int or version < 1:
        raise CorruptTable("it has no format_version")
    if version > newest:
        raise TooNew(version, newest)
    return dict(attributes)


def check_attributes(spec: Spec, attributes: Attributes) -> None:
    if attributes.get("sha256") != seal(attributes):
        raise CorruptTable("its attributes do not match their hash")
    fixed = _identity(spec) | {key: spec.parameters[key] for key in spec.fixed}
    for key, value in fixed.items():
        if attributes.get(key) != value:
            raise CorruptTable(f"its {key} is {attributes.get(key)!r}, not {value!r}")
    for key in spec.parameters.keys() - spec.fixed:
        if type(attributes.get(key)) is not int or attributes[key] not in range(32):
            raise CorruptTable(f"its {key} is {attributes.get(key)!r}, which is not a number of moves")
    arrays = attributes.get("arrays")
    for name in spec.arrays:
        if not (isinstance(arrays, dict) and isinstance(arrays.get(name), dict) and "sha256" in arrays[name]):
            raise CorruptTable(f"it has no hash for the array {name}")


def _is_named(value: Any, name: str, configuration: dict[str, str]) -> bool:
    return value in ({"name": name}, *({"name": name, "configuration": each} for each in ({}, configuration)))


def check_metadata(file: str, text: bytes, array: Array | None) -> None:
    """Check that zarr would read what we map from this group or array. Meaning is compared, since spelling varies."""
    expected: dict[str, Any] = {"zarr_format": 3, "node_type": "array" if array else "group"}
    document = parse(file, text)
    if array:
        expected |= {
            "shape": list(array.shape),
            "data_type": "uint8",
            "fill_value": 0,
            "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": list(chunk_shape(array))}},
        }
        # What has a default may be left out. Single bytes have no order, but zarr may name one.
        if not _is_named(document.get("chunk_key_encoding"), "default", {"separator": "/"}):
            raise CorruptTable(f"{file} has the wrong chunk_key_encoding")
        codecs = document.get("codecs")
        if not (isinstance(codecs, list) and len(codecs) == 1 and _is_named(codecs[0], "bytes", {"endian": "little"})):
            raise CorruptTable(f"{file} has the wrong codecs")
    for key, value in expected.items():
        if document.get(key) != value:
            raise CorruptTable(f"{file} has the wrong {key}")


def is_ours(path: Path, spec: Spec) -> bool:
    """Tell whether this is one of our tables, however damaged, and so may be deleted."""
    try:
        attributes = parse(METADATA, (path / METADATA).read_bytes())["attributes"]
        # Not all of the keys, since the damage may have hit one.
        return len({*_identity(spec), "arrays", "sha256"}.intersection(attributes)) >= 5
    except (OSError, CorruptTable, KeyError, TypeError):
        known = {*metadata_files(spec), *chunk_sizes(spec)}
        files = (file for file in path.rglob("*") if file.is_file() and file.name != ".DS_Store")
        return path.is_dir() and all(file.relative_to(path).as_posix() in known for file in files)

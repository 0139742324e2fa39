"""Fetching packed tables. Each file is checked against the manifest, and then each array against the attributes."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import zstandard

from ..errors import TableError
from . import manifest
from .manifest import MANIFEST, Part
from .metadata import CorruptTable, TooNew
from .resources import bar, require_room
from .sources import Server, Unavailable, source_at, without_login
from .spec import Spec
from .table import BLOCK, Progress
from .workspace import clear, downloads
from .writing import Writer, writing


def _matches(path: Path, part: Part) -> bool:
    with open(path, "rb") as file:
        return path.stat().st_size == part.size and hashlib.file_digest(file, "sha256").hexdigest() == part.sha256


def _unpack(path: Path, part: Part, chunks: dict[str, int], writer: Writer, progress: Progress) -> None:
    """Write these chunks, and not a byte more, whatever the file would expand to."""

    def blocks(size: int) -> Iterator[bytes]:
        while size:
            block = stream.read(min(BLOCK, size))
            if not block:
                raise CorruptTable(f"{part.name} holds less than its share of the table")
            size -= len(block)
            progress(len(block))
            yield block

    try:
        with open(path, "rb") as file, zstandard.ZstdDecompressor().stream_reader(file) as stream:
            for chunk, size in chunks.items():
                writer.copy(chunk.partition("/")[0], blocks(size))
            if stream.read(1):
                raise CorruptTable(f"{part.name} holds more than its share of the table")
    except zstandard.ZstdError as error:
        raise CorruptTable(f"{part.name} cannot be unpacked ({error})") from None


class Release:
    """The packed tables at an address or in a folder."""

    def __init__(self, address: str) -> None:
        self.address = without_login(address)
        self._source = source_at(address)
        with self._explaining("the list of tables"):
            self.offered = manifest.decode(self._source.manifest())

    @contextmanager
    def _explaining(self, what: str) -> Iterator[None]:
        failed = f"cannot fetch {what} from {self.address}"
        try:
            yield
        except Unavailable as error:
            cure = "Check that --from names what `cubetable pack` wrote, and run this again to resume"
            raise TableError("fetch-failed", f"{failed}: {without_login(str(error))}. {cure}") from None
        except CorruptTable as error:
            cure = "Nothing of it was kept. Fetch it from elsewhere, or use `cubetable build`"
            raise TableError("table-damaged", f"{failed}: {error}. {cure}") from None
        except TooNew as error:
            raise TableError("table-too-new", f"{failed}: it {error}. Upgrade cubetable") from None

    def _get(self, part: Part, kept: Path, progress: Progress) -> Path:
        download = kept / part.name
        resumed = download.exists()
        path = self._source.get(part, download, progress)
        if _matches(path, part):
            return path
        if not resumed:
            raise CorruptTable(f"{part.name} does not match its size and hash in {MANIFEST}")
        download.unlink()  # the fault may lie in what an earlier run left
        progress(-part.size)
        return self._get(part, kept, progress)

    def _transfer(self, folder: Path, writer: Writer) -> None:
        spec = writer.spec
        writer.promised, parts = self.offered[spec.name]
        kept = downloads(folder, spec.name)
        # A download is deleted once it is unpacked, so only one lies beside the whole table.
        extra = max(part.size for part in parts) if isinstance(self._source, Server) else 0
        held = sum(file.stat().st_size for file in kept.glob("*"))
        require_room(folder, f"fetching {spec.name}", spec.size + extra - held, 0)
        try:
            with bar(f"fetching {spec.name}", sum(part.size for part in parts)) as progress:
                paths = [self._get(part, kept, progress) for part in parts]
            with bar(f"unpacking {spec.name}", spec.size) as progress:
                for path, part, chunks in zip(paths, parts, manifest.grouped_chunks(spec), strict=True):
                    _unpack(path, part, chunks, writer, progress)
                    (kept / part.name).unlink(missing_ok=True)
            clear(kept)
        except (CorruptTable, OSError):
            clear(kept)  # it is wrong, or it is filling the disk
            raise
        except Unavailable:
            if not any(file.stat().st_size for file in kept.glob("*")):
                clear(kept)  # there is nothing to resume
            raise

    def fetch(self, folder: Path, spec: Spec, force: bool, notify: Callable[[str], None] | None) -> bool:
        """Fetch the table, or return False if a sound one is there already."""
        with self._explaining(spec.name):
            manifest.check_entry(spec, self.offered[spec.name])
            with writing(folder, spec, force, notify) as writer:
                if writer:
                    self._transfer(folder, writer)
                return writer is not None

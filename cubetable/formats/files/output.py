"""An output file that a later run can go on with, however this one ends.

The file itself says how far the run got: its whole records count, and a torn one is cut off. Beside it, NAME.resume
is a journal, in JSON Lines, of what the file cannot say:

    {"version": 1, "input": SHA-256, "options": {...}}     first; a resumed run must match it
    {"status": 2}                                          the highest exit status has risen
    {"place": 17, "outcome": {...}}                        an answer that waits for a slower cube above it
"""

import csv
import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from ...errors import CubetableError, InputError, usage
from ...query.answer import Answer
from ...query.request import Request
from .results import Delimited, Distances, JsonLines, Layout, fields_of, write_all
from .rows import Row, Source

VERSION = 1
SUFFIXES = (".jsonl", ".ndjson", ".csv", ".tsv", ".npy")


def check_output(path: Path, stream: BinaryIO, force: bool, resume: bool) -> None:
    """Refuse an output that cannot work, before any input is read."""
    if path.suffix.lower() not in SUFFIXES:
        raise usage(f"--output tells its format from its suffix: end {path.name} with .jsonl, .csv, .tsv or .npy")
    if force and resume:
        raise usage("--force starts again and --resume goes on: pass only one")
    with suppress(OSError):
        if os.path.samestat(path.stat(), os.fstat(stream.fileno())):
            raise usage(f"{path} is the input too: give --output another name")
    if os.path.exists(path) and not (force or resume):
        raise InputError("output-exists", f"{path} exists: pass --resume to go on with it, or --force to replace it")


def digest(stream: BinaryIO) -> str | None:
    """Return the hash of all that is still to be read, unless it is a pipe."""
    if not stream.seekable():
        return None
    start = stream.tell()
    found: str = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
    stream.seek(start)
    return found


def layout_for(path: Path, source: Source, request: Request) -> Layout:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        return Delimited("," if suffix == ".csv" else "\t", source, request)
    return Distances() if suffix == ".npy" else JsonLines()


class Output:
    """`input` is the digest of the input, and `options` are those that decide the results."""

    def __init__(self, path: Path, layout: Layout, input: str | None, options: dict[str, Any], resume: bool) -> None:
        self._path, self._layout = path, layout
        self._journal_path = path.with_name(path.name + ".resume")
        self._first = {"version": VERSION, "input": input, "options": options}
        self._resume = resume
        self._holds = False
        self.rows = self.status = 0
        self.lengths: Counter[int | None] = Counter()  # of the rows of earlier runs
        self.held: dict[int, Answer | CubetableError] = {}  # from earlier runs, by place

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> InputError:
        return InputError("output-failed", f"cannot write {self._path}: {error.strerror}")

    def _refusal(self, reason: str) -> InputError:
        return InputError(
            "cannot-resume", f"cannot resume {self._path}: {reason}. To start again, pass --force instead of --resume"
        )

    @contextmanager
    def opened(self, rows: Iterator[Row]) -> Iterator[None]:
        """Start, or go on: the rows that are in the file already are taken from `rows`."""
        with ExitStack() as stack:
            with self._writing():
                self._lock(stack)
                # A run that was killed before its first byte leaves nothing to go on with.
                if self._resume and self._path.exists() and self._path.stat().st_size + self._journal_size():
                    end = self._catch_up(rows)
                else:
                    self._path.unlink(missing_ok=True)  # first, so that a new journal never vouches for old rows
                    end = 0
                self._save_journal(self.held)
                self._journal = stack.enter_context(open(self._journal_path, "ab", buffering=0))
                self._file = stack.enter_context(open(self._path, "r+b" if end else "wb", buffering=0))
                self._file.truncate(end)
                self._write_header()
            try:
                yield
            except BaseException:
                if self.rows or self._holds or self.held:
                    with suppress(OSError):
                        self._write_header()
                else:
                    self._path.unlink(missing_ok=True)
                    self._journal_path.unlink(missing_ok=True)
                raise
            with self._writing():
                self._write_header()
                os.fsync(self._file.fileno())
                self._save_journal({})

    def write(self, row: Row, outcome: Answer | CubetableError, status: int) -> None:
        try:
            if status > self.status:
                self.status = status
                write_all(self._journal, _line({"status": status}))
            write_all(self._file, self._layout.record(row, outcome))
        except OSError as error:
            raise self._unwritable(error) from None
        self.rows += 1

    def hold(self, place: int, outcome: Answer | CubetableError) -> None:
        self._holds = True
        with self._writing():
            write_all(self._journal, _line({"place": place, "outcome": fields_of(outcome)}))

    def _lock(self, stack: ExitStack) -> None:
        if not self._path.parent.is_dir():
            raise usage(f"cannot write {self._path}: there is no folder {self._path.parent}")
        path = self._path.with_name(self._path.name + ".lock")
        try:
            stack.enter_context(FileLock(path, timeout=0))
        except Timeout:
            raise usage(f"another run is writing {self._path}: wait for it, or stop it") from None
        stack.callback(path.unlink, missing_ok=True)

    def _write_header(self) -> None:
        self._file.seek(0)
        write_all(self._file, self._layout.header(self.rows))
        self._file.seek(0, os.SEEK_END)

    def _journal_size(self) -> int:
        return self._journal_path.stat().st_size if self._journal_path.exists() else 0

    def _save_journal(self, held: dict[int, Answer | CubetableError]) -> None:
        entries: list[dict[str, Any]] = [self._first, {"status": self.status}]
        entries += [{"place": place, "outcome": fields_of(outcome)} for place, outcome in held.items()]
        fresh = self._journal_path.with_suffix(".resuming")
        fresh.write_bytes(b"".join(map(_line, entries)))
        fresh.replace(self._journal_path)

    def _catch_up(self, rows: Iterator[Row]) -> int:
        """Learn what earlier runs did. Returns the size of the file's sound part."""
        if not self._journal_size():
            raise self._refusal(f"{self._journal_path.name}, which says how it was made, is missing")
        try:
            with open(self._journal_path, "rb") as journal, open(self._path, "rb") as file:
                self._compare(json.loads(journal.readline()))
                end = self._read_back(file, rows)
                for entry in (json.loads(line) for line in journal if line.endswith(b"\n")):
                    if "status" in entry:
                        self.status = max(self.status, entry["status"])
                    elif entry["place"] >= self.rows:
                        fields = entry["outcome"]
                        self.held[entry["place"]] = (
                            InputError(**fields["error"]) if "error" in fields else Answer(**fields)
                        )
        except CubetableError:
            raise
        except (ValueError, LookupError, TypeError, csv.Error):
            raise self._refusal(f"it, or {self._journal_path.name}, has been edited") from None
        return end

    def _compare(self, first: dict[str, Any]) -> None:
        if first["version"] != VERSION:
            raise self._refusal("another version of cubetable began it")
        if first["input"] is None:
            raise self._refusal("it was begun from a pipe without --resume, so its input cannot be compared")
        if first["input"] != self._first["input"]:
            raise self._refusal("the input has changed")
        options: Any = self._first["options"]
        for name, value in options.items():
            if (old := dict(first["options"]).get(name)) != value:
                was = "not given" if old is None or old is False else "given" if old is True else old
                raise self._refusal(f"the options have changed: --{name.replace('_', '-')} was {was}")

    def _read_back(self, file: BinaryIO, rows: Iterator[Row]) -> int:
        end = len(self._layout.header(0))
        if len(file.read(end)) < end:
            return 0
        for size, line, length in self._layout.read_back(file):
            row = next(rows, None)
            if row is None or line not in (None, row.line):
                raise ValueError
            end += size
            self.rows += 1
            self.lengths[length] += 1
        return end


def _line(entry: dict[str, Any]) -> bytes:
    return (json.dumps(entry) + "\n").encode()

"""For the store's tests: tables of made-up bytes, and a web server that fails on cue."""

import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
import pytest

from cubetable.errors import TableError
from cubetable.store import metadata
from cubetable.store.spec import Array
from cubetable.store.table import open_table as open_spec
from cubetable.store.writing import is_sound as spec_is_sound
from cubetable.store.writing import writing
from cubetable.tables.kinds import SPECS, spec_of

PATTERN, NEAR, CUBE2 = "3x3-htm-k0", "3x3-htm-near", "2x2-htm"


def open_table(folder, name, **options):
    return open_spec(folder, spec_of(name), **options)


def is_sound(folder, name):
    return spec_is_sound(folder, spec_of(name))


def shrink(monkeypatch):
    """Make a pattern table and its companion tiny, but still of several chunks and several arrays."""
    near = {"corners": Array((7, 33), 4), "ball": Array((4096,), 2)}
    for name, arrays in (PATTERN, {"codes": Array((26, 5001), 2, 13)}), (NEAR, near):
        monkeypatch.setitem(SPECS, name, SPECS[name]._replace(arrays=arrays))


def made_up(name, seed=0):
    random = np.random.default_rng(seed)
    return {key: random.integers(0, 200, array.shape, np.uint8) for key, array in SPECS[name].arrays.items()}


def fill(writer, arrays):
    for key, array in writer.spec.arrays.items():
        for chunk, data in enumerate(np.split(arrays[key], array.chunks)):
            writer.write(key, data, chunk)


def put(folder, name, seed=0, arrays=None, parameters=None):
    """Store a table whose hashes are right, whatever its values."""
    spec = SPECS[name]
    with writing(folder, spec._replace(parameters=parameters or spec.parameters), force=True) as writer:
        fill(writer, arrays or made_up(name, seed))
    return folder / f"{name}.zarr"


def arrays_of(table):
    return {
        key: np.frombuffer(bytearray().join(table.chunks(key)), np.uint8).reshape(array.shape)
        for key, array in table.spec.arrays.items()
    }


def holds(table, seed):
    expected = made_up(table.spec.name, seed)
    return all(np.array_equal(found, expected[key]) for key, found in arrays_of(table).items())


def refusal(folder, name, **options):
    with pytest.raises(TableError) as caught:
        open_table(folder, name, **options)
    return caught.value


def flip(path, at=100):
    with open(path, "r+b") as file:
        file.seek(at)
        byte = file.read(1)[0]
        file.seek(at)
        file.write(bytes([byte ^ 1]))


@contextmanager
def editing(path):
    document = json.loads(path.read_text())
    yield document
    path.write_text(json.dumps(document))


def reseal(attributes, **changes):
    attributes.update(changes)
    attributes["sha256"] = metadata.seal(attributes)


def leftovers(folder):
    return sorted(path.name for path in (folder / ".cubetable").glob("*") if path.is_dir())


class Handler(BaseHTTPRequestHandler):
    """Serves `server.root`. Each request for a packed file takes the next of `server.faults`."""

    def log_message(self, *_):
        pass

    def do_GET(self):
        server = self.server
        server.logins.append(self.headers["Authorization"])
        _, _, path, query, _ = urlsplit(self.path)  # as a proxy, it gets a whole address
        if path.startswith("/away/"):
            return self.reply(302, {"Location": server.away + path.removeprefix("/away")})
        if path.startswith("/moved/"):
            return self.reply(302, {"Location": self.path.removeprefix("/moved")})
        file = server.root / path.lstrip("/")
        if not file.is_file() or query != server.query:
            return self.reply(404)
        body, fault = file.read_bytes(), None
        wanted = self.headers["Range"]
        if file.suffix == server.suffix:
            server.ranges.append(wanted)
            fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, int):
            return self.reply(fault)
        if fault == "silence":
            return server.closing.wait()
        status, headers = 200, {"Content-Encoding": server.encoding} if server.encoding else {}
        body = gzip.compress(body, mtime=0) if server.encoding == "gzip" else body
        if wanted and server.honours_ranges:
            start = int(wanted.removeprefix("bytes=").rstrip("-"))
            status, headers = 206, headers | {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}
            body = body[start:]
        if fault not in ("quiet cut", "endless"):
            headers["Content-Length"] = len(body)
        self.reply(status, headers)
        half = body[: len(body) // 2]
        self.wfile.write({"cut": half, "quiet cut": half, "stall": half, "nothing": b""}.get(fault, body))
        if fault == "stall":
            server.closing.wait()
        while fault == "endless":
            self.wfile.write(bytes(1 << 16))
        return None

    def reply(self, status, headers=()):
        self.send_response(status)
        for key, value in dict(headers).items():
            self.send_header(key, value)
        self.end_headers()


@contextmanager
def serving(root):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.root, server.faults, server.ranges, server.honours_ranges = root, [], [], True
        server.suffix, server.query, server.closing = ".zst", "", threading.Event()
        server.logins, server.away, server.encoding = [], "", None
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # a client that hangs up
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()

"""Where packed tables come from: a folder, or a web server that may fail at any moment."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote, urljoin
from urllib.request import getproxies, proxy_bypass, url2pathname

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError
from urllib3.util import Url, parse_url

from ..errors import usage
from .manifest import MANIFEST, MAX_MANIFEST_SIZE, Part
from .table import Progress

TIMEOUT = 15.0  # seconds of silence
PAUSE = 0.25  # seconds before a retry; it doubles each time
RETRIES = 3  # in a row that bring no new byte
REDIRECTS = 10

# A login runs to the last @. A password may hold a slash, if that is not after a port's number.
_LOGIN = re.compile(r"(?<=://)(?:[^/\s]*:(?!\d+/)\S*|[^/\s]*)@")


class Unavailable(Exception):
    """A file cannot be had from the source."""


def without_login(text: str) -> str:
    """Hide the user and the password of any address in a message."""
    return _LOGIN.sub("***@", text)


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path.parent if path.name == MANIFEST else path

    @contextmanager
    def _open(self, name: str) -> Iterator[BinaryIO]:
        try:
            with open(self._path / name, "rb") as file:
                yield file
        except OSError as error:
            raise Unavailable(f"{name}: {error.strerror}") from None

    def manifest(self) -> bytes:
        with self._open(MANIFEST) as file:
            return file.read(MAX_MANIFEST_SIZE + 1)

    def get(self, part: Part, download: Path, progress: Progress) -> Path:
        """Return the part, where it already lies."""
        with self._open(part.name):
            progress(part.size)
            return self._path / part.name


def _proxy(url: Url) -> str | None:
    local = url.host in ("localhost", "127.0.0.1", "[::1]")
    return None if local or proxy_bypass(url.netloc or "") else getproxies().get(url.scheme or "")


def _pool(proxy: str | None) -> urllib3.PoolManager:
    retries = urllib3.Retry(
        total=None,
        connect=RETRIES,
        read=RETRIES - 1,
        status=RETRIES,
        other=0,
        status_forcelist=(408, 429, 500, 502, 503, 504),
        backoff_factor=PAUSE,
        raise_on_status=False,
        respect_retry_after_header=False,  # it may ask for hours
    )
    if not proxy:
        return urllib3.PoolManager(retries=retries, timeout=TIMEOUT)
    via = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=via.auth and unquote(via.auth))
    return urllib3.ProxyManager(via.url, proxy_headers=login, retries=retries, timeout=TIMEOUT)


class Server:
    def __init__(self, url: Url) -> None:
        self._url = url
        self._pool = cache(_pool)

    def manifest(self) -> bytes:
        text = BytesIO()
        self._download(MANIFEST, text, MAX_MANIFEST_SIZE + 1, False, lambda _: None)
        return text.getvalue()

    def get(self, part: Part, download: Path, progress: Progress) -> Path:
        """Return the part, downloaded. What `download` holds already is taken to be its start."""
        download.parent.mkdir(exist_ok=True)
        with open(download, "ab") as file:
            progress(file.tell())
            if file.tell() < part.size:
                self._download(part.name, file, part.size, True, progress)
        return download

    def _download(self, name: str, file: BinaryIO, size: int, exact: bool, progress: Progress) -> None:
        """Extend `file` to the server's file, which has exactly or at most `size` bytes."""
        failures = 0
        while True:
            held = file.tell()
            try:
                self._extend(name, file, size, exact, progress)
                if not exact or file.tell() == size:
                    return
                fault = f"it ended after {file.tell():,} of its {size:,} bytes"
            except MaxRetryError as error:
                raise Unavailable(f"{name}: {error.reason}") from None
            except HTTPError as error:
                fault = f"the connection failed after {file.tell():,} bytes ({error.args[0]})"
            failures = 0 if file.tell() > held else failures + 1
            if failures > RETRIES:
                raise Unavailable(f"{name}: {fault}")
            time.sleep(PAUSE * (2**failures - 1))

    def _get(self, url: Url, headers: dict[str, str]) -> urllib3.BaseHTTPResponse:
        """Follow the redirects here, since each address may need another proxy, and only the first's gets its login."""
        home = self._url
        for _ in range(REDIRECTS + 1):
            at_home = url.netloc == home.netloc and url.scheme in (home.scheme, "https")
            auth = url.auth or (home.auth if at_home else None)
            login = auth and unquote(auth if ":" in auth else f"{auth}:", "latin-1")  # a character for each byte
            address, sent = url._replace(auth=None).url, headers | urllib3.make_headers(basic_auth=login)
            pool = self._pool(_proxy(url))
            response = pool.request("GET", address, headers=sent, preload_content=False, redirect=False)
            if not (location := response.get_redirect_location()):
                return response
            response.close()
            url = parse_url(urljoin(address, location))
            if url.scheme not in ("http", "https"):
                raise Unavailable(f"the server redirects to {location!r:.80}, which is no web address")
        raise Unavailable(f"the server redirects more than {REDIRECTS} times")

    def _extend(self, name: str, file: BinaryIO, size: int, exact: bool, progress: Progress) -> None:
        base = (self._url.path or "").removesuffix(f"/{MANIFEST}").rstrip("/")
        url = self._url._replace(path=f"{base}/{name}")
        response = self._get(url, {"Range": f"bytes={file.tell()}-"} if file.tell() else {})
        # Some hosts compress unasked, and a range then counts their bytes. On a part, "zstd" only names what it is.
        encoding = response.headers.get("Content-Encoding", "").lower()
        encoded = encoding not in ("", "identity") and not (exact and encoding == "zstd")
        if encoded and response.status in (206, 416):
            response.close()
            response = self._get(url, {})
        with response:
            if response.status not in (200, 206):
                raise Unavailable(f"{name}: the server answered {response.status} {response.reason}")
            # A server that ignores the range sends it all again, and what we hold is passed over.
            first = response.headers.get("Content-Range", "").removeprefix("bytes ").partition("-")[0]
            position = int(first) if response.status == 206 and first.isdecimal() else 0
            if position > file.tell():
                raise Unavailable(f"{name}: the server sent another range than was asked for")
            if exact and not encoded and response.status == 200 and response.length_remaining not in (None, size):
                raise Unavailable(f"{name} has {response.length_remaining:,} bytes, and {MANIFEST} says {size:,}")
            while position < size and (block := response.read1(min(1 << 20, size - position), decode_content=encoded)):
                progress(file.write(block[file.tell() - position :]))
                position += len(block)


def source_at(address: str) -> Folder | Server:
    if "://" not in address:
        return Folder(Path(os.path.expanduser(address)))
    try:
        url = parse_url(address)
        if url.scheme == "file":
            return Folder(Path(url2pathname(url.path or "")))
        if url.scheme in ("http", "https") and url.host:
            return Server(url)
    except HTTPError as error:
        shown = without_login(address)
        reason = error if shown == address else "it is no valid address. In a password, write / as %2F and # as %23"
        raise usage(f"cannot fetch from {shown}: {reason}") from None
    raise usage(f"--from takes a folder or an http:// or https:// address, not {without_login(address)!r}")

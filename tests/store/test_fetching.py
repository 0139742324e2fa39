import base64
import errno
import hashlib
import os
import shutil

import pytest
import zstandard
from stores import CUBE2, NEAR, PATTERN, editing, flip, holds, leftovers, open_table, put, reseal, serving, shrink

from cubetable.errors import InputError, TableError
from cubetable.store import manifest, sources
from cubetable.tables.manage import fetch_tables, pack_tables, remove_table

PART = f"{NEAR}.00.zst"


@pytest.fixture
def release(tmp_path, monkeypatch):
    shrink(monkeypatch)
    monkeypatch.setattr(sources, "PAUSE", 0)
    monkeypatch.setattr(manifest, "PART_SIZE", 50_000)
    for name in NEAR, PATTERN:
        put(tmp_path / "maintainer", name)
    list(pack_tables(tmp_path / "maintainer", [], tmp_path / "release"))
    return tmp_path / "release"


@pytest.fixture
def server(release):
    with serving(release) as server:
        yield server


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "user" / "tables"


def fetch(folder, address, *names, force=False):
    return dict(fetch_tables(folder, names, str(address), force))


def failure(folder, address, name=NEAR):
    with pytest.raises(TableError) as caught:
        fetch(folder, address, name)
    assert not (folder / f"{name}.zarr").exists()
    return f"{caught.value.code}: {caught.value}"


def arrived(folder, name=NEAR):
    return holds(open_table(folder, name, rehash=True), 0) and not leftovers(folder)


@pytest.mark.parametrize(
    "address", ["{folder}", "{folder}/manifest.json", "{uri}", "{url}", "{url}/", "{url}/manifest.json", "{url}/moved"]
)
def test_a_table_of_several_parts_arrives_with_its_companion(folder, release, server, tmp_path, address):
    address = address.format(folder=release, uri=release.as_uri(), url=server.url)
    assert fetch(folder, address, PATTERN) == {NEAR: True, PATTERN: True}
    assert arrived(folder) and arrived(folder, PATTERN)
    assert open_table(folder, PATTERN).attributes == open_table(tmp_path / "maintainer", PATTERN).attributes
    assert len(list(release.glob(f"{PATTERN}.*.zst"))) == 4


def test_an_address_keeps_its_query(folder, server):
    server.query = "token=abc"
    fetch(folder, f"{server.url}/?token=abc", NEAR)
    assert arrived(folder)


def test_a_login_goes_to_its_own_host_alone_and_is_never_shown(folder, release, server):
    address = server.url.replace("//", "//ann:s3cr%2Ft%C3%A9@")
    with serving(release) as other:
        server.away = other.url
        fetch(folder, f"{address}/moved/away", NEAR)
    assert set(server.logins) == {"Basic " + base64.b64encode("ann:s3cr/té".encode()).decode()}
    assert set(other.logins) == {None} and arrived(folder)
    assert "s3cr" not in failure(folder, f"{address}/nothing", PATTERN) + failure(folder, address, CUBE2)
    for wrong in address.replace("%2F", "/"), address.replace("http", "ftp"):
        with pytest.raises(InputError) as caught:
            fetch(folder, wrong)
        assert "s3cr" not in caught.value.message


def test_the_proxy_is_chosen_for_each_address(folder, release, server, monkeypatch):
    with serving(release) as proxy:
        monkeypatch.setattr(sources, "getproxies", lambda: {"http": proxy.url})
        monkeypatch.setattr(sources, "proxy_bypass", lambda host: False)
        # Only 127.0.0.1 is exempt, so this address goes to the proxy, which answers for it.
        server.away, proxy.away = proxy.url.replace("127.0.0.1", "127.0.0.2"), server.url
        fetch(folder, f"{server.url}/away/away", NEAR)
    assert arrived(folder) and len(server.logins) == 2 * len(proxy.logins) == 4


def test_endless_redirects(folder, server):
    server.away = f"{server.url}/away"
    assert "redirects" in failure(folder, server.away)


@pytest.mark.parametrize("suffix", [".json", ".zst"])
def test_files_served_gzipped_even_when_cut(folder, server, suffix):
    server.encoding, server.suffix, server.faults = "gzip", suffix, ["cut"]
    fetch(folder, server.url, NEAR)
    assert arrived(folder) and not server.faults


def test_only_what_is_lacking_or_damaged_is_fetched_unless_forced(folder, server):
    fetch(folder, server.url, PATTERN)
    flip(folder / f"{NEAR}.zarr/ball/c/0")
    assert fetch(folder, server.url, PATTERN) == {NEAR: True, PATTERN: False}
    assert fetch(folder, server.url, NEAR, force=True) == {NEAR: True}
    assert arrived(folder)


def test_no_name_means_the_standard_tables_on_offer(folder, release, tmp_path):
    with pytest.raises(TableError, match=f"none of the standard tables.*{PATTERN}, {NEAR}"):
        fetch(folder, release)
    assert f"does not have {CUBE2}" in failure(folder, release, CUBE2)
    put(tmp_path / "maintainer", CUBE2)
    list(pack_tables(tmp_path / "maintainer", [CUBE2], release))
    assert fetch(folder, release) == {CUBE2: True}


@pytest.mark.parametrize("honours_ranges", [True, False])
@pytest.mark.parametrize("fault", ["cut", "quiet cut", "stall"])
def test_a_cut_download_is_resumed(folder, release, server, monkeypatch, fault, honours_ranges):
    monkeypatch.setattr(sources, "TIMEOUT", 0.5)
    server.faults, server.honours_ranges = [fault], honours_ranges
    fetch(folder, server.url, NEAR)
    assert server.ranges == [None, f"bytes={(release / PART).stat().st_size // 2}-"]
    assert arrived(folder)


@pytest.mark.parametrize("faults", [["cut"] * 9, [500, 503], ["cut", 500, "nothing"], ["endless"]])
def test_passing_faults_are_outlasted(folder, server, faults):
    server.faults = list(faults)
    fetch(folder, server.url, NEAR)
    assert arrived(folder) and not server.faults


def test_a_cut_manifest_is_resumed(folder, server):
    server.suffix, server.faults = ".json", ["cut"]
    fetch(folder, server.url, NEAR)
    assert arrived(folder) and len(server.ranges) == 2


@pytest.mark.parametrize(
    ("fault", "cause", "requests"),
    [(404, "404 Not Found", 1), (500, "500 Internal", 4), ("silence", "timed out", 3), ("nothing", "after 0 bytes", 4)],
)
def test_lasting_faults_are_named(folder, server, monkeypatch, fault, cause, requests):
    monkeypatch.setattr(sources, "TIMEOUT", 0.3)
    server.faults = [fault] * 99
    message = failure(folder, server.url)
    assert message.startswith("fetch-failed") and PART in message and cause in message
    assert len(server.ranges) == requests and not leftovers(folder)


def test_a_source_that_is_not_there_is_named(folder, release):
    with serving(release) as server:
        assert "manifest.json: the server answered 404" in failure(folder, server.url + "/typo")
    assert "fetch-failed" in failure(folder, server.url)
    assert "manifest.json: No such file" in failure(folder, release / "typo")
    (release / PART).unlink()
    assert f"{PART}: No such file" in failure(folder, release)


@pytest.mark.parametrize("address", ["ftp://127.0.0.1/tables", "http://", "http://127.0.0.1:port"])
def test_an_address_that_cannot_work_is_bad_usage(folder, address):
    with pytest.raises(InputError):
        fetch(folder, address)


@pytest.mark.parametrize("spoilt", [False, True])
def test_the_next_run_resumes_unless_what_was_kept_is_wrong(folder, server, spoilt):
    server.faults = ["cut", 404]
    failure(folder, server.url)
    (kept,) = (folder / ".cubetable").glob("*.download/*")
    if spoilt:
        flip(kept)
    expected = [f"bytes={kept.stat().st_size}-"] + [None] * spoilt
    fetch(folder, server.url, NEAR)
    assert server.ranges[2:] == expected and arrived(folder)


@pytest.mark.parametrize("how", ["remove", "age"])
def test_an_abandoned_download_is_cleared(folder, server, how):
    server.faults = ["cut", 404]
    failure(folder, server.url)
    put(folder, PATTERN)
    assert leftovers(folder) == [f"{NEAR}.download"]
    if how == "remove":
        remove_table(folder, NEAR)
    else:
        os.utime(folder / ".cubetable" / f"{NEAR}.download", (0, 0))
        put(folder, PATTERN)
    assert not leftovers(folder)


def test_a_wrong_hash_or_size_is_refused_and_the_old_table_stays(folder, release, server):
    flip(release / PART)
    for address in server.url, release:
        assert f"{PART} does not match" in failure(folder, address)
    os.truncate(release / PART, 1000)
    assert "has 1,000 bytes" in failure(folder, server.url)
    put(folder, NEAR)
    with pytest.raises(TableError):
        fetch(folder, server.url, NEAR, force=True)
    assert arrived(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda plain: zstandard.compress(plain[::-1]), "corners does not match its hash"),
        (lambda plain: zstandard.compress(plain[:-1]), "less than its share"),
        (lambda plain: zstandard.compress(bytes(50 << 20)), "more than its share"),
        (lambda plain: plain, "cannot be unpacked"),
    ],
)
def test_a_file_that_matches_the_manifest_must_still_hold_the_table(folder, release, change, cause):
    packed = change(zstandard.decompress((release / PART).read_bytes()))
    (release / PART).write_bytes(packed)
    with editing(release / "manifest.json") as document:
        document["tables"][NEAR]["files"][0].update(size=len(packed), sha256=hashlib.sha256(packed).hexdigest())
    assert cause in failure(folder, release)
    assert not leftovers(folder)


def first_file(**changes):
    return lambda document: document["tables"][NEAR]["files"][0].update(changes)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (first_file(name="../../../outside"), "not a plain file name"),
        (first_file(name=".."), "not a plain file name"),
        (first_file(name="..\\outside"), "not a plain file name"),
        (lambda document: document["tables"].update({"../outside": document["tables"][NEAR]}), "not a plain file name"),
        (first_file(size=1 << 40), "can hold only 4,327"),
        (first_file(size="big"), "no proper size"),
        (first_file(sha256=None), "not as `cubetable pack` writes it"),
        (lambda document: document["tables"][NEAR]["files"].extend(document["tables"][PATTERN]["files"]), "5 files"),
        (lambda document: document["tables"][NEAR]["attributes"].update(radius=9), "attributes do not match"),
        (lambda document: reseal(document["tables"][NEAR]["attributes"], name="3x3-qtm-near"), "its name is"),
        (lambda document: reseal(document["tables"][NEAR]["attributes"], arrays={}), "no hash for"),
        (lambda document: reseal(document["tables"][NEAR]["attributes"], format_version=2), "table-too-new"),
        (lambda document: document.update(format_version=2), "table-too-new"),
        (lambda document: document.update(tables=[]), "not as `cubetable pack` writes it"),
        (lambda document: document.update(padding=" " * (5 << 20)), "larger than 4 MiB"),
    ],
)
def test_a_bad_manifest_is_refused_before_anything_is_written(folder, release, server, change, cause):
    with editing(release / "manifest.json") as document:
        change(document)
    assert cause in failure(folder, server.url)
    assert not folder.parent.exists() and not server.ranges


def test_a_full_disk_is_foreseen_or_else_cleared_up(folder, server, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in failure(folder, server.url)
    assert not leftovers(folder)
    usage = shutil.disk_usage(folder)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=5000))
    assert failure(folder, server.url).startswith("no-room")

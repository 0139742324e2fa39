import numpy as np
import pytest
from stores import arrays_of, open_table, put

from cubetable.audit import exact, near, pattern
from cubetable.audit.cubes import walks
from cubetable.audit.lookups import audit_lookups
from cubetable.store.metadata import CorruptTable
from cubetable.tables.kinds import LOOKUPS
from cubetable.tables.manage import audit_table as audit


class Copy:
    """A table in memory, to be spoilt."""

    def __init__(self, tables, name):
        table = open_table(tables, name)
        self.spec, self.parameters, self.arrays = table.spec, table.parameters, arrays_of(table)

    def chunks(self, array):
        return np.split(self.arrays[array], self.spec.arrays[array].chunks)

    def array(self, array):
        return self.arrays[array]


def recode(data, bits, old, new):
    """Change every entry of one value."""
    octets = np.arange(256)
    for shift in range(0, 8, bits):
        octets[octets >> shift & (1 << bits) - 1 == old] += new - old << shift
    data.reshape(-1)[:] = np.frombuffer(data.tobytes().translate(bytes(octets.tolist())), np.uint8)


@pytest.fixture(autouse=True)
def smaller_samples(monkeypatch):
    for module, count in (pattern, 10_000), (near, 5000), (exact, 100):
        monkeypatch.setattr(module, "WALKS", count)


@pytest.mark.parametrize("metric", ["htm", "qtm"])
def test_built_tables_pass(run, metric, monkeypatch):
    monkeypatch.setattr(pattern, "SEARCHES", (2, 2, 1, 1))
    names = [f"binary2x2-{metric}", f"2x2-{metric}", f"3x3-{metric}-k0", f"3x3-{metric}-near"]
    names += ["3x3-twophase"] * (metric == "htm")
    assert run("verify", "--deep", *names).stdout == "".join(f"{name}: ok\n" for name in names)


def test_a_search_heeds_just_the_flips_that_an_entry_keeps():
    """Cubes five moves from solved, with two edges then flipped. `k0` keeps no flips, so it cannot show this."""
    search = pattern.Search("htm", base=4, kept_flips=3)
    *_, (cubes, _) = walks(np.random.default_rng(0), 20, 5, "htm")

    def codes(*flipped):
        changed = cubes.copy()
        changed[list(flipped)] ^= 0x10
        return [search.code(cube) for cube in changed.T]

    assert max(codes()) == 1 and codes(3, 11) == codes()
    assert sum(code > 1 for code in codes(2, 11)) >= 15


@pytest.mark.parametrize(("array", "old", "new"), [("first_htm", 7, 8), ("second_qtm", 6, 5), ("middle_htm", 1, 0)])
def test_wrong_values_in_the_twophase_table_are_found(tables, array, old, new):
    table = Copy(tables, "3x3-twophase")
    recode(table.arrays[array][:400], 4, old, new)
    with pytest.raises(CorruptTable, match=f"of {array} holds"):
        audit(table)


def test_wrong_values_under_fresh_hashes_pass_verify_but_not_deep(run, tables, tmp_path):
    arrays = Copy(tables, "2x2-htm").arrays
    arrays["distance"][123456] += 1
    put(tmp_path, "2x2-htm", arrays=arrays)
    assert run("verify", "--tables", str(tmp_path)).exit_code == 0
    result = run("verify", "--deep", "--tables", str(tmp_path))
    assert result.exit_code == 3 and "cubetable build 2x2-htm --force" in result.stderr


@pytest.mark.parametrize(("old", "new"), [(10, 9), (10, 11), (10, 255), (255, 10), (1, 0), (0, 1)])
def test_one_wrong_entry_of_a_full_table_is_found(tables, old, new):
    table = Copy(tables, "binary2x2-qtm")
    distance = table.arrays["distance"]
    distance[(distance == old).argmax()] = new
    with pytest.raises(CorruptTable):
        audit(table)


@pytest.mark.parametrize(("old", "new", "verdict"), [(2, 3, "too high"), (0, 1, "too high"), (3, 2, "too low")])
def test_wrong_codes_in_one_chunk_of_a_pattern_table_are_found(tables, old, new, verdict):
    table = Copy(tables, "3x3-htm-k0")
    recode(table.chunks("codes")[1], 2, old, new)
    with pytest.raises(CorruptTable, match=verdict):
        audit(table)


@pytest.mark.parametrize(("base", "verdict"), [(7, "too low"), (9, "too high"), (30, "deeper than")])
def test_a_wrong_base_is_found(tables, base, verdict):
    table = Copy(tables, "3x3-htm-k0")
    table.parameters["base"] = base
    with pytest.raises(CorruptTable, match=verdict):
        audit(table)


@pytest.mark.parametrize(
    ("array", "old", "new", "verdict"),
    [
        ("corners", 9, 10, "of corners holds"),
        ("corners", 10, 9, "of corners holds"),
        ("core", 4, 3, "core holds 3, too low"),
        ("core", 6, 5, "core is too low"),
        ("core", 5, 6, "core gives the bound 6, too high"),
        ("ball", 2, 3, "ball gives the bound 9, too high"),
        ("ball", 2, 1, "ball is too low"),
        ("ball", 3, 2, "ball is too low"),
    ],
)
def test_wrong_values_in_a_near_table_are_found(tables, array, old, new, verdict):
    table = Copy(tables, "3x3-htm-near")
    recode(table.arrays[array], table.spec.arrays[array].bits, old, new)
    with pytest.raises(CorruptTable, match=verdict):
        near.audit_near(table, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("array", "byte"),
    [(array, 32) for array in LOOKUPS if array not in ("symmetries", "ranks")]
    + [("symmetries", 256 * 20 + 32 * field + 1) for field in range(8)]
    + [
        ("ranks", 2 * (4096 * row + key)) for row, key in ((0, 15), (1, 15), (2, 0o3210), (3, 0o3210), (4, 15), (5, 15))
    ],
)
def test_one_wrong_byte_in_a_look_up_array_is_found(tables, array, byte):
    table = Copy(tables, "3x3-htm-near")
    table.arrays[array].reshape(-1)[byte] ^= 1
    with pytest.raises(CorruptTable, match=f"look-up array {array} is wrong"):
        audit_lookups(table, np.random.default_rng(0))

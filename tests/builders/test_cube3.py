import numpy as np
import pytest
from stores import open_table

from cubetable.builders import coordinates, cube3, frontier
from cubetable.builders.lookups import corner_classes, order_classes, twist_classes
from cubetable.tables.kinds import SPECS

FULL_KEYS = {
    "htm": [1, 1, 4, 34, 333, 3815, 45382, 548562, 6839723],
    "qtm": [1, 1, 2, 19, 141, 1044, 9877, 85019, 754720, 6834503],
}

# Released tables must open for ever, so a change to any of these needs a new format version and a migration.
FORMAT_1 = {
    "2x2-htm": "3d210dce6d9a6603e1186d44a72e0aaf1a9eb971ffbafcf50f8e38b192fba5f0",
    "2x2-qtm": "6c0188d8d925cc70190b302f4765a3bc7d30eb08754c57eda4d889a525d997fc",
    "3x3-htm-k0": "5253109b01c2ecf5c680d54385d895d5d5a04c321f91473062bc1f36812ecceb",
    "3x3-htm-near": "24770b467d6bd481b29ae197ac7ebde398fb1780c1b4e9846a8265d548b73a6a",
    "3x3-qtm-k0": "bbb99a08966ceffee4db17c95f5a6f5d16d9e6ffde02c89c08db1ffd6ce09773",
    "3x3-qtm-near": "9b8b3298819489efa18910091ec32bb673a3a01213085840eeeb7d7663c35456",
    "3x3-twophase": "4548589a9efa46e8bd3297de004b19900bc71c2b2a5918996806b23647813b33",
    "binary2x2-htm": "b8b2cac73edc61e2b871ca86ed0f9a08e0b2925fc451fdc87471783254680b89",
    "binary2x2-qtm": "d71f306108fc8c5112279f6337850862afd6ebae7d9e851155d0ae5846d93069",
}


@pytest.mark.parametrize("name", FORMAT_1)
def test_format_1_is_as_it_was_released(tables, name):
    assert open_table(tables, name, rehash=True).attributes["sha256"] == FORMAT_1[name]


def test_k0_has_the_counts_of_nissy_core(tables):
    histogram = open_table(tables, "3x3-htm-k0").attributes["arrays"]["codes"]["histogram"]
    assert histogram == [5473562, 34776317, 68566704, 8750867]


def test_the_numbers_of_classes():
    assert [len(each().representatives) for each in (corner_classes, twist_classes, order_classes)] == [3393, 168, 2768]


@pytest.mark.parametrize(
    "name", [name for name, each in vars(coordinates).items() if type(each) is coordinates.Coordinate]
)
def test_each_sample_has_its_own_value(name):
    coordinate = getattr(coordinates, name)
    samples = coordinate.samples()
    assert np.array_equal(coordinate.of(samples), np.arange(len(samples)))


@pytest.mark.parametrize("metric", FULL_KEYS)
def test_the_full_keys_at_each_depth(metric, tmp_path):
    search = frontier.Frontier(cube3.pattern_space(metric), len(FULL_KEYS[metric]), 2, tmp_path, lambda share: None)
    assert [layer.keys for layer in search.layers] == FULL_KEYS[metric]


def test_the_bytes_depend_on_neither_threads_nor_files_and_fold_into_a_smaller_table(tmp_path, monkeypatch):
    def first_chunk(kept, threads):
        search = frontier.Frontier(cube3.pattern_space("qtm"), 8, threads, tmp_path, lambda share: None)
        chunk, histogram = next(search.chunks(SPECS[f"3x3-qtm-k{kept}"].arrays["codes"], kept, [0] * 7 + [1, 2], 3))
        codes = (chunk[:, :, None] >> np.array([0, 2, 4, 6], np.uint8) & 3).reshape(261, -1)[:, : 34650 << kept]
        assert histogram == np.bincount(codes.ravel()).tolist()
        assert min(histogram) > 0
        return codes.reshape(261, 34650, -1).min(2)

    plain = first_chunk(0, threads=1)
    monkeypatch.setattr(frontier, "SPILL_KEYS", 100)
    assert np.array_equal(first_chunk(2, threads=3), plain)
    assert list(tmp_path.iterdir())

from hashlib import sha256

import numpy as np
import pytest

from cubetable.builders.full import full_distances

HISTOGRAMS = {
    ("binary2x2", "qtm"): [64, 312, 1344, 5754, 23418, 82842, 245800, 509436, 530644, 189472, 8560],
    ("binary2x2", "htm"): [64, 456, 2538, 14472, 70528, 284576, 688176, 489060, 47680, 96],
    ("2x2", "htm"): [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644],
    ("2x2", "qtm"): [1, 6, 27, 120, 534, 2256, 8969, 33058, 114149, 360508, 930588, 1350852, 782536, 90280, 276],
}
# The binary tables' hashes come from a separate program. The others pin the documented order of the index.
HASHES = {
    ("binary2x2", "qtm"): "d1d98ee13e662d99b23b78d4f1988d070e0cd554140c4a72bf5bdf186670c266",
    ("binary2x2", "htm"): "bad75e364310abe821dc6a9eb28b6cb49d162a9c143c5abd039f46e21bfe3311",
    ("2x2", "htm"): "6f12771a5ef57bd1984dbc292148a3734b223bae49502abba466edf95e71345b",
    ("2x2", "qtm"): "fbdabebd1fdcff96d67d4f0b2426a0fb031bc522120befb374b2a1a96c06e037",
}


@pytest.mark.parametrize("table", HISTOGRAMS, ids="-".join)
def test_a_full_table_has_its_known_contents(table):
    shares = []
    distance, histogram = full_distances(*table, shares.append)
    assert histogram == np.bincount(distance, minlength=256).tolist()
    assert [count for count in histogram[:255] if count] == HISTOGRAMS[table]
    assert sha256(distance).hexdigest() == HASHES[table]
    assert shares == sorted(shares)
    assert shares[-1] == 1

import pytest

import cubetable
from cubetable.errors import with_keywords


@pytest.mark.parametrize(
    ("written", "respelt"),
    [
        ("--max-depth must be 0 or more: add --all or --plus", "`max_depth` must be 0 or more: add `all` or `plus`"),
        ("use --format moves.", 'use `format="moves"`.'),
        ("--table 3x3-qtm-k0 isn't --distance 19's", "`table=\"3x3-qtm-k0\"` isn't `distance=19`'s"),
        ("Mend it with: cubetable build 2x2-htm --force", None),
        ("""not ' --all', " --all", `query --resume` or /my--folder""", None),
    ],
)
def test_flags_become_keywords_but_commands_and_quotations_stay(written, respelt):
    assert with_keywords(written) == (respelt or written)


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        (lambda solver: solver.solve("R", max_depth=-1), "`max_depth`"),
        (lambda solver: solver.solve("RUF" * 8), '`format="moves"`'),
        (lambda solver: solver.solve("R", cancel=True), "`cancel`"),
        (lambda solver: solver.distance("0x000055", auf=True), "`auf`"),
        (lambda solver: solver.distances(["R"], timeout=-1), "`timeout`"),
        (lambda solver: solver.bounds([7], format="moves"), "`format`"),
        (lambda solver: solver.random_cubes(distance=21), "`distance=21`"),
        (lambda solver: cubetable.Solver(threads=0), "`threads`"),
        (lambda solver: cubetable.apply(["RUF" * 8], "R"), '`format="moves"`'),
        (lambda solver: cubetable.build(memory="lots"), "`memory`"),
    ],
)
def test_pythons_errors_name_keywords(tables, call, keyword):
    with pytest.raises(cubetable.CubetableError) as caught:
        call(cubetable.Solver(tables))
    assert keyword in str(caught.value) == caught.value.message
    assert "--" not in caught.value.message

"""Every kind of file gives its cubes, however it was saved."""

import io
import json
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from cubetable.errors import InputError
from cubetable.formats.files import lines
from cubetable.formats.files.rows import Reading
from cubetable.formats.files.source import read_source
from cubetable.formats.reading import read_cube

SAMPLES = Path(__file__).parents[2] / "data" / "files"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
TEXTS = [name for name in EXPECTED if not name.endswith(".npy")]
SCRAMBLE = "R U2 F' L D B2 U'"
STICKERS = "BURBURLBDFDDDRLLFLFLRFFFFUUUBBDDLUUBRRDRLRLBRBLUDBUDFF"
FACES = [STICKERS[at : at + 9] for at in range(0, 54, 9)]
TIMER = "No.;Time;Comment;Scramble;Date;P.1\r\n"


class Dribble(io.BytesIO):
    """A pipe that gives a byte at a time."""

    def read(self, size=-1):
        return super().read(1)

    def seekable(self):
        return False


def rows(data, kind=io.BytesIO, notices=None, **options):
    with ExitStack() as stack:
        stream = kind(data.encode() if isinstance(data, str) else data)
        return list(read_source(stream, Reading(**options), stack, ([] if notices is None else notices).append).rows)


def cubes(data, kind=io.BytesIO, **options):
    """Each row's puzzle and stickers, or its error's code, or the puzzle that it is skipped for."""
    reading, found = Reading(**options), []
    for row in rows(data, kind, **options):
        try:
            found.append(row.puzzle if reading.skips(row) else reading.cube(row)[:2])
        except InputError as error:
            found.append(error.code)
    return found


def cube(source, puzzle=None):
    return read_cube(source, puzzle=puzzle)[:2]


def expected(name):
    return [
        each.get("skipped") or cube(each.get("same_as", each.get("index")), each["puzzle"]) for each in EXPECTED[name]
    ]


def saved(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def net(faces):
    up, right, front, down, left, back = ([" ".join(face[at : at + 3]) for at in (0, 3, 6)] for face in faces)
    belt = ["  ".join(row) for row in zip(left, front, right, back, strict=True)]
    return "\n".join([*(" " * 7 + row for row in up), *belt, *(" " * 7 + row for row in down)]) + "\n"


@pytest.mark.parametrize("kind", [io.BytesIO, Dribble])
@pytest.mark.parametrize("name", EXPECTED)
def test_samples(name, kind):
    assert cubes((SAMPLES / name).read_bytes(), kind) == expected(name)


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n\n"])
def test_encodings_and_line_ends(name, encoding, newline):
    text = (SAMPLES / name).read_text().replace("\n", newline)
    assert cubes(text.encode(encoding), Dribble) == expected(name)


@pytest.mark.parametrize(
    "text",
    [
        "id;SCRAMBLE\n1;R U\n;\n2;F2\n",
        "Practice, January\n\nid\t Cube \n1\tR U\n2\tF2\n",
        'sep=,\n"id","state"\n"1","R U"\n"",""\n"2","F2"',
        "scramble\nR, U\n# a comment\nF2\n",
        "id,scramble,\n1,R U,\nid,scramble,\n#2,F2,,\n",
        "#,scramble\n1,R U\n2,F2\n",
        "# id,scramble\n1,R U\n2,F2\n",
        "# a list: cube, scramble\nR U\nF2\n",
        'note,scramble\n"two\nlines", "R U"\n"a, b" ,F2\n',
        'note\tscramble\n"oops\tR U\n"fine" then\tF2\n',
        "```csv\nid,scramble\n1,R U\n# rested, then\n2,F2\n```\n",
        '// exported\n{"cube": "R U"}\n{"cube": "F2"}\n',
        '"R, U"\n"F2"\n',
        '{"Scramble": "R U"}\n\n{"cube": "F2", "scramble": null}\n',
        '[\n {"cube": "R U"},\n {"cube": "F2"}\n]\n',
        '[\n "R U",\n "F2"\n]\n',
    ],
)
def test_files_as_people_save_them(text):
    assert cubes(text) == [cube("R U"), cube("F2")]


def test_lines_are_those_of_the_file():
    found = rows('title\n\nnote,scramble\n"a\r\nb",R\n\nc,U\n')
    assert [(row.line, row.cells["note"]) for row in found] == [(4, "a\nb"), (7, "c")]


def test_a_bare_quote_in_a_timer_comment_swallows_no_row():
    comments = ['"wow', "plain", 'wow"', '"so" good', '"x"', '"a;b"', '"two\r\nlines ""q"""', '"']
    found = rows(TIMER + "".join(f"{n};9.1;{text};R U;2026-01-02 18:00:11;9.1\r\n" for n, text in enumerate(comments)))
    assert [row.cube for row in found] == ["R U"] * 8
    assert [row.cells["Comment"] for row in found] == [*comments[:5], "a;b", 'two\nlines "q"', '"']


def test_a_row_that_may_have_lost_part_of_its_cube_is_an_error():
    assert cubes("id,scramble\n1,R, U\n2,\n3\n4,F\n") == ["syntax", "syntax", "syntax", cube("F")]


def test_bad_json_lines_cost_only_themselves():
    text = '{"cube": "R\n{"id": 2}\n{"cube": null}\n' + "[" * 5000 + '\n{"cube": "U"}\n'
    assert cubes(text) == ["syntax", "no-column", "syntax", "syntax", cube("U")]


def test_choosing_the_column():
    text, notices = "cube,scramble,Moves\nGAN,R,U\n", []
    assert [row.cube for row in rows(text, notices=notices)] == ["R"]
    assert "--column" in notices[0]
    assert cubes(text, column="moves") == [cube("U")]
    assert cubes('{"alg": "U", "cube": "R"}', column="alg") == [cube("U")]


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ("id,moves\n1,R U F\n", {}, "'moves'.*--column"),
        ("id,scramble\n1,R\n", {"column": "alg"}, "'alg'.*'scramble'"),
        ("cube,cube\nR,U\n", {}, "two columns"),
        ("R U\nF\n".encode("utf-16-le"), {}, "--encoding"),
        ("R U\nF\n".encode("utf-16")[:-1], {}, "cut short"),
        ("R\n", {"encoding": "klingon"}, "klingon"),
        (b"PK\3\4 a workbook", {}, "save it as CSV"),
        ('{"session1":[[[0,1],"R', {}, "cut short"),
        ('{"session1":[],"properties":{"sessionData":"{"}}', {}, "damaged"),
        (saved(np.zeros((3, 53), np.uint8)), {}, r"\(3, 53\)"),
        (saved(np.zeros((3, 54), np.uint8))[:-1], {}, "cut short"),
        (saved(np.zeros((3, 54), np.uint8))[:30], {}, "damaged"),
        (saved(np.array([None])), {}, "object"),
        (saved(np.arange(54) // 9), {}, "--puzzle binary2x2"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(data, options, words):
    with pytest.raises(InputError, match=words):
        rows(data, **options)


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(lines, "LONGEST", 1000)
    with pytest.raises(InputError, match="line 2 has more than"):
        rows("R\n" + "U " * 1000)


def test_bytes_that_are_not_text():
    data = "note,scramble\ncafé,R\n,R’\n".encode("cp1252")
    first, second = rows(data)
    assert first.cells["note"].encode(errors="surrogateescape") == b"caf\xe9"
    with pytest.raises(InputError, match="--encoding"):
        Reading().cube(second)
    assert cubes(data, encoding="windows-1252") == [cube("R"), cube("R'")]


@pytest.mark.parametrize(
    "text",
    [
        net(FACES),
        "# scanned\n" + "\n\n".join(FACES),
        "\n".join(STICKERS[at : at + 3] for at in range(0, 54, 3)),
        json.dumps(list(STICKERS), indent=1),
    ],
)
def test_a_cube_over_several_lines_is_one_cube(text):
    assert cubes(text) == [cube(SCRAMBLE)]


def test_a_misread_net_is_never_taken_for_moves():
    assert cubes(net(["U" + FACES[0][1:], *FACES[1:]])) == ["colour-count"]
    assert cubes("\n".join([FACES[0][1:], *FACES[1:]])) == ["length"]
    assert cubes(net(FACES) + "\nR U2\n" + net(FACES) + "U U U\n") == [
        cube(SCRAMBLE),
        cube("R U2"),
        cube(SCRAMBLE),
        "length",
    ]


@pytest.mark.parametrize(("text", "count"), [("R U", 6), ("R U", 12), ("R U F", 9), ("[R U, F D]", 6), ("R U F D'", 6)])
def test_short_scrambles_are_not_taken_for_a_net(text, count):
    assert cubes(f"{text}\n" * count) == [cube(text)] * count


def test_format_moves_keeps_lines_apart():
    assert cubes("\n".join(FACES), format="moves") == [cube(face) for face in FACES]


def test_a_timer_export_skips_other_puzzles():
    kinds = {"1": {"opt": {"scrType": "skbso"}}, "2": {"opt": {"scrType": "pll"}}, "3": {"opt": {"scrType": "222o"}}}
    export = {f"session{n}": [[[0, 1], "R U", "", 0]] for n in (1, 2, 3)} | {"session4": [["torn"]]}
    text = json.dumps({"properties": {"sessionData": json.dumps(kinds)}, **export}, indent=2)
    assert cubes(text) == ["skbso", cube("R U"), cube("R U", "2x2"), "syntax"]
    assert cubes(text, puzzle="2x2") == ["skbso", "3x3", cube("R U", "2x2"), "3x3"]


def test_a_column_says_the_puzzle():
    assert cubes("event_id,scramble\n222,R\nskewb,R\n") == [cube("R", "2x2"), "skewb"]
    assert cubes("Puzzle,scramble\n2x2,R\n4x4,R\n17,R\n") == [cube("R", "2x2"), "4x4", cube("R")]


@pytest.mark.parametrize(
    "change", [np.asfortranarray, np.float32, lambda a: a.astype(">i8"), lambda a: a.reshape(-1, 6, 9).copy("F")]
)
def test_arrays_in_any_layout(change):
    array = np.tile(np.load(SAMPLES / "stickers.npy"), (300, 1))
    assert cubes(saved(change(array))) == expected("stickers.npy") * 300


def test_the_whole_array_decides_whether_it_is_binary():
    binary, coloured = [0] * 12 + [1] * 12, list(cube("R", "2x2")[1])
    assert cubes(saved(np.array([binary], bool))) == [cube("0" * 12 + "1" * 12)]
    assert cubes(saved(np.array([binary, coloured]))) == ["colour-count", cube("R", "2x2")]

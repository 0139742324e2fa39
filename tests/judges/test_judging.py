import random
from collections import Counter
from pathlib import Path

import pytest

from cubetable.cube.legality import fault
from cubetable.cube.moves import NAMES, turn
from cubetable.cube.state import solved
from cubetable.errors import InputError
from cubetable.judges import sdut2606, tokens, zoj2477
from cubetable.judges.judging import BinaryJudge, NetJudge
from cubetable.tables.cache import TableCache

JUDGES = ["sdut2606", "zoj2477"]
DATA = Path(__file__).parents[1] / "data"


def sample(name):
    return (DATA / f"{name}.in").read_text(), (DATA / f"{name}.out").read_text()


def nets(*scrambles):
    cubes = [turn(solved(3), map(NAMES.index, moves.split())) for moves in scrambles]
    return zoj2477.write_input(cubes, ["wbgyro"] * len(cubes))


@pytest.mark.parametrize("name", JUDGES)
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: ("\n\n" + text.replace("\n", " \t\n\n")).encode(),
        lambda text: " ".join(text.split()).encode(),
    ],
    ids=["clean", "windows", "utf-16", "blank-lines", "one-line"],
)
def test_the_known_output_byte_for_byte(run, tmp_path, name, save):
    text, output = sample(name)
    (tmp_path / "in").write_bytes(save(text))
    (tmp_path / "out").write_bytes(save(output))
    for result in run("judge", name, input=save(text)), run("judge", name, str(tmp_path / "in")):
        assert (result.exit_code, result.stdout_bytes) == (0, output.encode())
    result = run("judge", name, str(tmp_path / "in"), "--check", str(tmp_path / "out"))
    assert (result.exit_code, result.stdout) == (0, "accepted\n")


def test_zoj2477_needs_no_table(run, tmp_path):
    assert run("judge", "zoj2477", "--tables", str(tmp_path), input=nets("R2 L")).stdout == "3\n0 -1\n2 1\n2 1\n"
    assert not list(tmp_path.iterdir())


def with_line(text, number, line):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[: number - 1], line, *lines[number:]])


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("sdut2606", lambda text: "", "line 1: the input is empty"),
        ("sdut2606", lambda text: "\nT" + text, "line 2: the input must begin with the number of cases"),
        ("sdut2606", lambda text: "-" + text, "line 1: the input must begin with the number of cases"),
        ("sdut2606", lambda text: "99999999" + text, "over the limit of 1,000,000"),
        ("sdut2606", lambda text: with_line(text, 9, "0 2 0 0\n"), "case 2, line 9: '2' is not a sticker"),
        ("sdut2606", lambda text: with_line(text, 14, "0110\n"), "case 3, line 14: '0110' is not a sticker"),
        ("sdut2606", lambda text: text[:-8], "case 20, line 120: the input is cut short, after 20 of"),
        ("sdut2606", lambda text: with_line(text, 1, "19\n"), "case 20, line 116: the input goes on"),
        ("zoj2477", lambda text: text[:-4], "case 20, line 201: the input is cut short, after 52 of"),
        ("zoj2477", lambda text: with_line(text, 1, "21\n"), "case 21, line 201: the input is cut short, after 0 of"),
        ("zoj2477", lambda text: text + "end\n", "case 21, line 202: the input goes on"),
        ("zoj2477", lambda text: with_line(text, 14, "c a ?\n"), "case 2, line 14: a cube needs six letters"),
        ("zoj2477", lambda text: with_line(text, 14, ""), "case 2, line "),
        ("zoj2477", lambda text: with_line(text, 14, "c a \xe9\n"), "case 2, line 14: this is not UTF-8"),
    ],
)
def test_bad_input_names_the_case_and_line(run, name, spoil, message):
    result = run("judge", name, input=spoil(sample(name)[0]).encode("latin-1"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_input_past_the_limit_is_refused(run, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_BYTES", 100)
    result = run("judge", "zoj2477", input=nets("R"))
    assert result.exit_code == 2
    assert "over the limit" in result.stderr


def test_centres_of_one_colour_cannot_be_solved():
    cube = bytearray(solved(3))
    cube[4], cube[9] = cube[9], cube[4]
    assert NetJudge().answer(zoj2477.write_input([bytes(cube)], ["abcdef"])) == "-1\n"


INPUTS = {"sdut2606": sdut2606.write_input([0x55, 0x17]), "zoj2477": nets("R2", "R U F L D B")}
SIX = "6\n3 -1\n5 -1\n0 -1\n1 -1\n4 -1\n2 -1\n"


@pytest.mark.parametrize(
    ("name", "output", "verdict"),
    [
        ("sdut2606", "1\nIMPOSSIBLE!\n", "accepted"),
        ("sdut2606", "3\nIMPOSSIBLE!\n", "case 1, line 1: not shortest"),
        ("sdut2606", "0\nIMPOSSIBLE!\n", "case 1, line 1: does not solve"),
        ("sdut2606", "1\n\n7\n", "case 2, line 3: does not solve"),
        ("sdut2606", "1\nIMPOSSIBLE\n", "case 2, line 2: wrong answer"),
        ("sdut2606", "1\n", "case 2, line 1: cut short"),
        ("sdut2606", "1\nIMPOSSIBLE!\n0\n", "case 3, line 3: too long"),
        ("zoj2477", "2\n2 1\n2 1\n-1\n", "accepted"),
        ("zoj2477", "2\n2 -1\n2 -1\n-1\n", "accepted"),
        ("zoj2477", "2\n2 1\n2 -1\n-1\n", "case 1, line 1: does not solve"),
        ("zoj2477", "0\n-1\n", "case 1, line 1: does not solve"),
        ("zoj2477", "4\n2 1\n2 1\n0 1\n0 -1\n-1\n", "case 1, line 1: not shortest"),
        ("zoj2477", "-1\n-1\n", "case 1, line 1: wrong answer"),
        ("zoj2477", "2\n2 1\n6 1\n-1\n", "case 1, line 3: wrong answer: '6 1' is not a turn"),
        ("zoj2477", "Case 1:\n", "case 1, line 1: wrong answer: 'Case'"),
        ("zoj2477", "2\n2 1\n2 1\n" + SIX, "case 2, line 4: wrong answer: this cube needs more than 5 turns"),
        ("zoj2477", "2\n2 1\n2\n", "case 1, line 3: cut short"),
        ("zoj2477", "", "case 1, line 1: cut short"),
        ("zoj2477", "2\n2 1\n2 1\n-1\n-1\n", "case 3, line 5: too long"),
    ],
)
def test_check(run, tmp_path, name, output, verdict):
    (tmp_path / "in").write_text(INPUTS[name])
    result = run("judge", name, str(tmp_path / "in"), "--check", "-", input=output)
    assert result.stdout.startswith(verdict)
    assert result.exit_code == (verdict != "accepted")


def generated(run, name, count, seed=1):
    result = run("judge", name, "--generate", str(count), "--seed", str(seed))
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize("seed", range(3))
def test_generate_covers_every_binary_distance_and_both_impossible_kinds(run, seed):
    text = generated(run, "sdut2606", BinaryJudge.KINDS, seed)
    answers = dict(zip(sdut2606.read_input(text), run("judge", "sdut2606", input=text).stdout.split(), strict=True))
    assert set(answers.values()) == {*map(str, range(11)), "IMPOSSIBLE!"}
    assert {index.bit_count() % 4 == 0 for index in answers if answers[index] == "IMPOSSIBLE!"} == {True, False}


@pytest.mark.parametrize("seed", range(3))
def test_generate_covers_every_3x3_distance_and_impossible_kind(run, seed):
    text = generated(run, "zoj2477", NetJudge.KINDS, seed)
    lengths = [line for line in run("judge", "zoj2477", input=text).stdout.splitlines() if " " not in line]
    assert Counter(lengths) == Counter("012345") + Counter({"-1": 6})
    faults = Counter(map(fault, zoj2477.read_input(text)))
    assert faults == {None: 8, "twisted-corner": 1, "flipped-edge": 1, "parity": 1, "impossible-piece": 1}


@pytest.mark.parametrize("name", JUDGES)
def test_a_seed_decides_the_input(run, name):
    assert generated(run, name, 40) == generated(run, name, 40) != generated(run, name, 40, seed=2)
    assert "or more to cover all" in run("judge", name, "--generate", "3").stderr


def test_input_is_written_as_the_judges_write_it():
    text = sample("sdut2606")[0]
    assert sdut2606.write_input(sdut2606.read_input(text)) == text
    assert nets("R U' F").splitlines() == [
        "1",
        "",
        *["      g g g", "      w w w", "      r r o"],
        *["w o y g g r w g y b b b", "r r y g g r w b b w o o", "r r o y y r w b b w o o"],
        *["      b b g", "      y y o", "      y y o"],
    ]


@pytest.mark.parametrize(
    "arguments", [["--seed", "1"], ["--check", "-"], ["-", "--generate", "5"], ["--generate", "0"], ["missing.in"]]
)
def test_options_that_cannot_work(run, arguments):
    assert run("judge", "zoj2477", *arguments, input=nets("R")).exit_code == 2


@pytest.mark.parametrize("name", JUDGES)
def test_a_mangled_file_gets_a_verdict_or_a_message(tables, name):
    judge = BinaryJudge(TableCache(tables)) if name == "sdut2606" else NetJudge()
    rng, outcomes = random.Random(1), set()
    for _ in range(400):
        files = list(sample(name))
        which = rng.randrange(2)
        at = rng.randrange(rng.choice([4, len(files[which])]))
        junk = rng.choice(["", " ", "-", "0", "1", "²", "\0", "w", "\n", "9" * 5000])
        files[which] = files[which][:at] + junk + files[which][at + rng.randrange(3) :]
        try:
            outcomes.add("wrong" if judge.check(*files) else "accepted")
        except InputError as error:
            assert "line " in error.message
            outcomes.add("refused")
    assert outcomes == {"accepted", "wrong", "refused"}

"""`cubetable judge`: the input and output of two contest problems."""

import sys
from pathlib import Path
from typing import BinaryIO

import click

from ..errors import usage
from ..judges.judging import BinaryJudge, NetJudge
from ..judges.tokens import MAX_CASES, read_text
from ..tables.cache import TableCache
from .common import no_build_option, notify, tables_option


@click.command("judge")
@click.argument("name", type=click.Choice(["sdut2606", "zoj2477"], case_sensitive=False))
@click.argument("path", type=click.File("rb"), required=False)
@click.option("--check", type=click.File("rb"), metavar="OUTPUT", help="Judge this output (- for standard input).")
@click.option("--generate", type=click.IntRange(1, MAX_CASES), metavar="N", help="Write an input of N cases.")
@click.option("--seed", type=click.IntRange(0), metavar="S", help="The same seed generates the same input.")
@no_build_option
@tables_option
def judge_command(
    name: str,
    path: BinaryIO | None,
    check: BinaryIO | None,
    generate: int | None,
    seed: int | None,
    no_build: bool,
    tables: Path | None,
) -> None:
    """Answer, check or generate the input of a contest problem.

    sdut2606 is the two-colour 2x2, and zoj2477 the 3x3 within five quarter turns. The input is PATH, or standard input.

    \b
    cubetable judge zoj2477 --generate 100 --seed 1 > cases.in
    cubetable judge zoj2477 cases.in
    ./mine < cases.in | cubetable judge zoj2477 cases.in --check -
    """
    judge = BinaryJudge(TableCache(tables, not no_build, notify)) if name == "sdut2606" else NetJudge()
    if generate is not None:
        if path is not None or check is not None:
            raise usage("--generate writes an input to standard output, so it takes no PATH and no --check")
        if generate < judge.KINDS:
            notify(f"there are {judge.KINDS} kinds of case: it takes --generate {judge.KINDS} or more to cover all")
        click.echo(judge.generate(generate, seed).encode(), nl=False)
        return
    if seed is not None:
        raise usage("--seed goes with --generate")
    source = path or sys.stdin.buffer
    if check is source:
        raise usage("the input and --check cannot both be standard input: give the input as a file")
    text = read_text(source, "input")
    if check is None:
        # Bytes, so that lines end as the judge's do on every platform.
        click.echo(judge.answer(text).encode(), nl=False)
        return
    fault = judge.check(text, read_text(check, "output"))
    click.echo(fault or "accepted")
    if fault:
        sys.exit(1)

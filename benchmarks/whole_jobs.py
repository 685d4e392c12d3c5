"""Time the jobs that people wait for, each in turns with its yardstick.

    python benchmarks/whole_jobs.py CORPUS TDOKU_LIBRARY

One call is also timed against rustoku, if that is installed. Peak memory needs GNU time.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from classic_sets import EASY, HARD, SPARSE, Grids, as_text, sample
from peer import Tdoku
from turns import in_turns

import nonet
from nonet.native import _classic9 as _kernel

MILLION = 1_000_000
COMMAND = Path(sys.executable).with_name("nonet")

Row = tuple[str, str, str]
"""The job, what was measured, and the target."""


def each(solve: Callable[[str], Any], lines: list[str]) -> Callable[[], list[Any]]:
    return lambda: [solve(line) for line in lines]


def one_call(corpus: Path) -> Iterator[Row]:
    for name in (SPARSE, HARD):
        lines = as_text(sample(corpus / name, 300, 1)).decode().split()
        ours, bare = in_turns(
            200, each(nonet.solve, lines), each(lambda line: _kernel.solve_one(0, line, 1, None), lines)
        )
        call, extra = (seconds / len(lines) * 1e6 for seconds in (ours.median(), ours.seconds_over(bare)))
        job = f"`solve(string)`, {Path(name).stem}"
        yield job, f"{call:.1f} µs, {extra:.1f} µs over the bare kernel call", "at most 5 µs over"
        if find_spec("rustoku"):
            ours, theirs = in_turns(3, each(nonet.solve, lines), each(import_module("rustoku").solve, lines))
            if ours.result != theirs.result:
                raise SystemExit("the answers differ from rustoku's")
            yield job, f"{ours.speed_over(theirs):.0f}x rustoku's speed", "20x"


def big_file(puzzles: Grids, tdoku: Tdoku) -> Iterator[Row]:
    text = as_text(puzzles)
    with TemporaryDirectory() as folder:
        source, target, usage = (Path(folder, name) for name in ("big.txt", "out.txt", "usage"))

        def solve_file(*options: str, wrapper: tuple[str | Path, ...] = ()) -> None:
            target.unlink(missing_ok=True)
            with target.open("wb") as output:
                subprocess.run([*wrapper, COMMAND, "solve", source, *options], stdout=output, check=True)

        source.write_bytes(text)
        peer, one, every = in_turns(
            3, partial(tdoku.counts, text, 1), partial(solve_file, "--threads=1"), solve_file
        )
        if not nonet.check_many(target.read_text().split(), puzzles).all():
            raise SystemExit("the command gave a wrong answer")
        times = f"{every.median():.2f} s, or {one.median():.2f} s on one thread; tdoku {peer.median():.2f} s"
        yield "`nonet solve big.txt > out.txt`, a million easy puzzles", times, "faster than tdoku"

        for millions in (1, 10):
            with source.open("wb") as file:
                file.writelines([text] * millions)
            solve_file(wrapper=("/usr/bin/time", "-f", "%M", "-o", usage))
            yield (
                f"Its peak memory, {millions} million",
                f"{int(usage.read_text()) / 1024:.0f} MB",
                "under 200 MB",
            )


def check_with_numpy(answers: Grids, puzzles: Grids) -> Any:
    """The quickest plain NumPy check that we know: each unit's digits as bits, ORed together."""
    bits = (np.uint16(1) << np.ascontiguousarray(answers.T)).reshape(3, 3, 3, 3, -1)
    right = ((puzzles == 0) | (puzzles == answers)).all(axis=1)
    for unit in ((2, 3), (0, 1), (1, 3)):
        right &= (np.bitwise_or.reduce(bits, axis=unit) == 0b1111111110).all(axis=(0, 1))
    return right


def check_by_sorting(answers: Grids, puzzles: Grids) -> Any:
    """The usual NumPy check: each unit, sorted, is 1 to 9."""
    rows = answers.reshape(-1, 9, 9)
    boxes = answers.reshape(-1, 3, 3, 3, 3).swapaxes(2, 3).reshape(-1, 9, 9)
    right = ((puzzles == 0) | (puzzles == answers)).all(axis=1)
    for units in (rows, rows.swapaxes(1, 2), boxes):
        right &= (np.sort(units, axis=2) == np.arange(1, 10, dtype=np.uint8)).all(axis=(1, 2))
    return right


def bulk_check(puzzles: Grids) -> Iterator[Row]:
    answers = nonet.solve_many(puzzles).solutions
    answers[::100, 40] = 5
    checks = (nonet.check_many, check_by_sorting, check_with_numpy)
    ours, *others = in_turns(3, *(partial(check, answers, puzzles) for check in checks))
    for theirs, method in zip(others, ("sorting", "bit masks"), strict=True):
        if (ours.result != theirs.result).any():
            raise SystemExit("the verdicts differ from NumPy's")
        speed = f"{ours.median() * 1e3:.0f} ms, {ours.speed_over(theirs):.1f}x NumPy with {method}"
        yield "`check_many`, a million answers", speed, "10x"


def start_up(puzzles: Grids) -> Iterator[Row]:
    commands = [COMMAND, "solve", as_text(puzzles[:1]).strip()], [sys.executable, "-c", "pass"]
    ours, bare = in_turns(
        40, *(partial(subprocess.run, line, capture_output=True, check=True) for line in commands)
    )
    measured = f"{ours.median() * 1e3:.0f} ms, {bare.speed_over(ours):.1f}x `python -c pass`"
    yield "`nonet solve PUZZLE` in a pipe", measured, "at most 6x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help=f"a folder with {EASY}, {SPARSE} and {HARD}")
    parser.add_argument("tdoku", type=Path, help="tdoku's shared library")
    args = parser.parse_args()
    tdoku, easy = Tdoku(args.tdoku), sample(args.corpus / EASY, MILLION, 1)

    print("| Job | Measured | Target |\n| --- | --- | --- |")
    for rows in (one_call(args.corpus), bulk_check(easy), start_up(easy), big_file(easy, tdoku)):
        for row in rows:
            print("| {} | {} | {} |".format(*row), flush=True)


if __name__ == "__main__":
    main()

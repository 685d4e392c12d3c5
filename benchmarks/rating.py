"""The rater's accuracy and speed, beside a ready-built skfr. docs/rating.md has the results.

    python benchmarks/rating.py LABELLED --skfr PATH

LABELLED has a puzzle on each line, then its rating by Sudoku Explainer 1.2.1, as in `PUZZLE 7.1/1.2/1.2`.
"""

from __future__ import annotations

import argparse
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from turns import in_turns

import nonet
from nonet.generation import generate_many

Values = NDArray[np.float64]


def labelled(path: Path) -> tuple[list[str], Values]:
    rows = [line.split() for line in path.read_text().splitlines() if line.strip()]
    values = [float(row[1].removeprefix("ED=").partition("/")[0]) for row in rows]
    return [row[0] for row in rows], np.array(values)


def by_skfr(program: Path, puzzles: list[str]) -> Values:
    with TemporaryDirectory() as folder:
        Path(folder, "in.txt").write_text("".join(f"{puzzle}\n" for puzzle in puzzles))
        subprocess.run([program.resolve(), "--input=in"], cwd=folder, check=True, capture_output=True)
        rated = dict(zip(*labelled(Path(folder, "in_rat.txt")), strict=True))
    return np.array([rated.get(puzzle, np.nan) for puzzle in puzzles])


def agreement(values: Values, labels: Values) -> str:
    tenths = np.rint(10 * abs(values - labels))
    return f"{np.mean(tenths == 0):.2%} exact, {np.mean(tenths <= 2):.2%} within 0.2"


def compare(name: str, puzzles: list[str], labels: Values | None, args: argparse.Namespace) -> None:
    programs = {"nonet": partial(nonet.rate_many, puzzles, threads=1)}
    programs["nonet, all cores"] = partial(nonet.rate_many, puzzles)
    if args.skfr:
        programs["skfr"] = partial(by_skfr, args.skfr, puzzles)
    timings = dict(zip(programs, in_turns(args.turns, *programs.values()), strict=True))
    print(f"{name}: {len(puzzles):,} puzzles")
    for program, timing in timings.items():
        facts = [f"{len(puzzles) / timing.median():,.0f} a second"]
        facts += [f"{timing.speed_over(timings['skfr']):.1f}x skfr"] if args.skfr else []
        facts += [] if labels is None else [agreement(timing.result, labels)]
        print(f"  {program:<18}{', '.join(facts)}", flush=True)


def hardest(path: Path, count: int) -> None:
    boards = list(nonet.read(path))
    values, seconds = [], []
    for board in boards[:: max(len(boards) // count, 1)][:count]:
        start = perf_counter()
        values.append(nonet.rate(board).value)
        seconds.append(perf_counter() - start)
    print(f"{path.name}: {len(values)} puzzles, rated {min(values)} to {max(values)}")
    print(f"  a median of {np.median(seconds):.2f} s each, and at most {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--skfr", type=Path, help="skfr's executable")
    parser.add_argument("--random", type=int, default=3000, help="how many random minimal puzzles")
    parser.add_argument("--hardest", type=Path, help="a list of puzzles that need nested chains")
    parser.add_argument("--sample", type=int, default=30, help="how many of those")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    compare(args.labelled.name, *labelled(args.labelled), args)
    boards = generate_many(args.random, seed=args.seed)
    compare("random minimal", ["".join(map(str, b.cells)).replace("0", ".") for b in boards], None, args)
    if args.hardest:
        hardest(args.hardest, args.sample)


if __name__ == "__main__":
    main()

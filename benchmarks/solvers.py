"""Time the `sat` and `cpsat` backends against the textbook programs, one puzzle at a time.

    python benchmarks/solvers.py CORPUS

The programs take turns on the same seeded symmetric copies. nonet is timed through `nonet.solve` on a
string, with its parsing, its answer check and the renewal of its solvers. A textbook program gets a
parsed board. Every answer is checked outside the timed region.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from classic_sets import HARD, SPARSE, sample
from textbook import solve_with_cpsat, solve_with_pysat

import nonet
from nonet import Board

SETS = {"17-clue": SPARSE, "11+": HARD}
TEXTBOOK = "textbook"
TURN = 50
"""Puzzles that one program solves before the next takes over."""


class Race(NamedTuple):
    puzzles: int
    baseline: Callable[[Board], Any]
    targets: dict[str, float]


RACES = {
    "sat": Race(500, solve_with_pysat, {"17-clue": 60, "11+": 10}),
    "cpsat": Race(100, solve_with_cpsat, {"17-clue": 2, "11+": 8}),
}


def race(spec: str, baseline: Callable[[Board], Any], boards: list[Board]) -> dict[str, float]:
    """Mean seconds a puzzle for the backend and the baseline. The first board only warms them up."""
    programs = {spec: partial(nonet.solve, backend=spec), TEXTBOOK: baseline}
    puzzles = {name: list(map(str, boards)) if name == spec else boards for name in programs}
    for name, solve in programs.items():
        solve(puzzles[name][0])
    seconds = dict.fromkeys(programs, 0.0)
    for first in range(1, len(boards), TURN):
        for name, solve in programs.items():
            start = perf_counter()
            answers = list(map(solve, puzzles[name][first : first + TURN]))
            seconds[name] += perf_counter() - start
            for answer, board in zip(answers, boards[first : first + TURN], strict=True):
                if answer is None or not nonet.is_solution(answer if name == spec else Board(answer), board):
                    raise SystemExit(f"{name} gave a wrong answer for {board}")
    return {name: total / (len(boards) - 1) for name, total in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help=f"a folder with {' and '.join(SETS.values())}")
    parser.add_argument(
        "--backend", action="append", metavar="SPEC", help="a sat or cpsat spec (default: both)"
    )
    parser.add_argument("--puzzles", type=int, help="from each set (default: 500 for sat, 100 for cpsat)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    specs = args.backend or list(RACES)
    if any(spec.partition(":")[0] not in RACES for spec in specs):
        parser.error("--backend takes sat or cpsat, with any options")
    if args.puzzles is not None and args.puzzles < 1:
        parser.error("--puzzles must be 1 or more")

    print("| Backend | Set | ms a puzzle | Textbook, ms | Speed-up | Target |")
    print("| --- | --- | --- | --- | --- | --- |")
    for spec in specs:
        count, baseline, targets = RACES[spec.partition(":")[0]]
        for label, file in SETS.items():
            grids = sample(args.corpus / file, (args.puzzles or count) + 1, args.seed)
            seconds = race(spec, baseline, [Board(grid.tobytes()) for grid in grids])
            ratio = seconds[TEXTBOOK] / seconds[spec]
            verdict = f"{targets[label]}x, {'met' if ratio >= targets[label] else 'missed'}"
            print(
                f"| {spec} | {label} | {seconds[spec] * 1e3:.2f} | {seconds[TEXTBOOK] * 1e3:.1f} "
                f"| {ratio:.1f}x | {verdict} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

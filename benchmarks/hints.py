"""Solve published variants in steps, and time hints and the making of puzzles to order.

    python benchmarks/hints.py CORPUS [--sets NAME...] [--solves SECONDS | --orders]

CORPUS holds variants/NAME.jsonl. Each hint is one call of `nonet.hint`, which solves the puzzle afresh and
proves it unique. Hints are timed from the start, and from grids with a third and with two thirds of the
empty cells filled. --solves counts the puzzles that named techniques solve alone, within so many seconds
each. Outside the timed region every step is held against the published solution, and every generated
puzzle is rated.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import nonet
from nonet import Board
from nonet.analysis.cores.wording import RATINGS as LAST_RESORTS
from nonet.analysis.technique_names import NAMES
from nonet.techniques.rating import grade_of

TARGET_HINT, TARGET_ORDER = 0.02, 10
HINT_TIMEOUT = 10
GRADES = ("easy", "medium", "hard", "expert", "extreme")
BOOK = 200
SETS = ("killers", "approachable", "fpuzzles", "recent")
NAMED = [name for name in NAMES if name not in ("one rule", *LAST_RESORTS)]

Published = tuple[Board, Board]
"""A puzzle and a solution."""


def published(corpus: Path, name: str) -> list[Published]:
    """The puzzles that are not known to have several solutions, or none."""
    found = []
    for row in map(
        json.loads, (corpus / "variants" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    ):
        if row["solution"] and row.get("unique", True) and row.get("checked") in (None, "unique"):
            with warnings.catch_warnings(action="ignore", category=nonet.NonetWarning):
                puzzle = Board.parse(row.get("puzzle") or row["input"]).applied
            ranks = (puzzle.layout.rank_of(int(symbol)) for symbol in row["solution"])
            found.append((puzzle, puzzle.with_cells(ranks)))
    return found


def check(step: nonet.Step, solution: Board) -> None:
    placed = all(solution[cell] == digit for cell, digit in step.placements)
    if not placed or any(solution[cell] == digit for cell, digit in step.eliminations):
        sys.exit(f"a wrong step: {step}")


def summary(seconds: Sequence[float]) -> str:
    return f"median {median(seconds):.4f} s, 9 in 10 under {quantiles(seconds, n=10)[-1]:.3f} s"


def time_hints(puzzles: Sequence[Published], share: float) -> float:
    """A hint that runs out of time counts with the time that it took."""
    rng, seconds, late = random.Random(1), [], 0
    for puzzle, solution in puzzles:
        pairs = zip(puzzle.cells, solution.cells, strict=True)
        progress = puzzle.with_cells(given or digit * (rng.random() < share) for given, digit in pairs)
        start, step = perf_counter(), None
        try:
            step = nonet.hint(puzzle, progress=progress, timeout=HINT_TIMEOUT)
        except nonet.TimeLimit:
            late += 1
        seconds.append(perf_counter() - start)
        if step:
            check(step, solution)
    print(f"hints, {share:.0%} filled: {summary(seconds)}, slowest {max(seconds):.2f} s, {late} out of time")
    return median(seconds)


def count_solves(puzzles: Sequence[Published], timeout: float) -> None:
    grades: Counter[str] = Counter()
    lengths, late, with_chains, checked = [], 0, 0, 0
    for puzzle, solution in puzzles:
        solve: list[nonet.Step] = []
        try:
            solve.extend(nonet.steps(puzzle, techniques=NAMED, timeout=timeout))
            lengths.append(len(solve))
            grades[grade_of(max(step.rating for step in solve))] += 1
            with_chains += any(step.technique == "forcing chain" for step in solve)
        except nonet.TimeLimit:
            late += 1
        except (nonet.Unreachable, nonet.MultipleSolutions):
            pass
        for step in solve:
            check(step, solution)
        checked += len(solve)
    print(f"  named techniques alone solve {len(lengths)} of {len(puzzles)}; {late} ran out of time")
    print(f"  {with_chains} take a forcing chain; the median is {median(lengths or [0]):g} steps")
    print("  " + ", ".join(f"{grades[grade]} {grade}" for grade in GRADES) + f"; {checked:,} steps held")


def time_command(*arguments: object) -> tuple[float, str]:
    start = perf_counter()
    command = [sys.executable, "-m", "nonet", *map(str, arguments)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return perf_counter() - start, output


def time_orders() -> float:
    """Whole processes, start-up included, for three seeds."""
    medians = []
    for symmetry in ([], ["--symmetry", "rotate180"]):
        runs = [
            time_command("generate", "-n", BOOK, "--grade", "all", "--seed", seed, *symmetry)
            for seed in range(3)
        ]
        for _, output in runs:
            lines = output.split()
            if [nonet.rate(line).grade for line in lines] != [
                grade for grade in GRADES for _ in range(BOOK // 5)
            ]:
                sys.exit("a puzzle is not of its grade")
            if len({nonet.solve(line) for line in lines}) < BOOK:
                sys.exit("two puzzles have the same answer")
        medians.append(median(seconds for seconds, _ in runs))
        print(f"generate -n {BOOK} --grade all {' '.join(symmetry)}: {medians[-1]:.2f} s")
    with TemporaryDirectory() as folder:
        runs = [
            time_command("book", "-n", BOOK, "--seed", seed, "-o", Path(folder, "a.pdf")) for seed in range(3)
        ]
    print(f"book -n {BOOK}: {median(seconds for seconds, _ in runs):.2f} s")
    return max(medians)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS, metavar="NAME")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--solves", type=float, metavar="SECONDS", help="count whole solves instead")
    instead.add_argument("--orders", action="store_true", help="time puzzles to order instead")
    args = parser.parse_args()
    if args.orders:
        return report(f"{BOOK} puzzles", time_orders(), TARGET_ORDER)
    for name in args.sets:
        print(name, flush=True)
        puzzles = published(args.corpus, name)
        if args.solves:
            count_solves(puzzles, args.solves)
        else:
            report("a hint", max(time_hints(puzzles, share) for share in (0, 1 / 3, 2 / 3)), TARGET_HINT)
    return None


def report(what: str, seconds: float, target: float) -> None:
    print(f"{what}: {seconds:.3f} s, target {target} s: {'met' if seconds < target else 'MISSED'}")


if __name__ == "__main__":
    main()

"""Time hints on published variants, and the making of puzzles to order.

    python benchmarks/hints.py CORPUS [--each-solve SECONDS]

CORPUS holds variants/fpuzzles.jsonl. Each hint is one call of `nonet.hint`, which solves the puzzle afresh
and proves it unique. Hints are timed from the start, and from grids with a third and with two thirds of the
empty cells filled. Outside the timed region every step is held against the published solution, and every
generated puzzle is rated.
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

TARGET_HINT, TARGET_ORDER = 0.2, 10
HINT_TIMEOUT = 10
GRADES = ("easy", "medium", "hard", "expert", "extreme")
BOOK = 200

Published = tuple[Board, Board]
"""A puzzle and a solution."""


def published(corpus: Path) -> list[Published]:
    rows = map(json.loads, (corpus / "variants" / "fpuzzles.jsonl").read_text(encoding="utf-8").splitlines())
    with warnings.catch_warnings(action="ignore", category=nonet.NonetWarning):
        return [(Board.parse(row["puzzle"]), Board.parse(row["solution"])) for row in rows]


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


def time_solves(puzzles: Sequence[Published], timeout: float) -> None:
    """Most first hints need no SAT solver, so this times the steps that do."""
    techniques: Counter[str] = Counter()
    by_cores, finished = [], 0
    for puzzle, solution in puzzles:
        try:
            start = perf_counter()
            for step in nonet.steps(puzzle, timeout=timeout):
                if step.technique.startswith(("combined", "large core", "trial")):
                    by_cores.append(perf_counter() - start)
                techniques[step.technique] += 1
                check(step, solution)
                start = perf_counter()
            finished += 1
        except (nonet.TimeLimit, nonet.MultipleSolutions):
            pass
    print(
        f"whole solves: {finished} of {len(puzzles)} within {timeout:g} s each, {techniques.total():,} steps"
    )
    print(f"  {len(by_cores):,} steps from cores: {summary(by_cores)}")
    print("  " + ", ".join(f"{name} {count:,}" for name, count in techniques.most_common(6)))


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
    parser.add_argument("--each-solve", type=float, metavar="SECONDS", help="time whole solves instead")
    args = parser.parse_args()
    puzzles = published(args.corpus)
    if args.each_solve:
        return time_solves(puzzles, args.each_solve)
    hint = max(time_hints(puzzles, share) for share in (0, 1 / 3, 2 / 3))
    order = time_orders()
    for what, seconds, target in (("a hint", hint, TARGET_HINT), (f"{BOOK} puzzles", order, TARGET_ORDER)):
        print(f"{what}: {seconds:.3f} s, target {target} s: {'met' if seconds < target else 'MISSED'}")
    return None


if __name__ == "__main__":
    main()

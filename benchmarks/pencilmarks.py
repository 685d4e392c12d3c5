"""How many hard pencilmark puzzles a backend solves and proves unique within a time limit.

    python benchmarks/pencilmarks.py CORPUS

One of the two sets defeats plain search, and the other linear programming. The puzzles are seeded symmetric
copies of a seeded sample, and every answer is checked outside the timed region.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path
from statistics import median
from time import perf_counter

import nonet
from nonet import Board
from nonet.generation import shuffled

SETS = ("pencilmark_gurobi_hard.txt", "pencilmark_minisat_bt_1m_plus.txt")


def timed(board: Board, backend: str, timeout: float) -> float | None:
    """The seconds to a correct answer, or None if time ran out."""
    start = perf_counter()
    try:
        answer = nonet.solve(board, unique=True, threads=1, backend=backend, timeout=timeout)
    except nonet.TimeLimit:
        return None
    seconds = perf_counter() - start
    if not nonet.is_solution(answer, board):
        raise SystemExit(f"{backend} gave a wrong answer for {board}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help=f"a folder with {' and '.join(SETS)}")
    parser.add_argument("--backend", action="append", metavar="SPEC", help="default: auto and native")
    parser.add_argument("--puzzles", type=int, default=20, help="at most, from each set (default: 20)")
    parser.add_argument("--timeout", type=float, default=10, help="seconds a puzzle (default: 10)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.puzzles < 1:
        parser.error("--puzzles must be 1 or more")
    for file in SETS:
        if not (args.corpus / file).is_file():
            parser.error(f"{args.corpus} has no {file}")

    print(f"| Set | Backend | Solved in {args.timeout:g} s | Median of those, s | Slowest of those, s |")
    print("| --- | --- | --- | --- | --- |")
    for file in SETS:
        chance, puzzles = random.Random(args.seed), list(nonet.read(args.corpus / file))
        drawn = chance.sample(puzzles, min(args.puzzles, len(puzzles)))
        boards = [shuffled(board, chance.getrandbits(32)) for board in drawn]
        for backend in args.backend or ("auto", "native"):
            outcomes = [timed(board, backend, args.timeout) for board in boards]
            times = [seconds for seconds in outcomes if seconds is not None]
            spread = f"{median(times):.3f} | {max(times):.3f}" if times else " | "
            print(f"| {Path(file).stem} | {backend} | {len(times)} of {len(boards)} | {spread} |", flush=True)


if __name__ == "__main__":
    main()

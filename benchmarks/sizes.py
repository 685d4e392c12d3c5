"""Classic boards from 6x6 to 16x16: `auto` beside CaDiCaL, through `sat`.

    python benchmarks/sizes.py

Each puzzle is solved and proved unique, warm, on one thread and from a parsed Board. The two take turns.
"""

from __future__ import annotations

import argparse
from functools import partial
from statistics import geometric_mean, median
from time import perf_counter

import numpy as np
from turns import in_turns

import nonet
from nonet.generation import shuffled

SIDES = (6, 8, 10, 12, 14, 15, 16)
DISGUISES = 5
TURNS = 3


def row(size: int, minimal: bool, count: int, seed: int) -> str:
    originals = [nonet.generate(size, seed=f"{seed} {number}", minimal=minimal) for number in range(count)]
    boards = [shuffled(board, copy) for copy in range(DISGUISES) for board in originals]
    ours, theirs = [], []
    for board in boards:
        for times, spec in ((ours, "auto"), (theirs, "sat")):
            start = perf_counter()
            nonet.solve(board, unique=True, threads=1, backend=spec)
            times.append(perf_counter() - start)
    array = np.array([board.cells for board in boards], np.uint8)
    [batch] = in_turns(TURNS, partial(nonet.solve_many, array, threads=1, backend="auto"))
    ratio = geometric_mean(theirs[1:]) / geometric_mean(ours[1:])
    return f"{median(ours) * 1e3:.3f} | {batch.median() / len(boards) * 1e3:.3f} | {ratio:.0f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--puzzles", type=int, default=8, help=f"of each kind, each in {DISGUISES} disguises")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print("| Side |", *(f"{kind}: `solve`, ms | `solve_many` | Over `sat` |" for kind in ("Minimal", "Easy")))
    print("| --- " * 7 + "|")
    for size in SIDES:
        figures = (row(size, minimal, args.puzzles, args.seed) for minimal in (True, False))
        print(f"| {size} |", " | ".join(figures), "|", flush=True)


if __name__ == "__main__":
    main()

"""Time `solve_many` against tdoku: limit 2, the same seeded symmetric copies, in turns.

    python benchmarks/native.py CORPUS TDOKU_LIBRARY

nonet's time includes allocating, writing and checking every answer.
Any difference in the counts stops the run.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from classic_sets import EASY, HARD, SPARSE, Grids, as_text, sample
from peer import Tdoku
from turns import in_turns

import nonet
from nonet.solvers import get_backend

Solver = Callable[..., nonet.BatchResult]

SETS = {  # The puzzles to draw, and the least multiple of tdoku's speed that is acceptable.
    EASY: (200_000, 5),
    SPARSE: (60_000, 4),
    "magictour_top1465.txt": (20_000, 2.2),
    HARD: (4_000, 1.7),
    "forum_hardest_1106.txt": (3_000, 1.5),
    "serg_multi_solution.txt": (60_000, 1.5),
}


def against_tdoku(solve: Solver, puzzles: Grids, tdoku: Tdoku, floor: float, turns: int) -> list[str]:
    peer, ours = in_turns(
        turns, partial(tdoku.counts, as_text(puzzles), 2), partial(solve, puzzles, threads=1)
    )
    if (peer.result != ours.result.counts).any():
        raise SystemExit("the counts differ from tdoku's")
    speed = ours.speed_over(peer)
    each = [f"{timing.median() / len(puzzles) * 1e6:.3g}" for timing in (peer, ours)]
    return [*each, f"{speed:.1f}x", f"{floor}x, {'met' if speed >= floor else 'missed'}"]


def scaling(solve: Solver, puzzles: Grids, turns: int) -> list[str]:
    """Two threads over one; and two processes that share nothing, which is all that the machine can give."""
    puzzles = np.tile(puzzles, (4, 1))
    alone = partial(solve, puzzles, threads=1)

    def two_processes() -> None:
        children = [get_context("fork").Process(target=alone) for _ in range(2)]
        for child in children:
            child.start()
        for child in children:
            child.join()

    one, threads, processes = in_turns(turns, alone, partial(solve, puzzles, threads=2), two_processes)
    return [f"{threads.speed_over(one):.2f}x", f"{2 * processes.speed_over(one):.2f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help=f"a folder with {', '.join(SETS)}")
    parser.add_argument("tdoku", type=Path, help="tdoku's shared library")
    parser.add_argument("--backend", default="native", help="such as native:isa=portable")
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    tdoku = Tdoku(args.tdoku)

    print(f"{get_backend(args.backend).version()}; microseconds a puzzle; medians of {args.turns} turns\n")
    print("| Set | tdoku | nonet | Speed-up | Floor | Two threads | Two processes |\n" + "| --- " * 7 + "|")
    solve = partial(nonet.solve_many, limit=2, backend=args.backend)
    for name, (count, floor) in SETS.items():
        puzzles = sample(args.corpus / name, count, args.seed)
        cells = against_tdoku(solve, puzzles, tdoku, floor, args.turns) + scaling(solve, puzzles, args.turns)
        print(f"| {Path(name).stem} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

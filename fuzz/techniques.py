"""Holds every Python step against the solution, and the Python rating against the C++ one.

    python fuzz/techniques.py puzzles.txt
    nonet generate -n 1000 | python fuzz/techniques.py /dev/stdin

The exit status is 1 if a step is unsound or two ratings differ.
"""

from __future__ import annotations

import sys

import nonet
from nonet.techniques.grid import SolvingGrid
from nonet.techniques.rating import rate_steps
from nonet.techniques.table import named_steps


def faults_of(board: nonet.Board) -> list[str]:
    solution = nonet.solve(board, unique=True)
    steps = list(named_steps(SolvingGrid(board, is_unique=True)))
    faults = [
        f"unsound: {step}"
        for step in steps
        if any(solution[cell] != digit for cell, digit in step.placements)
        or any(solution[cell] == digit for cell, digit in step.eliminations)
    ]
    in_python, native = rate_steps(board, steps), nonet.rate(board)
    return faults if in_python == native else [*faults, f"{in_python!r} in Python, but {native!r}"]


def main(path: str) -> int:
    puzzles = failures = 0
    for puzzles, board in enumerate(nonet.read(path), 1):
        for fault in (faults := faults_of(board)):
            print(f"puzzle {puzzles}: {fault}", flush=True)
        failures += bool(faults)
    print(f"{puzzles} puzzles, {failures} with a fault")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

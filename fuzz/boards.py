"""Random variant boards on several backends, which must agree.

    python fuzz/boards.py --boards 100000

Each board has rules that a planted grid obeys, now and then one that it does not, and some of its digits.
A backend that takes threads answers on one and on two, in slices so short that both have work.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import nonet
from nonet import Board
from nonet.generation import shuffled
from nonet.native import propagation
from nonet.solvers import get_backend
from nonet.solvers.threads import searching_on

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from rule_cases import CASES, Draw

MOST_LISTED = 5
SIDES = (4, 9, *(4, 6) * 9)
BACKENDS = ("sat", "propagate", "propagate:learning=always", "propagate:learning=never")


def random_board(seed: int, size: int) -> Board:
    draw = Draw(seed, size)
    givens = [0] * size**2
    givens[draw.randrange(size, size**2)] = draw.randint(1, size)
    planted = shuffled(nonet.solve(Board(givens)), seed).cells
    digit_at = dict(zip(draw.all, planted, strict=True))
    rules, wanted = [], draw.randint(1, size + 2)
    while len(rules) < wanted:
        with suppress(nonet.ParseError):  # A path that is walled in repeats a cell, which some rules refuse.
            rule, holds = CASES[draw.choice(sorted(CASES))](draw)
            if holds(digit_at) or draw.random() < 0.02:
                rules.append(rule)
    share = draw.random() / 2
    return Board([digit * (draw.random() < share) for digit in planted], rules=rules)


def answer(board: Board, backend: str, threads: int) -> list[tuple[int, ...]] | None:
    """All the solutions, or None if there are many."""
    with searching_on(threads):
        found = [grid.cells for grid in islice(nonet.iter_solutions(board, backend=backend), MOST_LISTED)]
    return sorted(found) if len(found) < MOST_LISTED else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--boards", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--backend", action="append", help=f"default: {', '.join(BACKENDS)}")
    parser.add_argument("--side", type=int, choices=sorted({*SIDES}), help="default: a mix")
    args = parser.parse_args()
    propagation.WORK_A_SLICE = 5000
    ways = [
        (spec, threads)
        for spec in args.backend or BACKENDS
        for threads in ((1, 2) if get_backend(spec).capabilities.threads else (1,))
    ]
    tally: Counter[str] = Counter()
    for seed in range(args.first_seed, args.first_seed + args.boards):
        board = random_board(seed, args.side or SIDES[seed % len(SIDES)])
        first, *others = (answer(board, *way) for way in ways)
        if any(other != first for other in others):
            raise SystemExit(f"seed {seed}: the backends disagree on {board!r}")
        tally["several" if first is None or len(first) > 1 else "one" if first else "none"] += 1
    print("the backends agree; boards by their solutions:", dict(tally))


if __name__ == "__main__":
    main()

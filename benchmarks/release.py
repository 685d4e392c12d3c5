"""Time `auto` beside an earlier release of nonet, on classic boards other than 9x9.

    python benchmarks/release.py PYTHON small              # 6x6 to 16x16, solved and proved unique
    python benchmarks/release.py PYTHON gecode CORPUS      # also 25x25, 36x36, giants: a first solution

PYTHON is an interpreter that has the release installed. Each side runs in a process of its own, warm, on one
thread and from parsed Boards, and they take turns. Every answer is checked outside the timed region.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean, median
from subprocess import PIPE, Popen
from time import perf_counter

import numpy as np
from large_boards import SETS, read_set, tabulate

import nonet
from nonet import Board
from nonet.generation import random_fill, shuffled

SIDES = (6, 8, 10, 12, 14, 15, 16)
TARGET = 10
TURN = 5
"""Small puzzles that one side solves before the other takes over."""


def serve() -> None:
    """One side: a JSON line of boards and options in, and a line of seconds and answers out."""

    def timed(board: Board, options: dict) -> tuple[float, tuple[int, ...] | None]:
        start = perf_counter()
        try:
            cells = nonet.solve(board, **options).cells
        except TimeoutError:
            cells = None
        return perf_counter() - start, cells

    def in_bulk(boards: list[Board]) -> list[tuple[float, list[int]]]:
        puzzles = np.array([board.cells for board in boards], np.uint8)
        start = perf_counter()
        solutions = nonet.solve_many(puzzles, threads=1, backend="auto").solutions
        seconds = (perf_counter() - start) / len(boards)
        return [(seconds, cells) for cells in solutions.tolist()]

    for boards, options in map(json.loads, sys.stdin):
        parsed = [Board(cells, box=tuple(box)) for cells, box in boards]
        results = in_bulk(parsed) if options.get("bulk") else [timed(board, options) for board in parsed]
        print(json.dumps(results), flush=True)


def times(side: Popen[str], boards: list[Board], **options: object) -> list[float | None]:
    """The seconds to each correct answer, or None where time ran out."""
    print(json.dumps([[(board.cells, board.box) for board in boards], options]), file=side.stdin, flush=True)
    results = json.loads(side.stdout.readline())
    for board, (_, cells) in zip(boards, results, strict=True):
        if cells and not nonet.is_solution(board.with_cells(cells), board):
            raise SystemExit(f"{side.args[0]} gave a wrong answer for {board}")
    return [seconds if cells else None for seconds, cells in results]


def race_small(ours: Popen[str], theirs: Popen[str], count: int, seed: int) -> None:
    print("| Side | Puzzles | Median, ms | Release, ms | Geometric mean | Target | In total | solve_many |")
    print("| --- " * 8 + "|")
    for size in SIDES:
        for kind, minimal in (("easy", False), ("minimal", True)):
            originals = [nonet.generate(size, seed=f"{seed} {n}", minimal=minimal) for n in range(count)]
            boards = [shuffled(board, copy) for copy in range(TURN) for board in originals]
            new, old = [], []
            for start in (0, *range(0, len(boards), TURN)):
                new += times(ours, boards[start : start + TURN], backend="auto", unique=True)
                old += times(theirs, boards[start : start + TURN], backend="auto", unique=True)
            del new[:TURN], old[:TURN]  # The first turn only warms up.
            in_bulk = [sum(times(side, boards, bulk=True)) for side in (ours, theirs) * 2][2:]
            ratio = geometric_mean(old) / geometric_mean(new)
            print(
                f"| {size} | {kind} | {median(new) * 1e3:.3f} | {median(old) * 1e3:.2f} | {ratio:.1f}x "
                f"| {TARGET}x, {'met' if ratio >= TARGET else 'missed'} | {sum(old) / sum(new):.1f}x "
                f"| {in_bulk[1] / in_bulk[0]:.1f}x |",
                flush=True,
            )


def race_large(programs: dict[str, tuple[Popen[str], str]], boards: dict[str, Board], timeout: float) -> None:
    for side, backend in programs.values():
        times(side, [random_fill(25, 0.45, seed=seed) for seed in range(3)], backend=backend)  # Warms up.
    rows = (
        (name, [times(side, [board], backend=spec, timeout=timeout)[0] for side, spec in programs.values()])
        for name, board in boards.items()
    )
    tabulate(list(programs), rows, timeout)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("python", help="an interpreter with the release installed")
    parser.add_argument("set", choices=["small", *SETS])
    parser.add_argument("corpus", type=Path, nargs="?", default=Path(), help="the folder of public sets")
    parser.add_argument(
        "--puzzles", type=int, default=10, help=f"of each small kind, each in {TURN} disguises"
    )
    parser.add_argument("--timeout", type=float, default=3, help="seconds a large board (default: 3)")
    parser.add_argument("--sat", action="store_true", help="time today's sat on the large boards too")
    parser.add_argument(
        "--seed", type=int, default=1, help="for the disguises; 0 leaves large boards as published"
    )
    args = parser.parse_args()
    isolated = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with ExitStack() as stack:
        ours, theirs = (
            stack.enter_context(
                Popen([python, __file__, "--serve"], stdin=PIPE, stdout=PIPE, text=True, env=env)
            )
            for python, env in ((sys.executable, None), (args.python, isolated))
        )
        if args.set == "small":
            race_small(ours, theirs, args.puzzles, args.seed)
            return
        programs = {"auto": (ours, "auto"), "release": (theirs, "auto")} | (
            {"sat": (ours, "sat")} if args.sat else {}
        )
        race_large(programs, read_set(args.corpus, args.set, args.seed), args.timeout)


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main()

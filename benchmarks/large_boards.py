"""Time `auto` on large boards, beside textbook CP-SAT where that has a chance.

    python benchmarks/large_boards.py CORPUS 25x25     # total time for 100 boards, 45% filled
    python benchmarks/large_boards.py CORPUS 36x36     # how many of 10, 50% filled, in a minute each
    python benchmarks/large_boards.py CORPUS gecode    # 18 hard 25x25s, beside `sat`
    python benchmarks/large_boards.py CORPUS giants    # time and peak memory, each in a new process

The programs take turns on the same seeded symmetric copies. Every answer is checked outside the timed region.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

from textbook import solve_with_cpsat

import nonet
from nonet import Board
from nonet.generation import random_fill, shuffled

SETS = {
    "25x25": "lloyd_amos/inst25x25_45_*.txt",
    "gecode": "gecode_minizinc/*.dzn",
    "36x36": "alldiff_ls/inst36x36_50_*.txt",
    "49x49": "alldiff_ls/inst49x49_50_*.txt",
    "giants": "giant/sudoku-*.txt",
}
Program = Callable[[Board, float], Board | None]


def auto(board: Board, timeout: float) -> Board:
    return nonet.solve(board, threads=1, backend="auto", timeout=timeout)


def sat(board: Board, timeout: float) -> Board:
    return nonet.solve(board, backend="sat", timeout=timeout)


def textbook(board: Board, timeout: float) -> Board | None:
    cells = solve_with_cpsat(board, timeout)
    return None if cells is None else Board(cells, box=board.box)


def timed(program: Program, board: Board, timeout: float) -> float | None:
    """The seconds to a correct answer, or None if time ran out."""
    start = perf_counter()
    try:
        answer = program(board, timeout)
    except TimeoutError:
        return None
    seconds = perf_counter() - start
    if answer is None or not nonet.is_solution(answer, board):
        raise SystemExit(f"{program.__name__} gave a wrong answer for {board}")
    return seconds


def shown(seconds: float | None) -> str:
    return "out of time" if seconds is None else f"{seconds:.3f}"


def race(programs: list[Program], boards: dict[str, Board], timeout: float) -> None:
    for program in programs:
        program(random_fill(16, 0.4, seed=0), 60)  # Imports and warms up.
    rows = (
        (name, [timed(program, board, timeout) for program in programs]) for name, board in boards.items()
    )
    tabulate([program.__name__ for program in programs], rows, timeout)


def tabulate(programs: list[str], results: Iterable[tuple[str, list[float | None]]], timeout: float) -> None:
    print("| Board |", *(f"{program}, s |" for program in programs))
    print("| --- |", *("--- |" for _ in programs))
    rows = []
    for name, row in results:
        rows.append(row)
        print(f"| {name} |", *(f"{shown(seconds)} |" for seconds in row), flush=True)
    columns = list(zip(*rows, strict=True))
    print("| Solved |", *(f"{len(rows) - column.count(None)} of {len(rows)} |" for column in columns))
    print("| Total |", *(f"{sum(seconds or timeout for seconds in column):.2f} |" for column in columns))


def time_and_memory(board: Board, timeout: float) -> tuple[float | None, float]:
    """Seconds, and the peak megabytes of this process plus those of its solver process, if it had one."""
    from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage

    seconds = timed(auto, board, timeout)
    peak = getrusage(RUSAGE_SELF).ru_maxrss + getrusage(RUSAGE_CHILDREN).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def weigh(boards: dict[str, Board], timeout: float) -> None:
    print("| Board | auto, s | Peak MB |\n| --- | --- | --- |")
    for name, board in boards.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, megabytes = process.submit(time_and_memory, board, timeout).result()
        print(f"| {name} | {shown(seconds)} | {megabytes:.0f} |", flush=True)


def read_set(corpus: Path, name: str, seed: int, only: str = "*") -> dict[str, Board]:
    """The boards of side 25 and up, as symmetric copies unless the seed is 0."""
    boards = {
        path.stem: next(nonet.read(path)) for path in sorted(corpus.glob(SETS[name])) if path.match(only)
    }
    if not boards:
        raise SystemExit(f"{corpus} has no {SETS[name]} that matches {only}")
    return {
        stem: shuffled(board, seed) if seed else board for stem, board in boards.items() if board.size >= 25
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="a folder with lloyd_amos/, alldiff_ls/ and giant/")
    parser.add_argument("set", choices=SETS)
    parser.add_argument("--only", default="*", metavar="GLOB", help="just the files whose names match")
    parser.add_argument("--alone", action="store_true", help="leave the peer out")
    parser.add_argument("--timeout", type=float, default=60, help="seconds a board (default: 60)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    boards = read_set(args.corpus, args.set, args.seed, args.only)
    if args.set == "giants":
        weigh(boards, args.timeout)
    else:
        peer = sat if args.set == "gecode" else textbook
        race([auto] if args.alone else [auto, peer], boards, args.timeout)


if __name__ == "__main__":
    main()

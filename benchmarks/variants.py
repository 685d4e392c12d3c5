"""Variant puzzles, beside the Interactive Sudoku Solver (ISS).

    python benchmarks/variants.py CORPUS --iss ISS
    python benchmarks/variants.py CORPUS --set iss --backend cpsat

Both solvers work on one thread, from a parsed puzzle, and remember nothing of it between turns: for iss_more,
nonet forgets every automaton and table of a rule. ISS has its default settings and times itself inside node.
Both are warmed up first, and take turns puzzle by puzzle. Their answers must agree, with each other and with
any that is recorded. A solver that runs out of time counts as taking the limit.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from threading import Timer
from time import perf_counter
from typing import Any, NamedTuple

from setters_boards import as_iss, everyday_killer, half_set

import nonet
from nonet import Board, TimeLimit
from nonet.solvers import Deadline, checked, get_backend

COLLECTIONS = {"tarek": "TAREK_ALL", "mathemagic": "MATHEMAGIC_KILLERS", "iss": None}
SETS = ("fpuzzles", "killers", "tarek", "counting", "candidates", "mathemagic", "iss", "iss_more")
COUNT_LIMIT = 2000
QUICK = 0.3
"""A solver that needs fewer seconds than this for a puzzle runs it several times."""


class Puzzle(NamedTuple):
    name: str
    board: Board
    iss_text: str
    task: str = "unique"
    solution: tuple[int, ...] | None = None
    """The recorded one, if it is known to be the only one."""
    is_cold: bool = False
    """Whether nonet's caches are emptied first."""


class Run(NamedTuple):
    seconds: float
    answer: int | None
    """The number of solutions or of true candidates; None if it failed."""
    failure: str = "out of time"


def read_set(corpus: Path, name: str) -> Iterator[Puzzle]:
    if name in ("killers", "counting", "candidates"):
        make, task = (everyday_killer, "unique") if name == "killers" else (half_set, name)
        for seed, board in enumerate(map(make, range(40 if name == "killers" else 20))):
            yield Puzzle(f"seed {seed}", board, as_iss(board), task)
        return
    if name == "iss_more":
        for row in map(json.loads, (corpus / "iss_more.jsonl").read_text("utf-8").splitlines()):
            board = Board.parse(row["canonical"], applied_only=True)
            yield recorded(row, board, row["canonical"], True)._replace(is_cold=True)
        return
    file = corpus / ("fpuzzles.jsonl" if name == "fpuzzles" else "iss.jsonl")
    for row in map(json.loads, file.read_text("utf-8").splitlines()):
        if name == "fpuzzles":
            yield recorded(
                row, Board.parse(row["url"], applied_only=True), row["as_iss"], bool(row["unique"])
            )
        elif COLLECTIONS[name] in row["collections"] or (name == "iss" and row["solution"]):
            yield recorded(
                row,
                Board.parse(row["canonical"], applied_only=True),
                row["canonical"],
                row["checked"] == "unique",
            )


def recorded(row: dict[str, Any], board: Board, iss_text: str, is_unique: bool) -> Puzzle:
    symbols = row["solution"] if is_unique and row["solution"] else ""
    faces = (int(symbol) if symbol.isdigit() else ord(symbol) - ord("A") + 1 for symbol in symbols)
    digits = tuple(map(board.layout.rank_of, faces))
    return Puzzle(row["name"], board, iss_text, solution=digits or None)


def forget_rules() -> None:
    """Drop all that nonet remembers of rules and their compiled forms. Layouts and the sets of sums stay."""
    prefixes = ("nonet.rules.", "nonet.model.diagrams", "nonet.model.compiler")
    for module in [module for name, module in sys.modules.items() if name.startswith(prefixes)]:
        for value in vars(module).values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def run_nonet(spec: str, timeout: float, puzzle: Puzzle) -> Run:
    if puzzle.is_cold:
        forget_rules()
    board, start = puzzle.board, perf_counter()
    try:
        if puzzle.task == "counting":
            answer = nonet.count_solutions(board, limit=COUNT_LIMIT, backend=spec, timeout=timeout)
        elif puzzle.task == "candidates":
            answer = sum(map(len, nonet.true_candidates(board, backend=spec, timeout=timeout)))
        else:
            answer = len(found := list(checked.solutions(get_backend(spec), board, 2, Deadline(timeout))))
    except TimeLimit:
        return Run(timeout, None)
    seconds = perf_counter() - start
    if puzzle.solution and [solution.cells for solution in found] != [puzzle.solution]:
        if len(found) == 2 and nonet.is_solution(board.with_cells(puzzle.solution), board):
            return Run(seconds, None, "more solutions than the recorded one")
        raise SystemExit(f"{puzzle.name}: {spec} disagrees with the record")
    return Run(seconds, answer)


class Iss:
    """A node process that runs ISS. ISS has no time limit of its own, so a late one is replaced."""

    def __init__(self, folder: Path, timeout: float, warm_up: list[Puzzle]) -> None:
        self._command = ["node", str(Path(__file__).with_name("variants_iss.mjs")), str(folder)]
        self._timeout, self._warm_up = timeout, warm_up
        self._start()

    def _start(self) -> None:
        self._node = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        for puzzle in self._warm_up * 3:
            self._ask(puzzle)

    def _ask(self, puzzle: Puzzle) -> str:
        assert self._node.stdin and self._node.stdout
        limit = {"unique": 2, "counting": COUNT_LIMIT}.get(puzzle.task)
        print(json.dumps([puzzle.iss_text, limit]), file=self._node.stdin, flush=True)
        return self._node.stdout.readline()

    def __call__(self, puzzle: Puzzle) -> Run:
        alarm, start = Timer(self._timeout, self._node.kill), perf_counter()
        alarm.start()
        line = self._ask(puzzle)
        alarm.cancel()
        if perf_counter() - start >= self._timeout:
            self._node.kill()
            self._node.wait()
            self._start()
            return Run(self._timeout, None)
        if not line:
            raise SystemExit(f"{puzzle.name}: ISS stopped")
        return Run(**json.loads(line))


def measure(
    puzzles: list[Puzzle], solvers: dict[str, Callable[[Puzzle], Run]], turns: int
) -> dict[str, list[Run]]:
    """Each solver's median run on each puzzle."""
    runs: dict[str, list[list[Run]]] = {name: [[] for _ in puzzles] for name in solvers}
    for _ in range(turns):
        for number, puzzle in enumerate(puzzles):
            for name, solve in solvers.items():
                earlier = runs[name][number]
                if not earlier or min(run.seconds for run in earlier) < QUICK:
                    earlier.append(solve(puzzle))
    return {
        name: [sorted(tries, key=lambda run: run.seconds)[len(tries) // 2] for tries in runs[name]]
        for name in runs
    }


def report(puzzles: list[Puzzle], results: dict[str, list[Run]]) -> None:
    for name, runs in results.items():
        seconds = [run.seconds for run in runs]
        figures = (
            f"total {sum(seconds):.2f} s, median {median(seconds) * 1e3:.2f} ms, slowest {max(seconds):.3f} s"
        )
        print(f"  {name}: {figures}")
        failed = defaultdict(list)
        for run, puzzle in zip(runs, puzzles, strict=True):
            if run.answer is None:
                failed[run.failure].append(puzzle.name)
        for failure, names in failed.items():
            print(f"    {failure}: {names!a}")
    ours, *others = results.values()
    for theirs in others:
        ratios = []
        for puzzle, mine, other in zip(puzzles, ours, theirs, strict=True):
            if None not in (mine.answer, other.answer) and mine.answer != other.answer:
                raise SystemExit(f"{puzzle.name}: nonet has {mine.answer} and ISS {other.answer}")
            ratios.append((other.seconds / mine.seconds, puzzle.name))
        print(
            f"  ISS's time over nonet's, geometric mean: {geometric_mean(ratio for ratio, _ in ratios):.2f}"
        )
        losses = [f"{name!a} {ratio:.2f}" for ratio, name in sorted(ratios) if ratio < 1]
        print(f"  ISS is faster on {len(losses)}: {', '.join(losses[:12])}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "corpus", type=Path, help="a folder with fpuzzles.jsonl, iss.jsonl and iss_more.jsonl"
    )
    parser.add_argument("--iss", type=Path, help="a checkout of ISS (default: nonet alone)")
    parser.add_argument("--set", action="append", choices=SETS, help="default: all but iss and iss_more")
    parser.add_argument("--backend", default="auto", metavar="SPEC")
    parser.add_argument("--turns", type=int, default=5, help="runs of each quick puzzle (default: 5)")
    parser.add_argument("--timeout", type=float, default=60, help="seconds a puzzle (default: 60)")
    args = parser.parse_args()
    if args.turns < 1:
        parser.error("--turns must be 1 or more")
    for file in (
        *([args.corpus / "iss_more.jsonl"] if "iss_more" in (args.set or ()) else []),
        args.corpus / "fpuzzles.jsonl",
        args.corpus / "iss.jsonl",
        *([args.iss / "js"] if args.iss else []),
    ):
        if not file.exists():
            parser.error(f"{file} is missing")

    solvers: dict[str, Callable[[Puzzle], Run]] = {
        f"nonet {args.backend}": partial(run_nonet, args.backend, args.timeout)
    }
    # The first of the f-puzzles are easy, and between them use nearly every rule.
    warm_up = list(read_set(args.corpus, "fpuzzles"))[:60]
    measure(warm_up, solvers, 3 if args.iss else 1)
    if args.iss:
        try:
            solvers["ISS"] = Iss(args.iss, args.timeout, warm_up)
        except FileNotFoundError:
            parser.error("--iss needs node on the PATH")
    for name in args.set or SETS[:-2]:
        puzzles = list(read_set(args.corpus, name))
        print(f"{name}: {len(puzzles)} puzzles", flush=True)
        report(puzzles, measure(puzzles, solvers, args.turns))


if __name__ == "__main__":
    main()

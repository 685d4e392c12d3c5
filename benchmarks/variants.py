"""Variant puzzles, beside the Interactive Sudoku Solver (ISS).

    python benchmarks/variants.py CORPUS --iss ISS
    python benchmarks/variants.py CORPUS --set iss --backend cpsat
    python benchmarks/variants.py CORPUS --set hard --threads 2      # beside nonet on one thread

Both solvers work on one thread, from a parsed puzzle, and remember nothing of it between turns: for iss_more
and recent, nonet forgets every automaton and table of a rule. ISS has its default settings and times itself
inside node. Both are warmed up first, and take turns puzzle by puzzle. Their answers must agree, with each
other and with any that is recorded. A solver that runs out of time counts as taking the limit.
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
from nonet.solvers.threads import searching_on

COLLECTIONS = {"tarek": "TAREK_ALL", "mathemagic": "MATHEMAGIC_KILLERS", "iss": None}
SETS = (
    "fpuzzles",
    "killers",
    "tarek",
    "counting",
    "candidates",
    "mathemagic",
    "iss",
    "iss_more",
    "recent",
    "hard",
    "long_counts",
)
FILES = ("fpuzzles.jsonl", "iss.jsonl", "iss_more.jsonl", "recent.jsonl", "hard.tsv")
LIMITS = {"unique": 2, "counting": 2000, "long_counts": 20_000}
SLOW = 0.2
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
    if name in ("killers", "counting", "long_counts", "candidates"):
        make, task = (everyday_killer, "unique") if name == "killers" else (half_set, name)
        for seed, board in enumerate(map(make, range(40 if name == "killers" else 20))):
            yield Puzzle(f"seed {seed}", board, as_iss(board), task)
        return
    if name == "hard":
        listed = [line.split("\t")[:2] for line in (corpus / "hard.tsv").read_text("utf-8").splitlines()[1:]]
        for file, title in listed:
            yield from (published(row) for row in rows_of(corpus / file) if row["name"] == title)
        return
    if name in ("iss_more", "recent"):
        yield from (published(row)._replace(is_cold=True) for row in rows_of(corpus / f"{name}.jsonl"))
        return
    for row in rows_of(corpus / ("fpuzzles.jsonl" if name == "fpuzzles" else "iss.jsonl")):
        if (
            name == "fpuzzles"
            or COLLECTIONS[name] in row["collections"]
            or (name == "iss" and row["solution"])
        ):
            yield published(row)


def rows_of(file: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, file.read_text("utf-8").splitlines())


def published(row: dict[str, Any]) -> Puzzle:
    iss_text = row.get("as_iss") or row.get("canonical") or row["input"]
    board = Board.parse(row.get("url") or iss_text, applied_only=True)
    is_unique = row.get("unique") or row.get("checked") == "unique"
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


def run_nonet(spec: str, threads: int, timeout: float, puzzle: Puzzle) -> Run:
    if puzzle.is_cold:
        forget_rules()
    board, start = puzzle.board, perf_counter()
    try:
        if puzzle.task == "unique":
            with searching_on(threads):
                answer = len(found := list(checked.solutions(get_backend(spec), board, 2, Deadline(timeout))))
        elif puzzle.task == "candidates":
            answer = sum(
                map(len, nonet.true_candidates(board, threads=threads, backend=spec, timeout=timeout))
            )
        else:
            limit = LIMITS[puzzle.task]
            answer = nonet.count_solutions(board, limit=limit, threads=threads, backend=spec, timeout=timeout)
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
        print(json.dumps([puzzle.iss_text, LIMITS.get(puzzle.task)]), file=self._node.stdin, flush=True)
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
    (_, ours), *others = results.items()
    for peer, theirs in others:
        ratios, slow = [], []
        for puzzle, mine, other in zip(puzzles, ours, theirs, strict=True):
            if None not in (mine.answer, other.answer) and mine.answer != other.answer:
                raise SystemExit(f"{puzzle.name}: nonet has {mine.answer} and {peer} {other.answer}")
            ratios.append((other.seconds / mine.seconds, puzzle.name))
            if other.answer is not None and other.seconds > SLOW:
                slow.append(ratios[-1][0])
        print(f"  speed-up over {peer}, geometric mean: {geometric_mean(ratio for ratio, _ in ratios):.2f}")
        if slow:
            print(f"  on the {len(slow)} that it settles in over {SLOW} s: {geometric_mean(slow):.2f}")
        losses = [f"{name!a} {ratio:.2f}" for ratio, name in sorted(ratios) if ratio < 1]
        print(f"  {peer} is faster on {len(losses)}: {', '.join(losses[:12])}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help=f"a folder with {', '.join(FILES)}")
    parser.add_argument("--iss", type=Path, help="a checkout of ISS (default: nonet alone)")
    parser.add_argument("--set", action="append", choices=SETS, help="default: the first six")
    parser.add_argument("--backend", default="auto", metavar="SPEC")
    parser.add_argument("--threads", type=int, default=1, help="for nonet, which then also runs on one")
    parser.add_argument("--turns", type=int, default=5, help="runs of each quick puzzle (default: 5)")
    parser.add_argument("--timeout", type=float, default=60, help="seconds a puzzle (default: 60)")
    args = parser.parse_args()
    if args.turns < 1:
        parser.error("--turns must be 1 or more")
    for file in (*(args.corpus / name for name in FILES), *([args.iss / "js"] if args.iss else [])):
        if not file.exists():
            parser.error(f"{file} is missing")

    solvers: dict[str, Callable[[Puzzle], Run]] = {
        f"nonet {args.backend}": partial(run_nonet, args.backend, args.threads, args.timeout)
    }
    if args.threads > 1:
        solvers["one thread"] = partial(run_nonet, args.backend, 1, args.timeout)
    # The first of the f-puzzles are easy, and between them use nearly every rule.
    warm_up = list(read_set(args.corpus, "fpuzzles"))[:60]
    measure(warm_up, solvers, 3 if args.iss else 1)
    if args.iss:
        try:
            solvers["ISS"] = Iss(args.iss, args.timeout, warm_up)
        except FileNotFoundError:
            parser.error("--iss needs node on the PATH")
    for name in args.set or SETS[:6]:
        puzzles = list(read_set(args.corpus, name))
        print(f"{name}: {len(puzzles)} puzzles", flush=True)
        report(puzzles, measure(puzzles, solvers, args.turns))


if __name__ == "__main__":
    main()

"""Solving variant puzzles and proving them unique, beside the Interactive Sudoku Solver (ISS).

    python benchmarks/variants.py CORPUS --iss ISS
    python benchmarks/variants.py CORPUS --set iss --backend cpsat

Both solvers search for up to two solutions, on one thread, from a puzzle that is already parsed. ISS has its
default settings and times itself inside node. Both are warmed up first, and take turns puzzle by puzzle.
Every answer is compared with the recorded one.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

from nonet import Board, TimeLimit
from nonet.deadline import Deadline
from nonet.formats import variants
from nonet.solvers import checked, get_backend
from nonet.solvers.protocol import Stats

SETS = ("fpuzzles", "mathemagic", "iss")
QUICK = 0.3
"""A solver that needs fewer seconds than this for a puzzle runs it several times."""


class Puzzle(NamedTuple):
    name: str
    board: Board
    iss_text: str
    solution: tuple[int, ...]
    is_unique: bool


class Run(NamedTuple):
    seconds: float
    count: int | None
    """None if time ran out."""
    stats: Stats


def read_set(corpus: Path, name: str) -> Iterator[Puzzle]:
    file = corpus / ("fpuzzles.jsonl" if name == "fpuzzles" else "iss.jsonl")
    for row in map(json.loads, file.read_text("utf-8").splitlines()):
        if name == "fpuzzles":
            board = variants.parse(row["url"]).board
            yield Puzzle(row["name"], board, row["as_iss"], digits_of(row, board), bool(row["unique"]))
        elif row["solution"] and (name == "iss" or "MATHEMAGIC_KILLERS" in row["collections"]):
            board = variants.parse(row["canonical"]).board
            yield Puzzle(
                row["name"], board, row["canonical"], digits_of(row, board), row["checked"] == "unique"
            )


def digits_of(row: dict[str, Any], board: Board) -> tuple[int, ...]:
    return tuple(int(symbol) if board.size <= 9 else ord(symbol) - ord("A") + 1 for symbol in row["solution"])


def run_nonet(puzzle: Puzzle, spec: str, timeout: float) -> Run:
    stats, start = Stats(), perf_counter()
    try:
        found = list(checked.solutions(get_backend(spec), puzzle.board, 2, Deadline(timeout), stats))
    except TimeLimit:
        return Run(timeout, None, stats)
    seconds = perf_counter() - start
    is_one_of_several = len(found) == 2 and not puzzle.is_unique
    if [solution.cells for solution in found] != [puzzle.solution] and not is_one_of_several:
        raise SystemExit(f"{puzzle.name}: {spec} disagrees with the record")
    return Run(seconds, len(found), stats)


def run_iss(puzzle: Puzzle, node: subprocess.Popen[str]) -> Run:
    assert node.stdin and node.stdout
    print(json.dumps(puzzle.iss_text), file=node.stdin, flush=True)
    if not (line := node.stdout.readline()):
        raise SystemExit(f"{puzzle.name}: ISS stopped")
    reply = json.loads(line)
    return Run(reply["seconds"], reply["count"], Stats())


def measure(puzzles: list[Puzzle], solvers: dict[str, Any], turns: int) -> dict[str, list[Run]]:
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
        print(f"  {name}: total {sum(seconds):.2f} s, median {median(seconds) * 1e3:.1f} ms, slowest:")
        for run, puzzle in sorted(zip(runs, puzzles, strict=True), key=lambda pair: -pair[0].seconds)[:7]:
            print(f"    {run.seconds:7.2f} s  {puzzle.name!a}")
        for label, count in (("out of time", None), ("several solutions", 2)):
            if names := [
                puzzle.name for run, puzzle in zip(runs, puzzles, strict=True) if run.count == count
            ]:
                print(f"    {label}: {', '.join(map(ascii, names))}")
    ours, *others = results.values()
    for theirs in others:
        if any(mine.count not in (None, other.count) for mine, other in zip(ours, theirs, strict=True)):
            raise SystemExit("nonet and ISS disagree on a count")
        ahead = sum(mine.seconds < other.seconds for mine, other in zip(ours, theirs, strict=True))
        print(f"  nonet is faster on {ahead} of {len(ours)}")
    for label, searched in (("without a search", False), ("with a search", True)):
        if part := [run for run in ours if (run.stats.search_seconds > 0) == searched]:
            print(f"  {len(part)} {label}, median ms: {breakdown(part)}")


def breakdown(runs: list[Run]) -> str:
    stages = [(run.stats.encode_seconds, run.stats.setup_seconds, run.stats.search_seconds) for run in runs]
    rows = [(run.seconds, *stage, run.seconds - sum(stage)) for run, stage in zip(runs, stages, strict=True)]
    labels = ("in all", "narrow and encode", "load", "search", "validate and the rest")
    return ", ".join(
        f"{label} {median(row[place] for row in rows) * 1e3:.1f}" for place, label in enumerate(labels)
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="a folder with fpuzzles.jsonl and iss.jsonl")
    parser.add_argument(
        "--iss", type=Path, help="a checkout of ISS; it has no time limit (default: nonet alone)"
    )
    parser.add_argument("--set", action="append", choices=SETS, help="default: fpuzzles and mathemagic")
    parser.add_argument("--backend", default="auto", metavar="SPEC")
    parser.add_argument("--turns", type=int, default=5, help="runs of each quick puzzle (default: 5)")
    parser.add_argument("--timeout", type=float, default=60, help="nonet's seconds a puzzle (default: 60)")
    args = parser.parse_args()
    if args.turns < 1:
        parser.error("--turns must be 1 or more")
    for file in (
        args.corpus / "fpuzzles.jsonl",
        args.corpus / "iss.jsonl",
        *([args.iss / "js"] if args.iss else []),
    ):
        if not file.exists():
            parser.error(f"{file} is missing")

    solvers = {f"nonet {args.backend}": lambda puzzle: run_nonet(puzzle, args.backend, args.timeout)}
    if args.iss:
        command = ["node", str(Path(__file__).with_name("variants_iss.mjs")), str(args.iss)]
        try:
            node = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        except FileNotFoundError:
            parser.error("--iss needs node on the PATH")
        solvers["ISS"] = lambda puzzle: run_iss(puzzle, node)
    # The first of the f-puzzles are easy, and between them use nearly every rule.
    measure(list(read_set(args.corpus, "fpuzzles"))[:60], solvers, 3 if args.iss else 1)
    for name in args.set or SETS[:2]:
        puzzles = list(read_set(args.corpus, name))
        print(f"{name}: {len(puzzles)} puzzles", flush=True)
        report(puzzles, measure(puzzles, solvers, args.turns))


if __name__ == "__main__":
    main()

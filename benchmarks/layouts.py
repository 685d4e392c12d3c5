"""Time overlapping grids, and the making of killers, jigsaws and Samurai.

    python benchmarks/layouts.py CORPUS

CORPUS holds variants/overlapping/index.jsonl. A puzzle's time is the median of several calls of
`nonet.solve(board, unique=True)`, with `auto` and with `sat` in turn, after one call that is not timed.
Every answer is held against the recorded solution, and every generated puzzle is proved unique by `sat`.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import TypeVar

import nonet
from nonet import Board

Result = TypeVar("Result")

REPEATS = 5
SEEDS = {"killer": 200, "jigsaw": 50, "samurai": 20}


def timed(call: Callable[[], Result]) -> tuple[Result, float]:
    start = perf_counter()
    return call(), 1000 * (perf_counter() - start)


def solving(corpus: Path) -> None:
    index = corpus / "variants" / "overlapping" / "index.jsonl"
    times: defaultdict[str, list[list[float]]] = defaultdict(list)
    for row in map(json.loads, index.read_text(encoding="utf-8").splitlines()):
        if row["checked"] != "unique":
            continue
        board = Board.parse(row["input"])
        calls = [partial(nonet.solve, board, unique=True, backend=name) for name in ("auto", "sat")]
        if any(call().rows() != row["solution"].split() for call in calls):
            sys.exit(f"a wrong answer for {row['file']}")
        turns = [
            [timed(call)[1] for call in (partial(Board.parse, row["input"]), *calls)] for _ in range(REPEATS)
        ]
        times[row["layout"]].append([*map(median, zip(*turns, strict=True))])
    print(f"{'layout':18}{'puzzles':>8}{'read ms':>9}{'auto ms':>9}{'slowest':>9}{'sat ms':>9}")
    for layout, rows in times.items():
        reading, auto, sat = zip(*rows, strict=True)
        figures = median(reading), median(auto), max(auto), median(sat)
        print(f"{layout:18}{len(rows):8}" + "".join(f"{figure:9.2f}" for figure in figures))


def generating() -> None:
    print(f"\n{'kind':18}{'seeds':>8}{'median ms':>11}{'slowest':>9}")
    for kind, count in SEEDS.items():
        boards, times = zip(
            *(timed(partial(nonet.generate, kind=kind, seed=seed)) for seed in range(count)), strict=True
        )
        if any(nonet.count_solutions(board, limit=2, backend="sat") != 1 for board in boards):
            sys.exit(f"a {kind} is not unique")
        print(f"{kind:18}{count:8}{median(times):11.1f}{max(times):9.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    solving(parser.parse_args().corpus)
    generating()

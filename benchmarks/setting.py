"""Measure the setter's tools and the generator of variants, on one thread.

    python benchmarks/setting.py suggest CORPUS     the time to the first suggestion
    python benchmarks/setting.py estimate CORPUS    how often the 95% interval holds a known count
    python benchmarks/setting.py generate           the time and the givens for each kind and grade

Drafts are the puzzles of CORPUS/variants/approachable.jsonl with random givens and rules taken out. Times are
processor time. Outside the timed region, every result is checked.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import nonet
from nonet import Board
from nonet.generation.kinds import WITH_CLUES
from nonet.rules import Diagonal

KINDS = (
    "killer",
    *WITH_CLUES,
    "x",
    "anti-knight",
    "jigsaw",
    "killer+x",
    "thermo+kropki",
    "arrow+anti-knight",
)
GRADES = ("easy", "medium", "hard")
KNOWN_COUNTS = {
    "empty 6x6": (Board(bytes(36)), 28_200_960),
    "empty 8x8": (Board(bytes(64)), 29_136_487_207_403_520),
    "empty 9x9": (Board(bytes(81)), 6_670_903_752_021_072_936_960),
    "empty Sudoku X": (Board(bytes(81), rules=[Diagonal(), Diagonal(rising=True)]), 55_613_393_399_531_520),
}


def drafts(corpus: Path, fewest: int, most: int) -> Iterator[tuple[Board, int]]:
    """One of each puzzle, if any has so many solutions, with their number."""
    rng = Random(1)
    for line in (corpus / "variants" / "approachable.jsonl").read_text(encoding="utf-8").splitlines():
        board = Board.parse(json.loads(line)["puzzle"], applied_only=True)
        wanted = fewest * (most / fewest) ** rng.random()
        parts = [*(index for index, digit in enumerate(board.cells) if digit), *board.rules]
        draft = None
        for part in rng.sample(parts, len(parts)):
            cells = [0 if index == part else digit for index, digit in enumerate(board.cells)]
            thinner = board.with_cells(cells).rebuilt(
                board.layout.base, [r for r in board.rules if r is not part]
            )
            if (count := nonet.count_solutions(thinner, limit=most + 1)) > most:
                break
            board, draft = thinner, (thinner, count) if count >= fewest else None
            if count >= wanted:
                break
        if draft:
            yield draft


def suggest(args: argparse.Namespace) -> None:
    times, counts, unique = [], [], 0
    for draft, count in drafts(args.corpus, 2, 1000):
        start = process_time()
        first = next(nonet.suggest_clues(draft))
        times.append(process_time() - start)
        if not 0 < (left := nonet.count_solutions(first)) < count:
            sys.exit(f"a suggestion does not narrow {draft!r}")
        counts.append(count)
        unique += left == 1
    print(f"{len(times)} drafts, with a median of {median(counts):g} solutions; {unique} became unique")
    print(f"first: median {median(times) * 1000:.0f} ms (target 200), slowest {max(times) * 1000:.0f} ms")


def estimate(args: argparse.Namespace) -> None:
    sets = {name: [known] * args.seeds for name, known in KNOWN_COUNTS.items()}
    sets["drafts"] = [*drafts(args.corpus, 20_000, 500_000)]
    print(f"{'':16}{'covered':>10}{'high / value':>14}{'seconds':>9}")
    for name, cases in sets.items():
        covered, widths, times = 0, [], []
        for seed, (board, count) in enumerate(cases):
            start = process_time()
            found = nonet.estimate_solutions(board, seed=seed)
            times.append(process_time() - start)
            covered += found.low <= count <= found.high
            widths.append(found.high / found.value)
        print(
            f"{name:16}{f'{covered} of {len(cases)}':>10}{median(widths):14.2f}{median(times):9.2f}",
            flush=True,
        )


def generate(args: argparse.Namespace) -> None:
    nonet.generate(kind="killer", grade="easy", seed="warm")
    print(f"{'median s (slowest), givens':28}" + "".join(f"{grade:>20}" for grade in args.grades))
    for kind in args.kinds:
        row = f"{kind:28}"
        for grade in args.grades:
            times, givens = [], []
            for seed in range(args.seeds):
                start = process_time()
                puzzle = nonet.generate(kind=kind, grade=None if grade == "any" else grade, seed=seed)
                times.append(process_time() - start)
                givens.append(sum(map(bool, puzzle.cells)))
                if args.check and not (
                    nonet.count_solutions(puzzle, limit=2, backend="sat") == 1
                    and grade in ("any", nonet.rate(puzzle).grade)
                ):
                    sys.exit(f"not a unique {grade} puzzle: {puzzle!r}")
            row += f"{f'{median(times):.2f} ({max(times):.1f}), {median(givens):g}':>20}"
        print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    jobs = {"suggest": suggest, "estimate": estimate, "generate": generate}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--seeds", type=int, default=11, metavar="N")
    parser.add_argument("--kinds", nargs="+", default=KINDS, metavar="KIND")
    parser.add_argument("--grades", nargs="+", default=GRADES, metavar="GRADE", help="or any")
    parser.add_argument("--check", action=argparse.BooleanOptionalAction, default=True)
    args = parser.parse_args()
    if args.job != "generate" and not args.corpus:
        parser.error(f"{args.job} needs CORPUS")
    jobs[args.job](args)


if __name__ == "__main__":
    main()

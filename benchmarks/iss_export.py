"""Check that the Interactive Sudoku Solver (ISS) finds the same solutions in the text that nonet writes.

    python benchmarks/iss_export.py CORPUS ISS

CORPUS holds variants/*.jsonl. For each puzzle with a recorded solution, ISS counts up to 50 solutions of
nonet's text and of the corpus's own: as published, and with three quarters and a third of the solution given.
A count that takes ISS over a second is left out. Where the two differ, nonet's own count is shown as well.
"""

from __future__ import annotations

import argparse
import json
import random
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import variants

from nonet import Board, count_solutions
from nonet.formats import write

SETS = {"fpuzzles": "as_iss", "iss": "canonical", "iss_more": "canonical", "sudokumaker": "as_iss"}
"""The field of each set that has the puzzle in ISS's form."""
COORDINATES = "123456789abcdefg"


def extra_givens(board: Board, solution: str) -> Iterator[str]:
    """As ISS items. The first is none at all."""
    yield ""
    digits = [int(symbol) if symbol.isdigit() else ord(symbol) - ord("A") + 1 for symbol in solution]
    entries = [
        f"~R{COORDINATES[row]}C{COORDINATES[column]}_{digit}"
        for (row, column), digit in zip(board.layout.positions, digits, strict=True)
        if digit in board.layout.digits
    ]
    for share in (3 / 4, 1 / 3):
        yield "." + "".join(random.Random(0).sample(entries, round(share * len(entries))))


def main(corpus: Path, folder: Path) -> None:
    variants.COUNT_LIMIT = 50
    iss, tally = variants.Iss(folder, 1, []), Counter()
    for name, field in SETS.items():
        for row in map(json.loads, (corpus / "variants" / f"{name}.jsonl").read_text("utf-8").splitlines()):
            if not (row[field] and row["solution"]):
                continue
            board = Board.parse(row.get("url") or row.get("canonical") or row["input"])
            written, verdicts = write(board, "iss"), set()
            for givens in extra_givens(board, row["solution"]):
                theirs = iss(variants.Puzzle(name, board, row[field] + givens, "counting")).answer
                if theirs is not None:
                    ours = iss(variants.Puzzle(name, board, written + givens, "counting")).answer
                    verdicts.add("late" if ours is None else "agree" if ours == theirs else "differ")
                    if ours not in (None, theirs):
                        own = count_solutions(row[field] + givens, limit=variants.COUNT_LIMIT)
                        print(f"ISS: {theirs} in the corpus's text, {ours} in nonet's; nonet: {own}")
            verdict = next((word for word in ("differ", "agree") if word in verdicts), "late")
            tally[verdict] += 1
            if verdict != "agree":
                print(f"{name}, {row['name']}: {verdict}", flush=True)
    print(dict(tally))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("iss", type=Path)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    main(args.corpus, args.iss)

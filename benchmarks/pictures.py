"""Count the puzzles that `read_picture` reads right, refuses and reads wrong, with and without the solver.

    python benchmarks/pictures.py --wicht DIR --others DIR --alexdej DIR --killers DIR --books 8

Each DIR is a clone of a set that docs/pictures.md names; `--others` takes Wicht's again.
`--books` renders so many puzzles of each kind.
A picture counts as right if every grid read in it is its labelled puzzle. Where a label holds a
player's entries too, and `Reading.unread` names all that are missing, it counts as refused.
"""

from __future__ import annotations

import argparse
import ast
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import nonet
from nonet import Board
from nonet.rules import Cage


class Sample(NamedTuple):
    group: str
    name: str
    data: bytes
    puzzles: list[Board]
    has_entries: bool = False
    """Whether the label holds a player's entries among the givens."""


def wicht(folder: Path) -> Iterator[Sample]:
    for part in ("test", "train"):
        for name in (folder / f"datasets/v2_{part}.desc").read_text().split():
            yield _with_dat("Wicht's photos", folder / name, folder / name)


def others(folder: Path) -> Iterator[Sample]:
    """The rest of Wicht's repository. Only the printed puzzle is judged."""
    for path in sorted(folder.glob("wip/*.jpg")):
        if path.with_suffix(".dat").read_text().splitlines()[2:]:  # Some have no label yet.
            yield _with_dat("Wicht: unlisted photos", path, path)
    for group, pattern in (("at full size", "original/*.jpg"), ("with handwriting pasted in", "mixed/*.jpg")):
        for path in sorted(folder.glob(pattern)):
            if (label := folder / "images" / f"{path.name.partition('.')[0]}.dat").exists():
                yield _with_dat(f"Wicht: {group}", path, label)


def _with_dat(group: str, picture: Path, label: Path) -> Sample:
    rows = label.with_suffix(".dat").read_text().splitlines()[2:]
    name = f"{picture.parent.name}/{picture.name}"
    return Sample(group, name, picture.read_bytes(), [Board(map(int, " ".join(rows).split()))])


def alexdej(folder: Path) -> Iterator[Sample]:
    module = ast.parse((folder / "tests/test_samples.py").read_text())
    table = next(node.value for node in module.body if isinstance(node, ast.AnnAssign))
    for name, label in ast.literal_eval(table).items():
        if (path := folder / "tests/testdata/images" / name).exists():
            tags = label["tags"]
            kind = next(tag for tag in ("handwritten", "photo", "screenshot") if tag in tags)
            group = f"alexdej: {kind}, {'9x9' if '9x9' in tags else 'other sizes'}"
            board = Board(0 if symbol == "." else int(symbol, 17) for symbol in label["expected"])
            yield Sample(group, name, path.read_bytes(), [board], has_entries=True)


def killers(folder: Path) -> Iterator[Sample]:
    for path in sorted(folder.glob("test_data/killer_sudoku/9x9/*.json")):
        label, cages = json.loads(path.read_text()), defaultdict(list)
        for row, names in enumerate(label["cage_map"]):
            for column, name in enumerate(names):
                cages[name].append((row, column))
        rules = [Cage(cells, label["cage_sums"].get(name)) for name, cells in cages.items()]
        board = Board((digit for row in label["board"] for digit in row), rules=rules)
        if nonet.count_solutions(board, limit=2) == 1:
            yield Sample(
                "Killers", path.stem, path.with_suffix(".png").read_bytes(), [board], has_entries=True
            )


def books(count: int) -> Iterator[Sample]:
    for kind in ("classic", "killer", "jigsaw"):
        puzzles = [nonet.generate(kind=kind, seed=seed) for seed in range(count)]
        answers = [*map(nonet.solve, puzzles)]
        if kind == "killer":  # A book's answers have no cages.
            answers = [Board(answer.cells) for answer in answers]
        for paper in ("a4", "a5", "6x9in", "letter"):
            data = nonet.book(puzzles, paper=paper, graded=False, large_print=paper == "letter")
            yield Sample("Whole books, with their answers", f"{kind} {paper}", data, puzzles + answers, True)


def outcome(sample: Sample, correct: bool) -> tuple[str, str]:
    """Right, refused or wrong, and the reason."""
    try:
        readings = nonet.read_picture(sample.data, correct=correct)
    except nonet.ParseError as error:
        return "refused", str(error)[:200]
    if len(readings) != len(sample.puzzles):
        return "wrong", f"{len(readings)} grids"
    for reading, puzzle in zip(readings, sample.puzzles, strict=True):
        boards = [reading.board, *([reading.progress] if reading.progress and sample.has_entries else [])]
        if all(_essence(board) != _essence(puzzle) for board in boards):
            cells = zip(puzzle.layout.positions, puzzle.cells, strict=True)
            rest = puzzle.with_cells(digit * (cell not in reading.unread) for cell, digit in cells)
            if sample.has_entries and _essence(boards[-1]) == _essence(rest):
                return "refused", f"{len(reading.unread)} entries are named as unread"
            return "wrong", _difference(boards[-1], rest)
    return "right", ", ".join(readings[0].board.unapplied)


def _essence(board: Board) -> object:
    cages = {(frozenset(rule.cells), rule.total) for rule in board.rules if isinstance(rule, Cage)}
    return (
        board.cells,
        {frozenset(house.indices) for house in board.layout.houses if len(house.indices) == board.size},
        cages,
    )


def _difference(board: Board, puzzle: Board) -> str:
    if board.size != puzzle.size:
        return f"a side of {board.size}"
    pairs = enumerate(zip(board.cells, puzzle.cells, strict=True))
    cells = [
        f"{board.layout.name_of(index)} {read} for {right}" for index, (read, right) in pairs if read != right
    ]
    return ", ".join(cells[:8]) or "other cages or regions"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for reader in (wicht, others, alexdej, killers):
        parser.add_argument(
            f"--{reader.__name__}", type=lambda path, reader=reader: reader(Path(path)), metavar="DIR"
        )
    parser.add_argument("--books", type=lambda count: books(int(count)), metavar="N")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every N-th picture")
    parser.add_argument("--solver-only", action="store_true", help="skip the run without the solver")
    args = parser.parse_args()
    counts, seconds = defaultdict(Counter), defaultdict(list)
    for samples in filter(None, (args.wicht, args.others, args.alexdej, args.killers, args.books)):
        for sample in [*samples][:: args.every]:
            for correct in (True,) if args.solver_only else (True, False):
                start = time.perf_counter()
                result, reason = outcome(sample, correct)
                seconds[sample.group, correct].append(time.perf_counter() - start)
                counts[sample.group, correct][result] += 1
                if correct and (reason or result != "right"):
                    print(f"{result}: {sample.name}: {reason}", flush=True)
    print("\n| Set | Solver | Right | Refused | Wrong | Median s | Slowest s |\n" + "| --- " * 7 + "|")
    for (group, correct), count in sorted(counts.items()):
        times = seconds[group, correct]
        figures = [
            count["right"],
            count["refused"],
            count["wrong"],
            f"{median(times):.2f}",
            f"{max(times):.2f}",
        ]
        print(f"| {group} | {'with' if correct else 'without'} | {' | '.join(map(str, figures))} |")


if __name__ == "__main__":
    main()

"""`nonet explain`: why a puzzle has no solution, or where its solutions part ways."""

from __future__ import annotations

import argparse
from functools import partial
from typing import TYPE_CHECKING

from nonet import formats
from nonet.analysis.conflicts import Conflict, conflict_fields, find_conflict, with_corrections
from nonet.board import Board
from nonet.cli import options, status
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Reply
from nonet.cli.output.messages import plural
from nonet.deadline import Deadline
from nonet.errors import WrongAnswer
from nonet.formats import Record
from nonet.layout import cell_name
from nonet.messages import printable
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

if TYPE_CHECKING:
    from rich.console import RenderableType

_EPILOG = """\
For a puzzle with no solution: a minimal set of givens and extra rules that
cannot hold together, and those whose removal alone makes it solvable. A single
typo is among them. For a puzzle with several: two, and where they differ.
The exit status is 1 if some puzzle has no solution.

examples:
  nonet explain 531.7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79
  nonet explain .....1..1.43.31."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_json(parser)
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    return answer_each(args, "explaining", partial(_explain, choose_backend(args.backend), args.timeout))


def _explain(backend: Backend, timeout: float | None, record: Record) -> Reply:
    board, deadline = record.board, Deadline(timeout)
    found = list(checked.solutions(backend, board, 2, deadline))
    if len(found) == 1:
        return Reply("unique", "exactly one solution", picture=lambda: ["exactly one solution"])
    if found:
        return _ambiguous(record, *found)
    board = board.applied
    conflict = find_conflict(backend, board, deadline)
    if conflict is None:
        raise WrongAnswer(f"backend {backend.name!r} both found a solution and found none")
    return _unsolvable(record, with_corrections(conflict, backend, board, deadline))


def _unsolvable(record: Record, conflict: Conflict) -> Reply:
    corrections = {cell: record.board.layout.face_value(rank) for cell, rank in conflict.corrections.items()}
    suspects = [
        cell_name(cell) + (f" (then unique, with {corrections[cell]} there)" if cell in corrections else "")
        for cell in conflict.suspects
    ] + [*map(str, conflict.suspect_rules)]
    cause = f"no solution, because of {conflict}"
    cure = f"solvable without {' or '.join(suspects)}" if suspects else "no single removal makes it solvable"

    def picture() -> list[RenderableType]:
        from nonet.cli.output.terminal import grid

        marked = conflict.cells + conflict.pencilmarks
        return [grid(record.board, marked=marked, alphabet=record.alphabet), cause, cure]

    return Reply(
        "unsolvable", printable(f"{cause}; {cure}"), conflict_fields(conflict), status.REFUTED, picture
    )


def _ambiguous(record: Record, *solutions: Board) -> Reply:
    first, second = (solution.cells for solution in solutions)
    differing = [
        record.board.layout.positions[index] for index, digit in enumerate(first) if digit != second[index]
    ]
    names = [*map(cell_name, differing)]
    lines = [formats.write(solution, alphabet=record.alphabet) for solution in solutions]

    def picture() -> list[RenderableType]:
        from rich.columns import Columns

        from nonet.cli.output.terminal import grid, rule_lines

        draw = partial(
            grid, puzzle=record.board, marked=differing, alphabet=record.alphabet, lists_rules=False
        )
        caption = f"more than one solution: these two differ in {plural(len(differing), 'cell')}"
        return [Columns(map(draw, solutions), padding=(0, 2)), *rule_lines(record.board), caption]

    line = f"more than one solution: {lines[0]} and {lines[1]} differ at {', '.join(names)}"
    return Reply("multiple", line, {"solutions": lines, "differences": names}, picture=picture)

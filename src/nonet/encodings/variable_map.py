"""The comments at the top of a DIMACS file that say which puzzle it is, and what its variables mean.

c nonet-map 1
c puzzle .....1..1.43.31.
c rule {"rule": "Odd", ...}     one line for each variant rule
c cell r2c2 1                   a digit that is decided, and so has no variable
c var 1 r1c1 2                  variable 1 is "r1c1 holds 2"
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nonet.board import Board
from nonet.encodings.formula import Formula
from nonet.errors import ParseError, WrongAnswer
from nonet.layout import Layout, cell_name
from nonet.rules import Rule
from nonet.rules.stored import from_data, to_data
from nonet.validator import fault

VERSIONS = ("1", "2")
"""The second has any layout and extra cells, and is written only where those need it."""

_MEANING = re.compile(r"(?:cell|var (\d{1,9})) r(\d{1,4})c(\d{1,4}) (\d{1,3})")


class VariableMap(NamedTuple):
    puzzle: Board
    decided: dict[int, int]
    """The digit at each index that needs no variable."""
    meanings: dict[int, tuple[int, int]]
    """The index and digit of each cell variable."""

    def solution(self, model: Iterable[int]) -> Board:
        """The grid that a model stands for. Raises WrongAnswer unless it solves the puzzle."""
        digits, layout = dict(self.decided), self.puzzle.expanded.layout
        for index, digit in (self.meanings[literal] for literal in model if literal in self.meanings):
            if digits.setdefault(index, digit) != digit:
                both = f"{layout.face_value(digits[index])} and {layout.face_value(digit)}"
                raise WrongAnswer(f"the model is no solution: {layout.name_of(index)} is both {both}")
        cells = [digits.get(index, 0) for index in range(len(layout.positions))]
        if problem := fault(cells, self.puzzle):
            raise WrongAnswer(f"the model is no solution: {problem}")
        return self.puzzle.with_expanded_cells(cells)


def map_lines(board: Board, formula: Formula) -> Iterator[str]:
    """The map of a board's formula."""
    layout = board.expanded.layout
    if not board.layout.is_square and not _reads_back(board):
        raise ParseError("a variable map cannot state this layout")
    yield f"c nonet-map {1 if layout.is_square else 2}\n"
    yield f"c puzzle {board}\n"
    for rule in board.rules:
        yield f"c rule {json.dumps(to_data(rule))}\n"
    names = [*map(cell_name, layout.positions)]
    _, decided, indices, places = formula.candidates
    for name, rank in zip(names, decided.tolist(), strict=True):
        if rank:
            yield f"c cell {name} {layout.face_value(rank)}\n"
    for variable, (index, place) in enumerate(zip(indices.tolist(), places.tolist(), strict=True), 1):
        yield f"c var {variable} {names[index]} {place + layout.lowest_digit}\n"


def _reads_back(board: Board) -> bool:
    try:
        return Board.parse(str(board)).layout == board.layout.base
    except ParseError:
        return False


def read_map(lines: Iterable[str]) -> VariableMap:
    """The map in a DIMACS file. Reading stops at the clauses, and other comments are passed over."""
    comments = _comments_of_map(lines)
    number, text = next(comments, (0, ""))
    if not text.startswith("puzzle "):
        raise ParseError("the variable map names no puzzle")
    rules: list[Rule] = []
    decided: dict[int, int] = {}
    meanings: dict[int, tuple[int, int]] = {}
    try:
        puzzle = Board.parse(text.removeprefix("puzzle "))
        for number, text in comments:  # noqa: B007
            if text.startswith("rule "):
                rules.append(from_data(json.loads(text.removeprefix("rule "))))
            elif text.startswith(("cell ", "var ")):
                if rules:
                    puzzle, rules = puzzle.with_rules(*rules), []
                variable, index, digit = _meaning(text, puzzle.expanded.layout)
                if variable:
                    meanings[variable] = index, digit
                else:
                    decided[index] = digit
    except (ValueError, RecursionError) as error:
        raise ParseError(f"line {number}: {error}") from None
    return VariableMap(puzzle.with_rules(*rules), decided, meanings)


def _comments_of_map(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The number and text of each comment between the version and the header."""
    version = None
    for number, line in enumerate(lines, 1):
        kind, _, text = line.strip().partition(" ")
        if kind not in ("c", ""):
            break
        if version is not None:
            yield number, text
        elif text.startswith("nonet-map "):
            version = text.removeprefix("nonet-map ")
            if version not in VERSIONS:
                raise ParseError(
                    f"line {number}: a variable map of version {version[:20]!r}, "
                    f"but this nonet reads only versions {' and '.join(VERSIONS)}"
                )
    if version is None:
        raise ParseError("no variable map here; expected a file written by nonet encode")


def _meaning(text: str, layout: Layout) -> tuple[int, int, int]:
    """The variable (0 for a decided cell), index and rank on one line."""
    if match := _MEANING.fullmatch(text):
        variable, row, column, digit = map(int, match.groups("0"))
        if (row - 1, column - 1) in layout and digit in layout.digits:
            return variable, layout.index_of[row - 1, column - 1], layout.rank_of(digit)
    shape = f"{layout.grid.height}x{layout.grid.width}"
    raise ParseError(f"expected a cell and a digit of a {shape} board, found {text[:40]!r}")

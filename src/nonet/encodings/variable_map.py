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
from nonet.layout import cell_name
from nonet.rules.stored import from_data, to_data
from nonet.validator import fault

VERSION = 1

_MEANING = re.compile(r"(?:cell|var (\d{1,9})) r(\d{1,3})c(\d{1,3}) (\d{1,3})")


class VariableMap(NamedTuple):
    puzzle: Board
    decided: dict[int, int]
    """The digit at each index that needs no variable."""
    meanings: dict[int, tuple[int, int]]
    """The index and digit of each cell variable."""

    def solution(self, model: Iterable[int]) -> Board:
        """The grid that a model stands for. Raises WrongAnswer unless it solves the puzzle."""
        digits = dict(self.decided)
        for index, digit in (self.meanings[literal] for literal in model if literal in self.meanings):
            if digits.setdefault(index, digit) != digit:
                place = self.puzzle.layout.name_of(index)
                raise WrongAnswer(f"the model is no solution: {place} is both {digits[index]} and {digit}")
        cells = [digits.get(index, 0) for index in range(len(self.puzzle.cells))]
        if problem := fault(cells, self.puzzle):
            raise WrongAnswer(f"the model is no solution: {problem}")
        return self.puzzle.with_cells(cells)


def map_lines(board: Board, formula: Formula) -> Iterator[str]:
    """The map of a board's formula."""
    yield f"c nonet-map {VERSION}\n"
    yield f"c puzzle {board}\n"
    for rule in board.rules:
        yield f"c rule {json.dumps(to_data(rule))}\n"
    names = [*map(cell_name, board.layout.positions)]
    _, decided, indices, digits = formula.candidates
    for name, digit in zip(names, decided.tolist(), strict=True):
        if digit:
            yield f"c cell {name} {digit}\n"
    for variable, (index, digit) in enumerate(zip(indices.tolist(), digits.tolist(), strict=True), 1):
        yield f"c var {variable} {names[index]} {digit + 1}\n"


def read_map(lines: Iterable[str]) -> VariableMap:
    """The map in a DIMACS file. Reading stops at the clauses, and other comments are passed over."""
    comments = _comments_of_map(lines)
    number, text = next(comments, (0, ""))
    if not text.startswith("puzzle "):
        raise ParseError("the variable map names no puzzle")
    rules = []
    decided: dict[int, int] = {}
    meanings: dict[int, tuple[int, int]] = {}
    try:
        puzzle = Board.parse(text.removeprefix("puzzle "))
        for number, text in comments:  # noqa: B007
            if text.startswith("rule "):
                rules.append(from_data(json.loads(text.removeprefix("rule "))))
                rules[-1].check_fits(puzzle)
            elif text.startswith(("cell ", "var ")):
                variable, index, digit = _meaning(text, puzzle.size)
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
            if version != str(VERSION):
                raise ParseError(
                    f"line {number}: a variable map of version {version[:20]!r}, "
                    f"but this nonet reads only version {VERSION}"
                )
    if version is None:
        raise ParseError("no variable map here; expected a file written by nonet encode")


def _meaning(text: str, size: int) -> tuple[int, int, int]:
    """The variable (0 for a decided cell), index and digit on one line."""
    match = _MEANING.fullmatch(text)
    if match:
        variable, row, column, digit = map(int, match.groups("0"))
        if all(1 <= number <= size for number in (row, column, digit)):
            return variable, (row - 1) * size + column - 1, digit
    raise ParseError(f"expected a cell and a digit of a {size}x{size} board, found {text[:40]!r}")

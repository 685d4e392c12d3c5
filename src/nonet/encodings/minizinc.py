"""A puzzle as a MiniZinc model. The cells are its only variables, so a solver lists each solution once."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from nonet.board import SYMBOLS, Board
from nonet.errors import BackendError
from nonet.masks import mask_digits
from nonet.model import Model
from nonet.model.constraints import (
    Allowed,
    AtLeast,
    Automaton,
    Constraint,
    DigitSet,
    If,
    Layer,
    Linear,
    Table,
)
from nonet.model.diagrams import is_deterministic
from nonet.model.zero_one import rule_with_extra_cells

PRIMITIVES = frozenset(
    ["AllDifferent", "Allowed", "AtLeast", "Automaton", "DigitSet", "If", "Linear", "Table"]
)
_REFUSAL = "this puzzle cannot be written as MiniZinc"


def minizinc_lines(board: Board, check: Callable[[], None] = lambda: None) -> Iterator[str]:
    """The model prints a solution as one line, which nonet reads."""
    if reason := rule_with_extra_cells(board):
        raise BackendError(f"{_REFUSAL}: {reason}")
    for rule in board.rules:
        if unknown := {type(primitive).__name__ for primitive in rule.primitives(board)} - PRIMITIVES:
            raise BackendError(
                f"{_REFUSAL}: the rule {type(rule).__name__} needs the primitive {min(unknown)}"
            )
    # Whole, so that a refusal comes before any of the model is written.
    return iter(list(_lines(board, Model(board, check))))


def excluding(board: Board, grid: Sequence[int]) -> str:
    """A line that rules out one solution."""
    cells = zip(board.layout.positions, grid, strict=True)
    return f"constraint exists([{_listed(f'x[{r + 1},{c + 1}] != {digit}' for (r, c), digit in cells)}]);"


def _lines(board: Board, model: Model) -> Iterator[str]:
    layout = board.layout
    writer = _Writer(board)
    yield from (f'include "{name}.mzn";' for name in ("alldifferent", "regular", "table"))
    yield f"set of int: Row = 1..{layout.height};"
    yield f"set of int: Column = 1..{layout.width};"
    yield "% 0 is an empty cell, and -1 a place that is no cell."
    if not layout.lowest_digit:
        yield "% The digits start at 0, so each is held plus one."
    yield "array[Row, Column] of int: given = array2d(Row, Column, ["
    givens = dict(zip(layout.positions, board.cells, strict=True))
    for row in range(layout.height):
        yield f"  {_listed(givens.get((row, column), -1) for column in range(layout.width))},"
    yield "]);"
    yield f"array[Row, Column] of var {int(len(givens) == layout.height * layout.width)}..{board.size}: x;"
    yield "constraint forall(r in Row, c in Column)("
    yield "  if given[r,c] = 0 then x[r,c] > 0 else x[r,c] = max(given[r,c], 0) endif"
    yield ");"
    for house in model.houses:
        yield f"constraint alldifferent({writer.array(house)});"
    for constraint in [*(Allowed(*marked) for marked in model.pencilmarks), *model.constraints]:
        model.check()
        yield f"constraint {writer.expression(constraint)};"
    yield "solve :: int_search(array1d(x), first_fail, indomain_min) satisfy;"
    yield from _output(board)


def _output(board: Board) -> Iterator[str]:
    gap = " " * (board.size >= len(SYMBOLS))
    symbols = [str(digit) if gap or not digit else SYMBOLS[digit] for digit in board.layout.digits]
    between_rows = gap if board.layout.is_square else "/"
    ending = str(board).partition(" box=" if board.layout.is_square else " layout=")
    yield f"array[int] of string: symbol = {json.dumps(['#', *symbols])};"
    row = f'join("{gap}", [symbol[fix(x[r,c]) + 1] | c in Column])'
    yield f'output [join("{between_rows}", [{row} | r in Row]), "{"".join(ending[1:])}\\n"];'


class _Writer:
    def __init__(self, board: Board) -> None:
        self._size = board.size
        self._names = [f"x[{row + 1},{column + 1}]" for row, column in board.layout.positions]

    def array(self, cells: Sequence[int]) -> str:
        return f"[{_listed(self._names[cell] for cell in cells)}]"

    def expression(self, constraint: Constraint) -> str:
        match constraint:
            case Allowed(cell, mask):
                return f"{self._names[cell]} in {_set(mask)}"
            case Table(cells, partners):
                rows = [
                    f"{first},{second}"
                    for first, mask in enumerate(partners, 1)
                    for second in mask_digits(mask)
                ]
                return f"table({self.array(cells)}, [|{'|'.join(rows)}|])" if rows else "false"
            case DigitSet(cells, sets):
                inside = _all(f"{self._names[cell]} in s" for cell in cells)
                return f"exists(s in [{_listed(map(_set, sets))}])({inside})" if sets else "false"
            case AtLeast(cells, demands):
                return _all(f"{self._count(cells, digit)} >= {times}" for digit, times in demands)
            case Linear(cells, total, weights):
                return f"{_sum(map(self._term, cells, weights))} = {total}"
            case Automaton(cells, layers):
                if not is_deterministic(layers):
                    raise BackendError(f"{_REFUSAL}: it has a nondeterministic automaton")
                return f"regular({self.array(cells)}, {self._automaton(layers)})"
            case If(conditions, then):
                return f"({_all(map(self.expression, conditions))}) -> ({self.expression(then)})"
        raise BackendError(f"{_REFUSAL}: it has the constraint {type(constraint).__name__}")

    def _count(self, cells: Sequence[int], digit: int) -> str:
        return _sum(f"bool2int({self._names[cell]} = {digit})" for cell in cells)

    def _term(self, cell: int, weight: int) -> str:
        return self._names[cell] if weight == 1 else f"{weight}*{self._names[cell]}"

    def _automaton(self, layers: Sequence[Layer]) -> str:
        """The other arguments of `regular`. Each node is a state, from 1 up, and state 0 rejects."""
        firsts = [*accumulate((1 + max(before for before, _, _ in layer) for layer in layers), initial=1)]
        moves = [[0] * self._size for _ in range(firsts[-1])]
        for layer, first, following in zip(layers, firsts, firsts[1:], strict=False):
            for before, after, mask in layer:
                for digit in mask_digits(mask):
                    moves[first + before - 1][digit - 1] = following + after
        table = "|".join(",".join(map(str, row)) for row in moves)
        return f"{len(moves)}, {self._size}, [|{table}|], 1, {{{len(moves)}}}"


def _sum(terms: Iterable[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _all(conditions: Iterable[str]) -> str:
    return " /\\ ".join(conditions) or "true"


def _set(mask: int) -> str:
    return f"{{{_listed(mask_digits(mask))}}}"


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))

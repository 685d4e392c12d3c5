"""A puzzle as a 0-1 program: in the CPLEX LP format for MIP solvers, and in OPB for pseudo-Boolean ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from nonet.board import Board
from nonet.errors import BackendError
from nonet.model import Contradiction, Model
from nonet.model.zero_one import Row, ZeroOneProgram, after_singles, nonlinear_rule

_WORDS_A_LINE = 10
"""Some readers cut a line off at 255 characters."""


def lp_lines(board: Board, *, full: bool) -> Iterator[str]:
    """Unless `full`, there are variables only for what singles leave open."""
    comments, names, rows = _program(board, "LP", full=full)
    return chain((f"\\ {comment}" for comment in comments), _sections(names, rows))


def opb_lines(board: Board, *, full: bool) -> Iterator[str]:
    """The same program, by the strict rules of the Pseudo-Boolean Competition: `x1`, and no `<=`."""
    comments, names, rows = _program(board, "OPB", full=full)
    comments += [f"var x{number} {name}" for number, name in enumerate(names, 1)]
    header = f"#variable= {len(names)} #constraint= {len(rows)}"
    return chain((f"* {comment}" for comment in (header, *comments)), map(_opb_row, rows))


def _program(board: Board, format: str, *, full: bool) -> tuple[list[str], list[str], list[Row]]:
    """Comments, the names of the variables, and the rows."""
    if reason := nonlinear_rule(board):
        raise BackendError(f"this puzzle cannot be written as {format}: {reason}")
    model, name_of, shown = Model(board), board.layout.name_of, board.layout.face_value
    try:
        program = ZeroOneProgram(model, model.masks if full else after_singles(model, model.masks), full=full)
    except Contradiction:
        return ["The puzzle has no solution."], ["zero"], [Row({0: 1}, ">=", 2)]
    names = [f"{name_of(cell)}_{shown(digit)}" for cell, digit in program.candidates]
    names += [f"set{number}" for number in range(1, program.variable_count - len(names) + 1)]
    comments = ["r1c2_5 is 1 if r1c2 holds 5. A cell that is decided has a comment instead."]
    decided = ((cell, digit) for cell, digit in enumerate(program.grid(())) if digit)
    comments += [f"cell {name_of(cell)} {shown(digit)}" for cell, digit in decided]
    # Neither format has a way to say nothing.
    return comments, names or ["zero"], program.rows or [Row({0: 1}, "=", 0)]


def _opb_row(row: Row) -> str:
    sign, sense = (-1, ">=") if row.sense == "<=" else (1, row.sense)
    terms = (f"{sign * weight:+} x{variable + 1}" for variable, weight in row.weights.items())
    return f"{' '.join(terms)} {sense} {sign * row.bound} ;"


def _sections(names: Sequence[str], rows: Sequence[Row]) -> Iterator[str]:
    yield from ("Minimize", f" nothing: 0 {names[0]}", "Subject To")
    for number, (weights, sense, bound) in enumerate(rows, 1):
        terms = [_term(weight, names[variable]) for variable, weight in weights.items()]
        yield from _wrapped([f"row{number}:", *terms[:-1], f"{terms[-1]} {sense} {bound}"])
    yield "Binary"
    yield from _wrapped(names)
    yield "End"


def _term(weight: int, name: str) -> str:
    return f"{'-' if weight < 0 else '+'} {'' if abs(weight) == 1 else f'{abs(weight)} '}{name}"


def _wrapped(words: Sequence[str]) -> Iterator[str]:
    return (
        " " + " ".join(words[start : start + _WORDS_A_LINE]) for start in range(0, len(words), _WORDS_A_LINE)
    )

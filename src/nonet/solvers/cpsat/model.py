"""A Board as a CP-SAT model. Variable `i` is cell `i`; a rule's own variables come after the cells.

Classic boards are written straight into the model's proto. That is three times quicker than `CpModel`,
whose module also imports pandas.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from ortools.sat.python.cp_model_helper import CpModelProto, LinearExpressionProto

from nonet.board import Board
from nonet.geometry import digit_mask, mask_digits, units, units_of_cells
from nonet.solvers.protocol import Deadline


def cell_terms(size: int) -> list[LinearExpressionProto]:
    """Each cell as the expression that AllDifferent takes. Models copy these and never change them."""
    terms = [LinearExpressionProto() for _ in range(size * size)]
    for index, term in enumerate(terms):
        term.vars.append(index)
        term.coeffs.append(1)
    return terms


def build_model(
    board: Board, terms: Sequence[LinearExpressionProto], deadline: Deadline
) -> CpModelProto | None:
    """The model, or None if some cell has no digit left, which CP-SAT would call an invalid model."""
    model = CpModelProto()
    add_variable = model.variables.add
    for mask in _domains(board):
        if not mask:
            return None
        add_variable().domain.extend(_intervals(mask))
        deadline.check()
    # The givens are already out of their peers' domains, so only the empty cells need to differ.
    cells = board.cells
    for unit in units(board.box):
        empty = [terms[index] for index in unit if not cells[index]]
        if len(empty) > 1:
            model.constraints.add().all_diff.exprs.extend(empty)
        deadline.check()
    if board.rules:
        _add_rules(model, board)
    return model


def _domains(board: Board) -> list[int]:
    """For each cell, the mask of the digits that its pencilmarks and the givens leave it."""
    placed = [1 << digit >> 1 for digit in board.cells]
    used = [sum(map(placed.__getitem__, unit)) for unit in units(board.box)]
    every_digit = (1 << board.size) - 1
    restrictions = board.candidates or [None] * len(placed)
    masks = []
    for mask, allowed, numbers in zip(placed, restrictions, units_of_cells(board.box), strict=True):
        if not mask:
            mask = every_digit if allowed is None else digit_mask(allowed)
            for number in numbers:
                mask &= ~used[number]
        masks.append(mask)
    return masks


@lru_cache(maxsize=1024)
def _intervals(mask: int) -> tuple[int, ...]:
    """The first and last digit of each run in a mask, which is how CP-SAT writes a domain."""
    firsts, lasts = mask_digits(mask & ~(mask << 1)), mask_digits(mask & ~(mask >> 1))
    return tuple(sorted(firsts + lasts))


def _add_rules(proto: CpModelProto, board: Board) -> None:
    from ortools.sat.python.cp_model import CpModel

    from nonet.solvers.cpsat.rules import add_primitives

    model = CpModel(proto)
    cells = [model.get_int_var_from_proto_index(index) for index in range(len(board.cells))]
    add_primitives(model, cells, board, [part for rule in board.rules for part in rule.primitives(board)])

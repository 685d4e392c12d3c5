"""A Board as a CP-SAT model. Variable `i` is cell `i`; a rule's own variables come after the cells.

Classic boards are written straight into the model's proto. That is quicker than `CpModel`,
whose module also imports pandas.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from ortools.sat.python.cp_model_helper import CpModelProto, LinearExpressionProto

from nonet.board import Board
from nonet.geometry import mask_digits
from nonet.limits import check_candidates
from nonet.solvers.cpsat.domains import Domains
from nonet.solvers.protocol import Deadline


def cell_terms(size: int) -> list[LinearExpressionProto]:
    """Each cell as the expression that AllDifferent takes. Models copy these and never change them."""
    terms = [LinearExpressionProto() for _ in range(size * size)]
    for index, term in enumerate(terms):
        term.vars.append(index)
        term.coeffs.append(1)
    return terms


def build_model(
    board: Board, terms: Sequence[LinearExpressionProto], deadline: Deadline, *, reduce: bool
) -> CpModelProto | None:
    """The model, or None if some cell has no digit left, which CP-SAT would call an invalid model.

    `reduce` places naked and hidden singles first. Presolve would find them too, but only after it has
    spent most of its time on expanding the constraints around them.
    """
    domains = Domains(board)
    if reduce:
        domains.place_singles(deadline)
    if not all(domains.masks):
        return None
    check_candidates(sum(map(int.bit_count, domains.masks)))
    model = CpModelProto()
    add_variable = model.variables.add
    for mask in domains.masks:
        add_variable().domain.extend(_intervals(mask))
        deadline.check()
    # A placed digit is already out of its peers' domains, so only the other cells need to differ.
    for unit in domains.open_units:
        empty = [terms[index] for index in unit]
        if len(empty) > 1:
            model.constraints.add().all_diff.exprs.extend(empty)
        deadline.check()
    if board.rules:
        from ortools.sat.python.cp_model import CpModel

        from nonet.solvers.cpsat.rules import add_rules

        add_rules(CpModel(model), board, domains.masks, deadline.check)
    return model


@lru_cache(maxsize=1024)
def _intervals(mask: int) -> tuple[int, ...]:
    """The first and last digit of each run in a mask, which is how CP-SAT writes a domain."""
    firsts, lasts = mask_digits(mask & ~(mask << 1)), mask_digits(mask & ~(mask >> 1))
    return tuple(sorted(firsts + lasts))

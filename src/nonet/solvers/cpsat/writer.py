"""A Model in CP-SAT's terms. Its variables are an integer for each cell, a Boolean for each candidate or
both, and then those of the rules.

Classic boards are written straight into the model's proto. That is quicker than `CpModel`,
whose module also imports pandas.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ortools.sat.python.cp_model_helper import CpModelProto, LinearExpressionProto

from nonet.limits import check_candidates
from nonet.masks import mask_digits
from nonet.model import CandidateGrid, Contradiction, Model
from nonet.model.constraints import AnyOf, Connected, Partition
from nonet.solvers.cpsat.one_hot import Booleans, add_booleans, channel

MODELS = ("alldifferent", "onehot", "channelled")
SUMS = ("sets", "linear")


class Style(NamedTuple):
    """How a board is written."""

    model: str
    sums: str
    reduce: bool
    """Whether naked and hidden singles are placed first. Presolve would find them too, but only after it has
    spent most of its time on expanding the constraints around them."""


class WrittenModel(NamedTuple):
    proto: CpModelProto
    weight: int
    """Roughly the Booleans and clauses that CP-SAT will expand it into."""
    cell_count: int
    booleans: Booleans
    """Empty if there are only integers."""

    def cells(self, values: Sequence[int]) -> tuple[int, ...]:
        """The digits that the values of all the variables stand for."""
        if not self.booleans:
            return tuple(values[: self.cell_count])
        return tuple(sum(digit * values[one] for digit, one in cell.items()) for cell in self.booleans)


def cell_terms(cell_count: int) -> list[LinearExpressionProto]:
    """Each cell as the expression that AllDifferent takes. Models copy these and never change them."""
    terms = [LinearExpressionProto() for _ in range(cell_count)]
    for index, term in enumerate(terms):
        term.vars.append(index)
        term.coeffs.append(1)
    return terms


def write_model(model: Model, terms: Sequence[LinearExpressionProto], style: Style) -> WrittenModel | None:
    """The model, or None if some cell has no digit left, which CP-SAT would call an invalid model."""
    try:
        grid = CandidateGrid(model)
        if style.reduce:
            grid.place_singles()
    except Contradiction:
        return None
    check_candidates(candidates := sum(map(int.bit_count, grid.masks)))
    proto = CpModelProto()
    has_integers = style.model != "onehot"
    if has_integers:
        _add_integers(proto, grid, terms)
    booleans = [] if style.model == "alldifferent" else add_booleans(proto, grid)
    if has_integers:
        channel(proto, booleans, grid)
    if model.constraints:
        from ortools.sat.python.cp_model import CpModel

        from nonet.solvers.cpsat.rules import add_constraints

        add_constraints(
            CpModel(proto),
            model,
            grid.masks,
            booleans,
            has_integers=has_integers,
            by_sets=style.sums == "sets",
        )
    weight = candidates + len(proto.constraints) + len(model.constraints) * model.digit_count
    return WrittenModel(proto, weight, len(grid.masks), booleans)


def _add_integers(proto: CpModelProto, grid: CandidateGrid, terms: Sequence[LinearExpressionProto]) -> None:
    add_variable, check = proto.variables.add, grid.model.check
    for mask in grid.masks:
        add_variable().domain.extend(_intervals(mask))
        check()
    # A placed digit is already out of its peers' domains, so only the other cells need to differ.
    for cells in grid.open_cells:
        if len(cells) > 1:
            proto.constraints.add().all_diff.exprs.extend([terms[cell] for cell in cells])
        check()


def has_free_variables(model: Model) -> bool:
    """Whether one grid may stand for very many assignments, so that CP-SAT's own listing is of no use."""
    return model.layout.has_extra_cells or any(
        isinstance(constraint, Connected | AnyOf | Partition) for constraint in model.constraints
    )


def forbid(model: WrittenModel, grid: Sequence[int]) -> None:
    """Rule out every solution that starts with these digits."""
    if model.booleans:
        chosen = zip(model.booleans, grid, strict=False)
        model.proto.constraints.add().bool_or.literals.extend([~cell[digit] for cell, digit in chosen])
        return
    table = model.proto.constraints.add().table
    table.exprs.extend(cell_terms(len(grid)))
    table.values.extend(grid)
    table.negated = True


@lru_cache(maxsize=1024)
def _intervals(mask: int) -> tuple[int, ...]:
    """The first and last digit of each run in a mask, which is how CP-SAT writes a domain."""
    firsts, lasts = mask_digits(mask & ~(mask << 1)), mask_digits(mask & ~(mask >> 1))
    return tuple(sorted(firsts + lasts))

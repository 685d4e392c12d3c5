"""A Boolean for each candidate, with "exactly one" for each cell and for each digit of a house."""

from __future__ import annotations

from ortools.sat.python.cp_model_helper import CpModelProto

from nonet.masks import mask_digits
from nonet.model import CandidateGrid

Booleans = list[dict[int, int]]
"""For each cell, the variable of each of its digits."""


def add_booleans(proto: CpModelProto, grid: CandidateGrid) -> Booleans:
    booleans: Booleans = []
    for mask in grid.masks:
        grid.model.check()
        booleans.append(
            {digit: number for number, digit in enumerate(mask_digits(mask), len(proto.variables))}
        )
        for _ in booleans[-1]:
            proto.variables.add().domain.extend((0, 1))
        proto.constraints.add().exactly_one.literals.extend([*booleans[-1].values()])
    for cells, missing in zip(grid.open_cells, grid.missing, strict=True):
        grid.model.check()
        for digit in mask_digits(missing):
            places = [booleans[cell][digit] for cell in cells if digit in booleans[cell]]
            if len(cells) == missing.bit_count():
                proto.constraints.add().exactly_one.literals.extend(places)
            elif len(places) > 1:
                proto.constraints.add().at_most_one.literals.extend(places)
    return booleans


def channel(proto: CpModelProto, booleans: Booleans, grid: CandidateGrid) -> None:
    """Each Boolean is true exactly if its cell's integer, which is variable `cell`, has its digit."""
    for cell, variables in enumerate(booleans):
        grid.model.check()
        for digit, variable in variables.items():
            others = -1, digit - 1, digit + 1, grid.model.digit_count + 1
            for literal, domain in (variable, (digit, digit)), (~variable, others):
                constraint = proto.constraints.add()
                constraint.enforcement_literal.append(literal)
                constraint.linear.vars.append(cell)
                constraint.linear.coeffs.append(1)
                constraint.linear.domain.extend(domain)

"""From a Board to a Formula."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from nonet.board import Board
from nonet.encodings.at_most_one import SCHEMES
from nonet.encodings.formula import Formula
from nonet.encodings.registry import DEFAULT_SUMS, ENCODINGS, SumEncoding, get_sums
from nonet.errors import BackendError
from nonet.model import Model
from nonet.model.arrays import CandidateArrays, every_candidate, open_candidates

if TYPE_CHECKING:
    from nonet.rules.base import Rule


def encode(
    board: Board,
    *,
    encoding: str = "extended",
    amo: str = "auto",
    sums: str = DEFAULT_SUMS,
    reduced: bool = True,
    with_givens: bool = False,
    check: Callable[[], None] = lambda: None,
) -> Formula:
    """The board as a CNF, with its pencilmarks and rules.

    A reduced formula has variables only for what cheap propagation leaves open. A full one has the
    variable `index * size + digit` for every cell and digit. Unless `with_givens`, it **leaves the givens
    out**, so that `given_literals` can be assumed. `check` is called often, and may raise to stop the work.
    """
    state_classic_rules, state_sum = ENCODINGS.get(encoding), get_sums(sums)
    if amo not in SCHEMES:
        raise BackendError(f"unknown at-most-one scheme {amo!r}; choose from {', '.join(SCHEMES)}")
    # A plugin's encoding works from `size` and `box`.
    if not (board.expanded.layout.is_square or encoding in ENCODINGS.built_in):
        raise BackendError(f"the encoding {encoding!r} takes only ordinary square grids")
    # A formula for assumptions may get more rules, so it must not order the labels of regions.
    own_rules = None if reduced or with_givens else board.rules
    model = Model(board if reduced else _blank(board), check, rules=own_rules)
    candidates = open_candidates(model) if reduced else every_candidate(model.layout)
    if candidates is None:
        return _contradiction(board.expanded, amo)
    formula = Formula(candidates, amo, check)
    if not formula.cell_variables:
        return formula
    state_classic_rules(formula)
    if not reduced:
        for literal in pencilmark_literals(board) + (given_literals(board) if with_givens else []):
            formula.add([literal])
    _add_rules_of(model, formula, state_sum)
    return formula


def add_rules(formula: Formula, board: Board, rules: Iterable[Rule]) -> None:
    """State variant rules, as they stand on this board, whatever its digits."""
    _add_rules_of(Model(_blank(board), formula.check, rules=list(rules)), formula)


def _add_rules_of(model: Model, formula: Formula, state_sum: SumEncoding | None = None) -> None:
    if model.groups or model.constraints:
        from nonet.encodings.rules import write_rules

        write_rules(formula, model, state_sum)


def _blank(board: Board) -> Board:
    return board.with_candidates(None).with_cells(bytes(len(board.cells)))


def given_literals(board: Board) -> list[int]:
    """The givens, as literals of a full formula."""
    size = board.size
    return [index * size + digit for index, digit in enumerate(board.cells) if digit]


def pencilmark_literals(board: Board) -> list[int]:
    """What the pencilmarks rule out, as literals of a full formula."""
    size = board.size
    return [
        -(index * size + digit)
        for index, allowed in enumerate(board.candidates or ())
        if allowed is not None
        for digit in range(1, size + 1)
        if digit not in allowed
    ]


def _contradiction(board: Board, amo: str) -> Formula:
    nothing = np.empty(0, np.int32)
    formula = Formula(
        CandidateArrays(board.layout.base, np.array(board.cells, np.int32), nothing, nothing), amo
    )
    formula.add([])
    return formula

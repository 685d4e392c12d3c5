"""What a Board compiles to."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from nonet.board import Board
from nonet.model.grid import CandidateGrid, Contradiction
from nonet.model.houses import HouseModel

if TYPE_CHECKING:
    from nonet.model.constraints import Constraint
    from nonet.model.diagrams import Unrolling
    from nonet.rules import Rule

_LARGEST_FILTERED = 25
"""On larger boards, filtering constraints in Python costs more than the clauses that it saves."""


class Model(HouseModel):
    """A board's givens and pencilmarks as masks, and its rules as groups and constraints.

    `rules` takes the place of the board's own, and `compact` compiles their `compact_primitives`.
    `unroller` takes the place of `diagrams.Unroller`.
    The cells are those of `board.expanded`. What serves only rules is imported when there are some, so that
    a classic board never loads it.
    """

    def __init__(
        self,
        board: Board,
        check: Callable[[], None] = lambda: None,
        *,
        rules: Iterable[Rule] | None = None,
        compact: bool = False,
        unroller: type[Unrolling] | None = None,
    ) -> None:
        expanded = board.expanded
        super().__init__(expanded, check)
        self.constraints: list[Constraint] = []
        if stated := (expanded.rules if rules is None else rules):
            from nonet.model.compiler import compile_rules

            self.groups, self.constraints = compile_rules(stated, expanded, check, compact, unroller)
            # Labels stop being interchangeable if the caller sees the extra cells or may add rules on them.
            if rules is None and expanded is not board:
                from nonet.model.labels import with_alike_labels_marked

                self.constraints = with_alike_labels_marked(self.constraints, self)

    @cached_property
    def tightened(self) -> list[Constraint]:
        """The constraints, each made stronger by what the houses imply for its cells."""
        if not self.constraints:
            return []
        from nonet.model.tightening import tightened

        return [tightened(constraint, self) for constraint in self.constraints]

    def reduced_masks(self) -> list[int] | None:
        """Each cell's candidates after propagation, or None if the board has no solution.

        A classic board gets singles, and a variant all of `propagate`. If one digit is left in every cell,
        that grid meets every constraint.
        """
        try:
            grid = CandidateGrid(self)
            grid.place_singles()
            has_rules = self.groups or self.constraints
            if has_rules and (self.digit_count <= _LARGEST_FILTERED or all(grid.digits)):
                from nonet.model.propagation import propagate

                propagate(grid, self.tightened)
        except Contradiction:
            return None
        return grid.masks

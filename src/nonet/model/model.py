"""What a Board compiles to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

from nonet.board import Board
from nonet.masks import mask_of

if TYPE_CHECKING:
    from nonet.model.constraints import Constraint
    from nonet.rules import Rule


class Model:
    """A board's givens and pencilmarks as masks, and its rules as groups and constraints.

    `rules` takes the place of the board's own, and `compact` compiles their `compact_primitives`.
    `check` is called often, and may raise to stop the work. The cells are those of `board.expanded`.
    """

    def __init__(
        self,
        board: Board,
        check: Callable[[], None] = lambda: None,
        *,
        rules: Iterable[Rule] | None = None,
        compact: bool = False,
    ) -> None:
        # Only while the extra cells are hidden can nobody ask for a particular label.
        may_order_labels = rules is None and board.expanded is not board
        board = board.expanded
        self.check = check
        self.layout = board.layout.base
        self.digit_count = size = board.size
        self.every_digit = (1 << size) - 1
        self.givens = board.cells
        self.pencilmarks = pencilmark_masks(board)
        self.groups: list[Sequence[int]] = []
        """The cells in which rules forbid repeats, beyond the houses of `layout`."""
        self.constraints: list[Constraint] = []
        if stated := (board.rules if rules is None else rules):
            from nonet.model.compiler import Compiler  # A classic board never imports the rules.

            Compiler(board, check, self.groups, self.constraints).add(stated, compact)
            if may_order_labels:
                from nonet.model.labels import with_alike_labels_marked

                self.constraints = with_alike_labels_marked(self)

    @cached_property
    def masks(self) -> list[int]:
        """The digits that each cell may hold, by its own given and pencilmarks."""
        masks = [1 << digit >> 1 or self.every_digit for digit in self.givens]
        for cell, mask in self.pencilmarks:
            masks[cell] &= mask
        return masks

    @property
    def houses(self) -> list[Sequence[int]]:
        """The layout's houses, then the groups."""
        return [*self.layout.house_indices, *self.groups]

    @cached_property
    def houses_of(self) -> Sequence[tuple[int, ...]]:
        """For each cell, its numbers in `houses`."""
        numbers = list(self.layout.houses_of)
        for number, group in enumerate(self.groups, len(self.layout.houses)):
            for cell in group:
                numbers[cell] += (number,)
        return numbers

    @cached_property
    def full_houses(self) -> list[Sequence[int]]:
        return [house for house in self.houses if len(house) == self.digit_count]

    @cached_property
    def peers(self) -> Sequence[frozenset[int]]:
        """For each cell, those that must differ from it."""
        peers = list(self.layout.peers)
        for group in self.groups:
            for cell in group:
                peers[cell] = peers[cell].union(group) - {cell}
        return peers

    def differ(self, first: int, second: int) -> bool:
        """Whether two cells share a house. On a large board this is far cheaper than `peers`."""
        return first != second and not {*self.houses_of[first]}.isdisjoint(self.houses_of[second])

    def all_differ(self, cells: Sequence[int]) -> bool:
        return len(cells) <= self.digit_count and all(self.differ(*pair) for pair in combinations(cells, 2))

    @cached_property
    def tightened(self) -> list[Constraint]:
        """The constraints, each made stronger by what the houses imply for its cells."""
        if not self.constraints:
            return []
        from nonet.model.implied import tightened

        return [tightened(constraint, self) for constraint in self.constraints]


def pencilmark_masks(board: Board) -> list[tuple[int, int]]:
    """Each restricted cell, with its mask."""
    marks = enumerate(board.candidates or ())
    return [(cell, mask_of(allowed, board.size)) for cell, allowed in marks if allowed is not None]

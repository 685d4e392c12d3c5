"""A board's houses and rules, each compiled to stand alone, so that a deduction can name those it uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from nonet.board import Board
from nonet.layout import House
from nonet.model import Model
from nonet.model.constraints import Constraint

if TYPE_CHECKING:
    from nonet.rules import Rule


@dataclass(frozen=True, eq=False)
class Premise:
    """A house, a rule, or one piece of a rule that covers much of the board, such as a knight's move."""

    source: House | Rule
    cells: frozenset[int]
    model: Model
    """What it demands, on a layout without houses."""
    is_piece: bool = False

    @property
    def is_house(self) -> bool:
        return isinstance(self.source, House)


class Deduction(NamedTuple):
    """Candidates that some premises rule out, given the candidates of the grid."""

    premises: Sequence[Premise]
    removed: dict[int, int]
    """A mask for each cell that loses candidates."""
    cells: Sequence[int] = ()
    """The open cells whose candidates take part."""
    took_search: bool = False
    """Whether propagation was not enough to find it."""


def premises_of(board: Board, check: Callable[[], None]) -> list[Premise]:
    """The rules in the board's order, and then the houses."""
    board = board.expanded
    layout = board.layout
    houseless = Model(board, check, rules=())
    # Filters and encodings use any house in the layout, and a deduction has to name each that it uses.
    houseless.layout = layout.rehoused(())
    rules = [premise for rule in board.rules for premise in _of_rule(rule, board, houseless)]
    return rules + [
        Premise(house, frozenset(house.indices), _model_with(houseless, [house.indices], []))
        for house in layout.houses
    ]


def _of_rule(rule: Rule, board: Board, houseless: Model) -> Iterator[Premise]:
    model = Model(board, houseless.check, rules=[rule])
    as_houses = {frozenset(house.indices) for house in rule.added_houses(board)}
    pieces: defaultdict[frozenset[int], tuple[list[Sequence[int]], list[Constraint]]] = defaultdict(
        lambda: ([], [])
    )
    for group in model.groups:
        if frozenset(group) not in as_houses:
            pieces[frozenset(group)][0].append(group)
    for constraint in model.constraints:
        pieces[frozenset(constraint.cells)][1].append(constraint)
    everywhere = frozenset[int]().union(*pieces)
    if len(pieces) > 1 and (len(everywhere) > 2 * board.size or rule.is_global_rule()):
        yield from (
            Premise(rule, cells, _model_with(houseless, *piece), True) for cells, piece in pieces.items()
        )
    elif pieces:
        groups = [group for listed, _ in pieces.values() for group in listed]
        yield Premise(rule, everywhere, _model_with(houseless, groups, model.constraints))


def _model_with(houseless: Model, groups: list[Sequence[int]], constraints: list[Constraint]) -> Model:
    model = copy(houseless)
    model.groups, model.constraints = groups, constraints
    return model

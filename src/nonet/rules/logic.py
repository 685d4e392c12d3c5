"""Rules made of other rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Any

from nonet.board import Board
from nonet.deadline import check_ambient, paced
from nonet.errors import ParseError
from nonet.layout import House, Layout, Position
from nonet.limits import check_copies
from nonet.rules.base import GridRule, Primitives, Rule, Violations, kind_name, positions, settle
from nonet.rules.primitives import AnyOf, cells_of
from nonet.rules.wording import Wording
from nonet.transform import Transform

__all__ = ["And", "Or", "Repeated"]

MAX_NESTING = 16
_FAR = 1 << 30
_RULES_NAMED = 3


@dataclass(frozen=True)
class Composite(Rule):
    """A rule that holds other rules."""

    rules: Sequence[Rule]

    def __post_init__(self) -> None:
        settle(self, "rules", _rules)
        if self._depth > MAX_NESTING:
            raise ParseError(f"{kind_name(self)}: rules are nested deeper than the limit of {MAX_NESTING}")

    @property
    def _depth(self) -> int:
        return 1 + max((rule._depth for rule in self.rules if isinstance(rule, Composite)), default=0)

    def allows_zero(self) -> bool:
        return all(rule.allows_zero() for rule in self.rules)

    def extra_cells(self, grid: Layout) -> Iterable[Position]:
        return chain.from_iterable(rule.extra_cells(grid) for rule in self.rules)

    def copy_count(self, board: Board) -> int:
        return sum(rule.copy_count(board) for rule in self.rules)

    def check_fits(self, board: Board) -> None:
        for rule in paced(self.rules, check_ambient):
            rule.check_fits(board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        listed = paced(self.rules, check_ambient)
        return replace(self, rules=[rule.transformed(transform, board) for rule in listed])

    def __str__(self) -> str:
        names = [str(rule) for rule in self.rules[:_RULES_NAMED]]
        if len(self.rules) > _RULES_NAMED:
            names.append(f"{len(self.rules) - _RULES_NAMED} more")
        return f"({f' {kind_name(self)} '.join(names)})" if names else f"an empty {type(self).__name__}"


class And(Composite):
    """All of the rules hold. It makes one option of an `Or` out of several rules."""

    def violations(self, board: Board) -> Violations:
        for rule in self.rules:
            yield from rule.violations(board)

    def primitives(self, board: Board) -> Primitives:
        return chain.from_iterable(rule.primitives(board) for rule in self.rules)

    def compact_primitives(self, board: Board) -> Primitives:
        return chain.from_iterable(rule.compact_primitives(board) for rule in self.rules)

    def added_houses(self, board: Board) -> Iterable[House]:
        return chain.from_iterable(rule.added_houses(board) for rule in self.rules)

    def wording(self, board: Board) -> Wording:
        return Wording("All of", "Every one of its parts holds.")


class Or(Composite):
    """At least one of the rules holds. With no rules, nothing satisfies it."""

    def violations(self, board: Board) -> Violations:
        broken = [next(iter(rule.violations(board)), None) for rule in self.rules]
        if None not in broken:
            yield sorted({cell for cells in broken for cell in cells or ()})

    def primitives(self, board: Board) -> Primitives:
        yield AnyOf([list(rule.primitives(board)) for rule in self.rules])

    def compact_primitives(self, board: Board) -> Primitives:
        yield AnyOf([list(rule.compact_primitives(board)) for rule in self.rules])

    def wording(self, board: Board) -> Wording:
        return Wording("Choice", "At least one of the options of each choice holds.")


@dataclass(frozen=True)
class Repeated(Composite):
    """The rules are a template, and a copy of it holds for each shift `(down, right)`.

    By default there is a copy wherever the whole template fits in the grid.
    """

    shifts: Sequence[Position] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "shifts", positions, optional=True)

    def expanded(self, board: Board) -> And:
        """All the copies."""
        return _copies(self, board.layout.base)

    def copy_count(self, board: Board) -> int:
        return _size(self, board.layout.base)

    def check_fits(self, board: Board) -> None:
        self.expanded(board).check_fits(board)

    def violations(self, board: Board) -> Violations:
        return self.expanded(board).violations(board)

    def primitives(self, board: Board) -> Primitives:
        return self.expanded(board).primitives(board)

    def compact_primitives(self, board: Board) -> Primitives:
        return self.expanded(board).compact_primitives(board)

    def added_houses(self, board: Board) -> Iterable[House]:
        return self.expanded(board).added_houses(board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return self.expanded(board).transformed(transform, board)

    def __str__(self) -> str:
        return f"repeated {And(self.rules)}"

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Pattern",
            "The clues of a pattern hold wherever all of it fits in the grid, moved but not turned.",
        )


def in_force(listed: Iterable[Rule]) -> Iterator[Rule]:
    """The rules, with each `And` taken apart."""
    for rule in listed:
        yield from in_force(rule.rules) if isinstance(rule, And) and rule.rules else [rule]


def _size(rule: Rule, layout: Layout) -> int:
    """How many rules this one stands for. An empty one counts too, since copying it takes time."""
    if not isinstance(rule, Composite):
        return 1
    size = sum(_size(part, layout) for part in rule.rules) or 1
    check_copies([size])
    return size * (len(_shifts(rule, layout)) or 1) if isinstance(rule, Repeated) else size


@lru_cache(maxsize=64)
def _shifts(template: Repeated, layout: Layout) -> Sequence[Position]:
    for rule in leaves(template):
        if isinstance(rule, GridRule) or rule.is_global_rule() or type(rule).transformed is Rule.transformed:
            raise ParseError(f"{template}: {rule} cannot be moved")
    if template.shifts is not None:
        return template.shifts
    cells, grid = _covered(And(template.rules), _blank(layout)), layout.grid
    top, left = min(cells, default=(0, 0))
    shifts = ((row - top, column - left) for row, column in paced(grid.positions, check_ambient))
    return [(down, right) for down, right in shifts if all((r + down, c + right) in grid for r, c in cells)]


def _covered(rule: Rule, board: Board) -> set[Position]:
    """The cells that a rule names, found without copying its templates."""
    if not isinstance(rule, Composite):
        rule.check_fits(board)
        return {cell for part in rule.primitives(board) for cell in cells_of(part)}
    cells = {cell for part in paced(rule.rules, check_ambient) for cell in _covered(part, board)}
    shifts = _shifts(rule, board.layout.base) if isinstance(rule, Repeated) else [(0, 0)]
    return {(row + down, column + right) for down, right in shifts for row, column in cells}


@lru_cache(maxsize=64)
def _copies(template: Repeated, layout: Layout) -> And:
    check_copies([_size(template, layout)])
    board, copies = _blank(layout), []
    parts = [_without_templates(rule, board) for rule in template.rules]
    for down, right in _shifts(template, layout):
        check_ambient()
        shift = Transform(range(-down, _FAR), range(-right, _FAR), False, range(1, board.size + 1))
        try:
            copies += [rule.transformed(shift, board) for rule in parts]
        except ValueError:
            raise ParseError(f"{template}: the copy at {(down, right)} is off the board") from None
    return And(copies)


@lru_cache(maxsize=8)
def _blank(layout: Layout) -> Board:
    return Board(bytes(len(layout.positions)), layout=layout)


def _without_templates(rule: Rule, board: Board) -> Rule:
    if isinstance(rule, Repeated):
        return rule.expanded(board)
    if isinstance(rule, Composite):
        return replace(rule, rules=[_without_templates(part, board) for part in rule.rules])
    return rule


def leaves(rule: Rule) -> Iterable[Rule]:
    return chain.from_iterable(map(leaves, rule.rules)) if isinstance(rule, Composite) else [rule]


def _rules(values: Iterable[Any]) -> tuple[Rule, ...]:
    listed = tuple(values)
    for value in listed:
        if not isinstance(value, Rule):
            raise TypeError(f"expected a rule, found {type(value).__name__}")
    return listed

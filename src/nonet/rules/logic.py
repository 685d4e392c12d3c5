"""Rules made of other rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from nonet.errors import ParseError
from nonet.layout import House, Layout, Position
from nonet.rules.base import Primitives, Rule, Violations, kind_name, settle
from nonet.rules.primitives import AnyOf

if TYPE_CHECKING:
    from nonet.board import Board
    from nonet.transform import Transform

MAX_NESTING = 16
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

    def check_fits(self, board: Board) -> None:
        for rule in self.rules:
            rule.check_fits(board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return replace(self, rules=[rule.transformed(transform, board) for rule in self.rules])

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


def _rules(values: Iterable[Any]) -> tuple[Rule, ...]:
    listed = tuple(values)
    for value in listed:
        if not isinstance(value, Rule):
            raise TypeError(f"expected a rule, found {type(value).__name__}")
    return listed

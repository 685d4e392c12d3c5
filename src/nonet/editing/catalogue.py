"""The rules that can be placed by selecting cells and typing a few values, read off the rule classes."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from functools import cache
from typing import Any, NamedTuple

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.layout import Position
from nonet.messages import quoted
from nonet.rules import Rule
from nonet.rules.base import Cells, kind_name
from nonet.rules.geometry import ray
from nonet.rules.outside import SLANTED, STRAIGHT, OutsideClue

Selection = Sequence[Cells]
"""Groups of cells, each in the order in which it was selected. Most rules take one."""

_ONE_CELL, _ONE_GROUP, _GROUPS = "Position", "Cells", "Sequence[Cells]"
_FROM_THE_BOARD = ("Sequence[Edge]", "Cells | None", "Sequence[Cells] | None")
"""Exemptions, regions and reaches. They keep their defaults, or `drafts` takes them from other rules."""


def _number(text: str, board: Board) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", text):
        raise ParseError(f"{quoted(text)} is not a whole number")
    return int(text)


def _numbers(text: str, board: Board) -> list[int]:
    return [_number(word, board) for word in re.findall(r"[^\s,]+", text)]


def _digits(text: str, board: Board) -> list[int]:
    """Where no digit has two figures, `135` is three of them."""
    return _numbers(" ".join(text) if board.layout.digits[-1] < 10 else text, board)


class _Notation(NamedTuple):
    name: str
    read: Callable[[str, Board], Any]
    write: Callable[[Any], str] = str


def _spaced(numbers: Sequence[int]) -> str:
    return " ".join(map(str, numbers))


_NOTATIONS = {
    "int": _Notation("number", _number),
    "bool": _Notation("switch", lambda text, _: text == "yes", lambda is_on: "yes" if is_on else "no"),
    "str": _Notation("text", lambda text, _: text),
    "Sequence[int]": _Notation("numbers", _numbers, _spaced),
    "Sequence[Sequence[int]]": _Notation(
        "sets",
        lambda text, board: [_digits(part, board) for part in text.split("/")],
        lambda sets: " / ".join(map(_spaced, sets)),
    ),
}
"""How a value is typed, by the annotation of its field."""


class Value(NamedTuple):
    """An argument of a rule that a setter types."""

    name: str
    notation: str
    """`number`, `numbers` (`1 3 5`), `sets` (`1 2 / 3 4`), `text`, or `switch` (`yes` or `no`)."""
    default: str | None
    """None if there has to be a value."""


@dataclass(frozen=True)
class RuleKind:
    """A class of rules, as an editor offers it."""

    rule_class: Any

    @property
    def name(self) -> str:
        return kind_name(self.rule_class)

    @property
    def summary(self) -> str:
        return (self.rule_class.__doc__ or "").partition("\n")[0].replace("`", "")

    @property
    def values(self) -> list[Value]:
        return [
            Value(field.name, notation.name, _default(field, notation))
            for field, notation in self._typed_fields()
        ]

    @property
    def group_names(self) -> list[str]:
        """What each selected group of cells stands for. A rule on the whole grid has none."""
        return [field.name for field in self._cell_fields()]

    @property
    def takes_many_groups(self) -> bool:
        return any(field.type == _GROUPS for field in self._cell_fields())

    @property
    def is_outside_clue(self) -> bool:
        return issubclass(self.rule_class, OutsideClue)

    def rule(self, selection: Selection, texts: Mapping[str, str], board: Board) -> Rule:
        """The rule on the selected cells, with these values as typed. For an outside clue, the first one or
        two cells of its line will do.
        """
        arguments = self._cell_arguments([group for group in selection if group])
        for field, notation in self._typed_fields():
            if text := texts.get(field.name, "").strip():
                read = _digits if field.name == "digits" else notation.read
                try:
                    arguments[field.name] = read(text, board)
                except ParseError as error:
                    raise ParseError(f"{self.name}: {field.name}: {error}") from None
            elif field.default is MISSING:
                raise ParseError(f"{self.name} needs a value for {field.name!r}")
        if self.is_outside_clue:
            arguments["cells"] = self._whole_line(arguments["cells"], board)
        rule: Rule = self.rule_class(**arguments)
        return rule

    def selection_of(self, rule: Rule) -> list[Cells]:
        """The selection from which `rule` would make this rule again."""
        groups: list[Cells] = []
        for field in self._cell_fields():
            held = getattr(rule, field.name)
            groups += held if field.type == _GROUPS else [[held]] if field.type == _ONE_CELL else [held]
        return groups

    def texts_of(self, rule: Rule) -> dict[str, str]:
        """The rule's values, as they would be typed."""
        held = ((field.name, notation, getattr(rule, field.name)) for field, notation in self._typed_fields())
        return {name: "" if value is None else notation.write(value) for name, notation, value in held}

    def _cell_fields(self) -> list[Field[Any]]:
        return [field for field in fields(self.rule_class) if field.type in (_ONE_CELL, _ONE_GROUP, _GROUPS)]

    def _typed_fields(self) -> list[tuple[Field[Any], _Notation]]:
        return [(field, notation) for field in fields(self.rule_class) if (notation := _notation_of(field))]

    def _cell_arguments(self, groups: Selection) -> dict[str, Any]:
        wanted = self._cell_fields()
        if not wanted:
            return {}
        if not groups:
            raise ParseError(f"{self.name} needs cells; select them first")
        if self.takes_many_groups:
            return {wanted[0].name: groups}
        if len(groups) != len(wanted):
            raise ParseError(
                f"{self.name} takes one group of cells for each of: {', '.join(self.group_names)}"
            )
        if wanted[0].type == _ONE_CELL:
            if len(groups[0]) > 1:
                raise ParseError(f"{self.name} stands on one cell, not {len(groups[0])}")
            return {wanted[0].name: groups[0][0]}
        return dict(zip(self.group_names, groups, strict=True))

    def _whole_line(self, start: Cells, board: Board) -> Cells:
        """`start` may also be the place outside the grid where the clue is written."""
        grid, (row, column) = board.layout.grid, start[0]
        lines: set[tuple[Position, ...]] = set()
        for down, right in SLANTED if self.rule_class is rules.LittleKiller else STRAIGHT + SLANTED:
            first = start[0] if start[0] in grid else (row + down, column + right)
            line = ray(first, (down, right), grid)
            is_slant_meant = len(start) > 1 or self.rule_class is rules.LittleKiller
            if (
                line
                and (first[0] - down, first[1] - right) not in grid
                and (is_slant_meant or not down * right)
            ):
                lines.add(line)
        if tuple(start) in lines:
            return start
        fitting = [line for line in lines if len(start) == 1 or line[: len(start)] == tuple(start)]
        if len(fitting) != 1:
            raise ParseError(
                f"{self.name}: select the cell next to the clue, and then the next along its line"
            )
        return fitting[0]


def _notation_of(field: Field[Any]) -> _Notation | None:
    return _NOTATIONS.get(str(field.type).removesuffix(" | None"))


def _default(field: Field[Any], notation: _Notation) -> str | None:
    return (
        None if field.default is MISSING else "" if field.default is None else notation.write(field.default)
    )


@cache
def rule_kinds() -> dict[str, RuleKind]:
    """By the name of the class: each built-in rule whose arguments are all cells of the grid, or values."""
    known = (_ONE_CELL, _ONE_GROUP, _GROUPS, *_FROM_THE_BOARD)
    return {
        name: RuleKind(rule_class)
        for name in rules.__all__
        if is_dataclass(rule_class := getattr(rules, name))
        and rule_class is not rules.ExtraCells
        and all(field.type in known or _notation_of(field) for field in fields(rule_class))
    }


def kind_named(name: str) -> RuleKind:
    if name not in rule_kinds():
        raise ParseError(f"no rule that can be placed is called {quoted(name)}")
    return rule_kinds()[name]

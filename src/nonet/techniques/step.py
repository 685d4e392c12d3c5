"""One step of a logical solve, as a player reads it and as a picture shows it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from nonet.layout import House, Position, cell_name

if TYPE_CHECKING:
    from nonet.rules import Rule

Candidate = tuple[Position, int]
"""A position and a digit. As in `Board.cells`, the lowest digit is 1 even on a board that shows it as 0."""


class Link(NamedTuple):
    """If a strong link's start is false, its end is true. If a weak link's start is true, its end is not.

    In a dynamic chain, an end with several strong links needs all of their starts to be false.
    """

    start: Candidate
    end: Candidate
    is_strong: bool


@dataclass(frozen=True)
class Step:
    """What to see, and what follows from it."""

    technique: str
    """The name that players use: `hidden single`, `X-wing`."""
    rating: float
    """How hard the step is, on Sudoku Explainer's scale."""
    reason: str
    """What to see, as a clause: `5 has only one place in box 1`."""
    placements: tuple[Candidate, ...] = ()
    eliminations: tuple[Candidate, ...] = ()
    cells: tuple[Position, ...] = ()
    """The cells of the pattern."""
    houses: tuple[House, ...] = ()
    """The houses to look at. A pattern that lies in none, such as a long chain, leaves this empty."""
    pattern: tuple[Candidate, ...] = ()
    """The candidates that the reason speaks of."""
    links: tuple[Link, ...] = ()
    lowest_digit: int = 1
    """How the board shows its lowest digit."""
    rules: tuple[Rule, ...] = ()
    """The variant rules that it rests on."""
    areas: tuple[tuple[Position, ...], ...] = ()
    """The cells of each cage, line or region that it speaks of."""
    conclusion: str = ""
    """The move as its sentence has it, if not as `move` does."""
    landmark: str = ""
    """Where to look, if its houses and cells would not say."""

    @property
    def move(self) -> str:
        """What follows, as a clause: `r1c1 is 5`, or `r1c2 and r1c3 cannot be 4 or 5`."""
        shift = self.lowest_digit - 1
        clauses = [f"{cell_name(position)} is {digit + shift}" for position, digit in self.placements]
        lost: dict[Position, list[int]] = {}
        for position, digit in sorted(self.eliminations):
            lost.setdefault(position, []).append(digit + shift)
        losers: dict[str, list[str]] = {}
        for position, digits in lost.items():
            losers.setdefault(listed(digits, "or"), []).append(cell_name(position))
        return "; ".join(clauses + [f"{listed(cells)} cannot be {what}" for what, cells in losers.items()])

    def __str__(self) -> str:
        name = self.technique[:1].upper() + self.technique[1:]
        return f"{name}: {self.reason}, so {self.conclusion or self.move}."


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """`1, 2 and 3`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last

"""What a rule tells a player about itself."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Wording(NamedTuple):
    """Links hold these words and are read back by them, so a released wording has to stay known."""

    name: str
    """What a player calls one such clue: `Thermometer`."""
    meaning: str
    """A sentence or two that hold for every rule of the kind. A rule without cells is told in full."""
    order: str = ""
    """How to read a list of its cells: `from the bulb`."""
    is_whole: bool = False
    """Whether a player needs only the meaning, although the rule names cells."""


def joined(items: Iterable[object], conjunction: str = "and") -> str:
    """`1, 2 and 3`."""
    *others, last = [*map(str, items)] or ["none"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def digit_groups(groups: Iterable[Iterable[int]]) -> str:
    """`(1 2 3), (4 5 6) and (7 8 9)`."""
    return joined(f"({' '.join(map(str, group))})" for group in groups)

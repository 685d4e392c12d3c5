"""What a variant rule has to do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from nonet.geometry import Position

if TYPE_CHECKING:
    from nonet.board import Board


class Rule(ABC):
    """A small immutable, hashable value that judges a grid and states itself in primitives."""

    def check_fits(self, board: Board) -> None:  # noqa: B027
        """Raise ParseError if the rule cannot stand on a board of this shape."""

    @abstractmethod
    def violations(self, board: Board) -> Iterable[Sequence[Position]]:
        """Each group of cells that breaks the rule. The board may be partly filled."""

    @abstractmethod
    def primitives(self, board: Board) -> Iterable[Any]:
        """The same rule, in the terms that backends implement."""

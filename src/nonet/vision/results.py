"""What reading a picture gives. This module needs none of the extra's libraries."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nonet.board import Board
from nonet.errors import ParseError
from nonet.layout import Position


@dataclass(frozen=True)
class Reading:
    """One grid in a picture."""

    board: Board
    """The puzzle as it was set."""
    progress: Board | None = None
    """The givens together with a player's entries, if there are any."""
    corrected: tuple[Position, ...] = ()
    """The cells whose digit or cage total looked more like another, which the rules exclude."""
    unread: tuple[Position, ...] = ()
    """The cells whose entry could not be made out, and is left out of `progress`."""
    doubtful: tuple[Position, ...] = ()
    """The cells for which the grid was refused. Only a reading in an `UnclearPicture` has any."""
    alphabet: str | None = None
    """The grid's symbols, such as `0-F`, or None for nonet's own."""
    page: int = 1
    corners: tuple[tuple[float, float], ...] = ()
    """Clockwise from that of r1c1, each as shares of the upright page's width and height."""


class UnclearPicture(ParseError):
    """A grid cannot be read with confidence. `readings` has every grid in the file, clear or not."""

    def __init__(self, message: str, readings: Sequence[Reading] = ()) -> None:
        super().__init__(message)
        self.readings = tuple(readings)

    @property
    def board(self) -> Board:
        """The first unclear grid, as read."""
        return self._first.board

    @property
    def doubtful(self) -> tuple[Position, ...]:
        """The cells to check in `board`."""
        return self._first.doubtful

    @property
    def _first(self) -> Reading:
        return next(reading for reading in self.readings if reading.doubtful)

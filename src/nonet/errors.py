"""Every error that nonet raises on purpose."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nonet.board import Board
    from nonet.validator import Clash


class NonetError(Exception):
    """The base of all of nonet's errors."""


class ParseError(NonetError, ValueError):
    """Input that is not a puzzle. The message names the place and the cause."""


class UnappliedRules(ParseError):
    """The answer may depend on parts of the puzzle that nonet cannot apply. `parts` describes them."""

    def __init__(self, message: str, parts: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.parts = tuple(parts)


class Unsolvable(NonetError):
    """The puzzle has no solution. `clashes` is empty when it took a search to find that out."""

    def __init__(self, message: str = "no solution", clashes: Sequence[Clash] = ()) -> None:
        super().__init__(message)
        self.clashes = tuple(clashes)


class MultipleSolutions(NonetError):
    """The puzzle had to be unique and is not. `solutions` holds two of them."""

    def __init__(self, message: str = "more than one solution", solutions: Sequence[Board] = ()) -> None:
        super().__init__(message)
        self.solutions = tuple(solutions)


class TimeLimit(NonetError, TimeoutError):
    """Time ran out. This says nothing about whether the puzzle has a solution."""

    found = 0
    """The solutions that a count had found: a lower bound."""

    def after_finding(self, found: int) -> TimeLimit:
        if found <= self.found:
            return self
        solutions = f"{found:,} solution{'s' * (found > 1)}"
        error = TimeLimit(f"{str(self).partition(';')[0]}; at least {solutions} found")
        error.found = found
        return error


class Cancelled(NonetError):
    """The work's Deadline was cancelled. It is no TimeLimit, so code that goes on after one stops too."""

    def __init__(self, message: str = "cancelled") -> None:
        super().__init__(message)


class BackendError(NonetError):
    """A backend is unknown, missing, unable to take this board, or gave a wrong answer."""


class ModelRefused(BackendError):
    """The model is beyond the engine, as with a weight over 2**40, or is malformed."""


class WrongAnswer(BackendError):
    """A backend gave a grid that is no solution, or the same one twice. The check caught it."""


class DiedIdle(BackendError):
    """A child process ended between two requests. This one is not to blame, so a new child may take it."""


class InvalidCertificate(NonetError):
    """A certificate does not prove what it claims."""


class Unreachable(NonetError):
    """The generator gave up on a target, or a solve cannot go on with the chosen techniques."""


class NonetWarning(UserWarning):
    """Input was read, but may not mean what its author intended."""

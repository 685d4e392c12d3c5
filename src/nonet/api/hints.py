"""Help for a player: the steps of a solve, the next one, and what has gone wrong."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import Any

from nonet.analysis import progress as games
from nonet.analysis.grid_steps import GridStep as Step
from nonet.analysis.steps import next_steps, question_about, solve_in_steps
from nonet.board import Board
from nonet.deadline import Deadline, Timeout, within
from nonet.errors import ParseError
from nonet.formats.reading import parse_record
from nonet.layout import Position
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

__all__ = ["Step", "basic_candidates", "hint", "mistakes", "steps"]


def steps(
    puzzle: Any,
    *,
    progress: Any = None,
    cell: Position | None = None,
    techniques: str | Iterable[str] | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Generator[Step]:
    """Each step of a logical solve, lazily and the easiest first. `timeout` runs from this call.

    It starts from the player's `progress`, or from the entries of a saved game. It raises Unsolvable if those
    hold a mistake or the puzzle has no solution, and MultipleSolutions at the point where solutions part.
    With `cell`, the steps are only those that lead to its digit. With `techniques`, only those are used, and
    it raises Unreachable where they run out; a grade among them stands for every technique up to it.
    """
    game = _game(puzzle, progress, backend, timeout)
    return solve_in_steps(game, question_about(game.puzzle, cell, techniques))


def hint(
    puzzle: Any,
    *,
    progress: Any = None,
    cell: Position | None = None,
    techniques: str | Iterable[str] | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Step | None:
    """The first of `steps`, or None if the player's grid is complete, or the `cell` is filled."""
    game = _game(puzzle, progress, backend, timeout)
    return next(iter(next_steps(game, question_about(game.puzzle, cell, techniques))), None)


def mistakes(
    progress: Any, puzzle: Any, *, backend: str | Backend | None = None, timeout: Timeout = None
) -> list[Position]:
    """The player's entries that no solution has, and the cells whose pencil marks have lost the right digit.

    A given is never among them: a puzzle without a solution raises Unsolvable.
    """
    return [mistake.cell for mistake in _game(puzzle, progress, backend, timeout).mistakes]


def basic_candidates(puzzle: Any) -> list[frozenset[int]]:
    """Ordinary pencil marks: for each cell, by rows, the digits that are in no cell that it sees."""
    record = parse_record(puzzle)
    checked.settle(record.board, Deadline())
    return games.basic_candidates(record.progress or record.board)


def _game(puzzle: Any, progress: Any, backend: str | Backend | None, timeout: Timeout) -> games.Game:
    deadline = Deadline(timeout)
    record = within(deadline, parse_record, puzzle)
    played: Board | None = record.progress
    if progress is not None:
        try:
            own = parse_record(progress, games.progress_options(record))
        except ParseError as error:
            raise ParseError(f"the progress: {error}") from None
        played = own.progress or own.board
    return games.Game(record.board, played, choose_backend(backend), deadline)

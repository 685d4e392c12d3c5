"""Searches whose every grid has passed the validator. All answers leave a backend through here."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError, MultipleSolutions, TimeLimit, Unsolvable, WrongAnswer
from nonet.native.checking import passes_check
from nonet.solvers.protocol import Backend, Stats, counted
from nonet.solvers.registry import get_backend
from nonet.solvers.threads import searching_on

_CLASHES_NAMED = 3
_REMEMBERED = 100_000
"""Repeats are looked for among this many solutions, so that an endless listing keeps its memory flat."""


def solutions(
    backend: Backend, board: Board, limit: int | None, deadline: Deadline, stats: Stats | None = None
) -> Generator[Board]:
    """Up to `limit` solutions, lazily. A board with a clash has none, and no search is made."""
    if limit == 0 or not worth_searching(backend, board):
        return
    deadline.check()
    if board.unapplied_parts:
        yield from _settled_solution(
            backend if backend.capabilities.counts else get_backend("auto"), board, deadline, stats
        )
        return
    found = backend.search(board, limit, deadline, stats or Stats())
    yield from verified(backend, board, found, limit, deadline)


def settle(board: Board, deadline: Deadline) -> Board:
    """The board without its unapplied parts. Raises UnappliedRules unless the applied rules settle it."""
    if board.unapplied_parts:
        _settled_solution(get_backend("auto"), board, deadline, None)
    return board.applied


def _settled_solution(backend: Backend, board: Board, deadline: Deadline, stats: Stats | None) -> list[Board]:
    """The one solution of the applied rules, which no other rule can change. Empty if the givens clash."""
    found = list(solutions(backend, board.applied, 2, deadline, stats))
    if not found and validator.has_certain_clash(board):
        return []
    if len(found) != 1:
        raise board.unapplied_error(f"the other rules have {'several solutions' if found else 'no solution'}")
    if board.stored_solution not in (None, found[0].cells):
        raise board.unapplied_error("the one solution of the other rules is not the stored one")
    return found


def verified(
    backend: Backend, board: Board, found: Iterable[Sequence[int]], limit: int | None, deadline: Deadline
) -> Generator[Board]:
    """Up to `limit` of the grids that a backend found. A wrong one, or a repeat, raises WrongAnswer."""
    seen: set[bytes | tuple[int, ...]] = set()
    grids = iter(found)
    try:
        for cells in grids:
            solution = _judged(cells, board)
            if isinstance(solution, str):
                if backend.capabilities.clashes and any(validator.clashes(board)):
                    return  # The givens break a rule, so there is no solution and no fault.
                raise WrongAnswer(f"backend {backend.name!r} gave a wrong answer: {solution}")
            key = bytes(solution.cells) if board.size < 256 else solution.cells
            if key in seen:
                raise WrongAnswer(f"backend {backend.name!r} gave the same solution twice")
            if len(seen) < _REMEMBERED:
                seen.add(key)
            yield solution
            if limit is not None and not (limit := limit - 1):
                return
            deadline.check()
    finally:
        if hasattr(grids, "close"):
            grids.close()


def _judged(cells: Sequence[int], board: Board) -> Board | str:
    """The solved board, or what is wrong with the cells. The C++ check settles most without the validator."""
    if board.expanded is board and passes_check(cells, board):
        solved = board.with_cells(cells)
        if not (board.rules or board.candidates) or not any(validator.clashes_with_rules(solved)):
            return solved
    return validator.judged(cells, board)


def count(backend: Backend, board: Board, limit: int, deadline: Deadline, stats: Stats | None = None) -> int:
    """`min(number of solutions, limit)`."""
    if limit == 0 or not worth_searching(backend, board):
        return 0
    deadline.check()
    stats = stats or Stats()
    total = None if board.unapplied_parts else backend.count(board, limit, deadline, stats)
    return counted(1 for _ in solutions(backend, board, limit, deadline, stats)) if total is None else total


def solution(
    backend: Backend, board: Board, deadline: Deadline, *, unique: bool = False, threads: int | None = 1
) -> Board:
    """One solution, or the error that says why not."""
    path = (
        None if board.rules or board.candidates or board.unapplied_parts else backend.fast_path(board.layout)
    )
    # A tuple packs faster as a bytearray than as bytes.
    if path and (cells := path.solve_one(bytearray(board.cells), unique, deadline)):
        return board.with_cells(cells)
    with searching_on(threads):
        found = list(solutions(backend, board, 2 if unique else 1, deadline))
    if not found:
        raise unsolvable(board)
    if len(found) > 1:
        raise MultipleSolutions(solutions=found)
    return found[0]


def fault(answer: Sequence[int], puzzle: Board, deadline: Deadline | None = None) -> str | None:
    """Why this grid is not a solution of the puzzle, if it is not. Extra cells take a search to fill."""
    deadline = deadline or Deadline()
    is_whole = puzzle.expanded is puzzle
    problem = (validator.fault if is_whole else validator.fault_in_grid)(answer, puzzle)
    if not (
        problem or is_whole or count(get_backend("auto"), puzzle.applied.with_cells(answer), 1, deadline)
    ):
        problem = "with this grid, the rules' extra cells cannot be filled"
    if problem is None:
        settle(puzzle, deadline)
    return problem


def first_and_uniqueness(
    backend: Backend, board: Board, deadline: Deadline
) -> tuple[Board | None, bool | None]:
    """The first solution, and whether it is the only one: None if time ran out before that was known."""
    found: list[Board] = []
    try:
        found.extend(solutions(backend, board, 2, deadline))
    except TimeLimit:
        if not found:
            raise
        return found[0], None
    return (found[0] if found else None), len(found) == 1


def unsolvable(board: Board) -> Unsolvable:
    """The error for a board that is known to have no solution."""
    clashes = list(validator.clashes(board))
    if not clashes:
        return Unsolvable()
    named = "; ".join(map(str, clashes[:_CLASHES_NAMED]))
    others = len(clashes) - _CLASHES_NAMED
    return Unsolvable(f"clash: {named}" + (f"; and {others} more" if others > 0 else ""), clashes)


def worth_searching(backend: Backend, board: Board) -> bool:
    """False for a board with a clash. One that is beyond the backend raises BackendError."""
    if reason := backend.capabilities.refusal(board):
        raise BackendError(f"backend {backend.name!r} cannot take this board: {reason}")
    return backend.capabilities.clashes or not validator.has_certain_clash(board)

"""Whether puzzles are the same but for a symmetry, and copies that are."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from nonet.board import Board
from nonet.deadline import Deadline, Timeout, within
from nonet.equivalence.forms import beyond_givens, canonical_board, canonical_grids, why_no_form
from nonet.errors import ParseError
from nonet.formats.reading import parse_with_form
from nonet.generation.seeds import Seed, SeededRandom
from nonet.limits import check_threads
from nonet.native.missing import warn_if_slow

if TYPE_CHECKING:
    from nonet.api.stacks import Grids, Stack


def canonical(puzzle: Any, *, timeout: Timeout = None) -> Any:
    """The row-minlex form, written as the puzzle was. Equivalent puzzles, and no others, share it.

    It is the lowest reading, with a blank lowest, over every renaming of the digits, every order of the
    bands, the stacks and the lines within them, and transposition. The grid may be unsolvable, or clash.
    Raises ParseError for a variant, pencilmarks, a layout that is no plain square, or a side above 12.
    """
    deadline = Deadline(timeout)
    board, in_same_form = within(deadline, parse_with_form, puzzle)
    return in_same_form(canonical_board(board, deadline)[0])


def canonical_many(puzzles: Any, *, threads: int | None = None, timeout: Timeout = None) -> Grids:
    """The canonical forms as an `(n, cells)` array, for puzzles in the forms that `solve_many` takes.

    9x9 grids use `threads` threads, by default one a core.
    """
    import numpy as np

    from nonet.api.stacks import stack_puzzles

    check_threads(threads)
    deadline = Deadline(timeout)
    stack = stack_puzzles(puzzles, deadline)
    warn_if_slow(len(stack.cells))
    _refuse_first(stack, why_no_form)
    forms = canonical_grids(stack.cells.reshape(-1), _common_box(stack), threads, deadline)
    return np.frombuffer(forms.cells, np.uint8).reshape(stack.cells.shape)


def are_equivalent(a: Any, b: Any, *, timeout: Timeout = None) -> bool:
    """Whether a symmetry turns puzzle `a` into puzzle `b`. Those with different boxes never are."""
    deadline = Deadline(timeout)
    first, second = (canonical_board(within(deadline, Board.parse, puzzle), deadline)[0] for puzzle in (a, b))
    return first == second


def automorphisms(puzzle: Any, *, timeout: Timeout = None) -> int:
    """How many of the symmetries of the cells give the puzzle back, but for the names of its digits."""
    deadline = Deadline(timeout)
    return canonical_board(within(deadline, Board.parse, puzzle), deadline)[1]


def shuffle_many(
    puzzles: Any, *more: Any, seed: Seed = None, threads: int | None = None
) -> tuple[Grids, ...]:
    """An `(n, cells)` array for `puzzles` and each of `more`, with row k of all moved by one symmetry.

    So `shuffle_many(puzzles, solutions)` gives new puzzles and their solutions. The symmetry of row k
    depends only on the seed, k and the first batch's boxes.
    """
    from nonet.api.stacks import stack_puzzles
    from nonet.equivalence.shuffling import shuffled_grids

    check_threads(threads)
    stacks = [stack_puzzles(batch) for batch in (puzzles, *more)]
    for stack in stacks:
        _refuse_first(stack, _why_not_shuffled)
        if stack.cells.shape != stacks[0].cells.shape:
            shapes = *stack.cells.shape, *stacks[0].cells.shape
            raise ParseError("{} grids of {} cells do not pair with {} puzzles of {} cells".format(*shapes))
    box, key = _common_box(stacks[0]), shuffling_key(seed)
    return tuple(shuffled_grids(stack.cells, box, key, threads) for stack in stacks)


def shuffling_key(seed: Seed) -> int:
    return int(SeededRandom(seed, "copies").fraction() * 2**53)


def _refuse_first(stack: Stack, why_not: Callable[[Board], str | None]) -> None:
    """Puzzle 1 stands for all those that are no more than their cells."""
    for number in sorted({0, *stack.special}) if len(stack.cells) else ():
        if reason := why_not(stack.board(number)):
            raise ParseError(f"puzzle {number + 1}: {reason}")


def _why_not_shuffled(board: Board) -> str | None:
    extra = beyond_givens(board)
    return extra and f"only plain square grids are shuffled in bulk, and this one has {extra}"


def _common_box(stack: Stack) -> tuple[int, int]:
    for number, board in stack.special.items():
        shapes = *board.box, *stack.layout.box
        raise ParseError("puzzle {} has boxes of {}x{}, but the first has {}x{}".format(number + 1, *shapes))
    return stack.layout.box

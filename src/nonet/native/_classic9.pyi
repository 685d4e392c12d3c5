"""The C++ kernel. A grid is 81 bytes by rows, 0 for empty. `isa` is an index into `isas()`.

`poll` is called about every 20 ms, after any signal handlers, and stops the search by raising.
An answer that fails the kernel's own check raises ArithmeticError.
"""

from collections.abc import Callable
from typing import Any

_Buffer = Any
_Poll = Callable[[], object] | None

def isas() -> tuple[str, ...]:
    """The instruction sets that this processor can run, best first."""

def solve(
    isa: int, puzzles: _Buffer, answers: _Buffer, counts: _Buffer, limit: int, threads: int, poll: _Poll, /
) -> None:
    """Fill `answers` with each first solution (or zeros), and `counts` (64-bit) up to `limit`."""

def solve_one(isa: int, puzzle: _Buffer | str, limit: int, poll: _Poll, /) -> Any:
    """The solution, if a search up to `limit` finds exactly one. Else None.

    The puzzle is a grid, or a line of 81 of `0`-`9` and `.`, and the solution comes in the same form.
    """

def check(isa: int, answers: _Buffer, puzzles: _Buffer, verdicts: _Buffer, /) -> None:
    """Set one byte a pair: 1 if the answer solves the puzzle, else 0."""

def new_search(isa: int, grid: bytes, pencilmarks: bytes, /) -> object:
    """A search for one thread at a time to `advance`. `pencilmarks` is empty, or 81 16-bit masks."""

def advance(search: object, wanted: int, rounds: int, keep: bool, /) -> tuple[int, bytes, int, bool]:
    """Search on: (solutions found, their unchecked grids if `keep`, guesses so far, whether that is all)."""

def remove_clues(isa: int, grid: bytes, order: bytes, floor: int, /) -> bytes:
    """Try each orbit of givens in `order`, and remove it if the solution stays unique.

    An orbit is the indices of its cells, then 255. At least `floor` givens stay.
    """

def scan_lines(data: bytes, start: int, /) -> tuple[bytes, int]:
    """The cells of the run of plain lines at `start`, and the offset just after that run.

    A plain line is exactly 81 of `0`-`9` and `.`, then LF or CRLF.
    """

def format_lines(cells: _Buffer, /) -> bytes:
    """One line a grid, ended by LF, with `.` for an empty cell."""

def model_digits(model: list[int], size: int, /) -> bytes:
    """The grid of a SAT model whose first literals, in order, are about each cell and digit."""

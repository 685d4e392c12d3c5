"""The rows of a data set. They depend on the seed, and never on the number of cores."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from nonet.api.batch import solve_many
from nonet.api.equivalence import shuffling_key
from nonet.api.rating import rate_many
from nonet.api.stacks import Grids, stack_puzzles
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.equivalence.forms import beyond_givens
from nonet.equivalence.shuffling import shuffled_grids
from nonet.errors import ParseError
from nonet.formats.export.datasets import Part
from nonet.layout import Box
from nonet.runtime.workers import ordered_map
from nonet.solvers import checked
from nonet.solvers.config import choose_backend

Maker = Callable[[int, str], Iterable[Board]]
"""Makes so many puzzles from a seed. It is pickled for other processes."""

# A seed's rows depend on the first two.
_ROWS_A_PART = 240
"""Enough to fill the kernel's lanes, and divisible among any number of grades up to six."""
_SLOW_ROWS_A_PART = 6
_COPIES_A_PART = 4096


class Request(NamedTuple):
    rows: int
    seed: str
    with_ratings: bool
    backend: str | None
    cores: int | None
    deadline: Deadline


def new_rows(make: Maker, request: Request, *, is_slow: bool) -> Generator[Part]:
    """Part k has the puzzles of the seed `SEED+k`, and the first those of the seed itself."""
    length = _SLOW_ROWS_A_PART if is_slow else _ROWS_A_PART
    part = partial(_new_part, make, request._replace(deadline=Deadline()), length)
    return ordered_map(part, range(0, request.rows, length), request.deadline, cores=request.cores)


def copied_rows(original: Board, request: Request) -> Generator[Part]:
    """This puzzle and its solution, moved as by `shuffle_many`."""
    _refuse_extras(original)
    solution = checked.solution(choose_backend(request.backend), original, request.deadline, unique=True)
    pair, key = stack_puzzles([original, solution]).cells, shuffling_key(request.seed)
    for start in range(0, request.rows, _COPIES_A_PART):
        request.deadline.check()
        count = min(_COPIES_A_PART, request.rows - start)
        puzzles, solutions = (
            shuffled_grids(np.tile(grid, (count, 1)), original.box, key, 1, start) for grid in pair
        )
        yield _part(original.box, puzzles, solutions, request)


def _new_part(make: Maker, request: Request, length: int, start: int) -> Part:
    seed = f"{request.seed}+{start // length}" if start else request.seed
    boards = list(make(min(length, request.rows - start), seed))
    _refuse_extras(boards[0])
    stack = stack_puzzles(boards)
    puzzles = stack.cells if boards[0].box == (3, 3) else boards
    solutions = solve_many(puzzles, limit=1, threads=1, backend=request.backend).solutions
    return _part(boards[0].box, stack.cells, solutions, request._replace(cores=1))


def _part(box: Box, puzzles: Grids, solutions: Grids, request: Request) -> Part:
    part = Part(box, {"puzzle": puzzles, "solution": solutions})
    if request.with_ratings:
        rated = puzzles if box == (3, 3) else [Board(cells, box=box) for cells in puzzles.tolist()]
        part.columns["rating"] = rate_many(
            rated, threads=request.cores, backend=request.backend, timeout=request.deadline
        )
    return part


def _refuse_extras(board: Board) -> None:
    if extra := beyond_givens(board):
        raise ParseError(f"a data set holds only plain square grids, and no puzzle with {extra}")

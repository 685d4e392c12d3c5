"""The rows of a data set. They depend on the seed, and never on the number of cores."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from nonet.api.batch import solve_many
from nonet.api.describing import describe
from nonet.api.equivalence import shuffling_key
from nonet.api.rating import rate_many
from nonet.api.stacks import Grids, stack_puzzles
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.equivalence.forms import beyond_givens
from nonet.equivalence.shuffling import shuffled_grids
from nonet.errors import ParseError, Unreachable
from nonet.formats.export.datasets import Part
from nonet.formats.export.text import answer_line
from nonet.formats.results import Record
from nonet.formats.writing import write_record
from nonet.generation.repeats import MOST_REPEATS_IN_A_ROW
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
    scheduler: str | None = None


def new_rows(make: Maker, request: Request, *, is_slow: bool, may_repeat: bool) -> Generator[Part]:
    """Part k has the puzzles of the seed `SEED+k`, and the first those of the seed itself.

    Where puzzles are few enough that they `may_repeat`, further parts make up for the repeats.
    """
    length = _SLOW_ROWS_A_PART if is_slow else _ROWS_A_PART
    new_part = partial(_new_part, make, request._replace(deadline=Deadline()))
    seen: set[bytes] = set()
    missing, first, fruitless = request.rows, 0, 0
    while missing:
        # A part that makes up for a few is whole, so that it has a fair chance.
        wanted = max(missing, min(length, request.rows)) if first else missing
        tasks = [*enumerate((min(length, wanted - start) for start in range(0, wanted, length)), first)]
        first += len(tasks)
        with closing(
            ordered_map(new_part, tasks, request.deadline, cores=request.cores, scheduler=request.scheduler)
        ) as parts:
            for made in parts:
                part = made.only(_unseen(made, seen)[:missing]) if may_repeat else made
                missing -= part.count_rows()
                fruitless = 0 if part.count_rows() else fruitless + made.count_rows()
                if fruitless >= MOST_REPEATS_IN_A_ROW:
                    raise Unreachable(f"only {len(seen):,} different puzzles of this sort turned up")
                if part.count_rows():
                    yield part


def _unseen(part: Part, seen: set[bytes]) -> list[int]:
    """The rows whose puzzles are new, which they then no longer are."""
    rows = []
    for row, puzzle in enumerate(part.columns["puzzle"].tolist()):
        if (key := blake2b(str(puzzle).encode(), digest_size=16).digest()) not in seen:
            seen.add(key)
            rows.append(row)
    return rows


def copied_rows(original: Board, request: Request) -> Generator[Part]:
    """This puzzle and its solution, moved as by `shuffle_many`."""
    if extra := beyond_givens(original):
        raise ParseError(f"a data set of copies holds only plain square grids, and no puzzle with {extra}")
    solution = checked.solution(choose_backend(request.backend), original, request.deadline, unique=True)
    pair, key = stack_puzzles([original, solution]).cells, shuffling_key(request.seed)
    for start in range(0, request.rows, _COPIES_A_PART):
        request.deadline.check()
        count = min(_COPIES_A_PART, request.rows - start)
        puzzles, solutions = (
            shuffled_grids(np.tile(grid, (count, 1)), original.box, key, 1, start) for grid in pair
        )
        yield _part(original.box, puzzles, solutions, request)


def _new_part(make: Maker, request: Request, task: tuple[int, int]) -> Part:
    number, rows = task
    boards = list(make(rows, f"{request.seed}+{number}" if number else request.seed))
    if beyond_givens(boards[0]):
        return _variant_part(boards, request)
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


def _variant_part(boards: Sequence[Board], request: Request) -> Part:
    """The `puzzle` is whole, as JSON, so that nobody takes its givens alone for it."""
    backend, deadline = choose_backend(request.backend), request.deadline
    solutions = [checked.solution(backend, board, deadline) for board in boards]
    columns = {
        "puzzle": np.array([write_record(Record(board), "json").strip() for board in boards]),
        "solution": stack_puzzles([Board(each.cells) for each in solutions]).cells
        if boards[0].layout.is_square
        else np.array([answer_line(each, None) for each in solutions]),
        "text": np.array([describe(board, clues=True) for board in boards]),
    }
    if request.with_ratings:
        columns["rating"] = rate_many(boards, threads=1, backend=backend, timeout=deadline)
    return Part(boards[0].box, columns)

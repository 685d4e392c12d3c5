"""Solving and checking many puzzles at once, with NumPy arrays."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nonet.api.stacks import stack_answers, stack_puzzles
from nonet.board import Board
from nonet.deadline import Deadline, Timeout
from nonet.errors import ParseError
from nonet.limits import check_threads, thread_count
from nonet.native.checking import checker_for
from nonet.native.missing import warn_if_slow
from nonet.runtime.threads import for_each
from nonet.solvers import checked
from nonet.solvers.batch import batch_path, first_and_count
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend


@dataclass(frozen=True, eq=False)
class BatchResult:
    """What `solve_many` found, in the order of the puzzles."""

    solutions: NDArray[np.unsignedinteger[Any]]
    """Shape `(n, cells)`: the first solution of each puzzle, or zeros if it has none."""
    counts: NDArray[np.int64]
    """Shape `(n,)`: the number of solutions of each, or `limit` if there are at least that many."""


def solve_many(
    puzzles: Any,
    *,
    limit: int = 2,
    threads: int | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> BatchResult:
    """The first solution of each puzzle, and its count.

    Args:
        puzzles: An iterable of puzzles of one size; an `(n, cells)` or `(n, size, size)` array; or a data
            frame, whose columns are read by their names, as those of a CSV file are.
        limit: Where each count stops. 2 tells whether a puzzle is unique, and 1 is the quickest.
        threads: For the C++ backends; by default one a core.
        timeout: Seconds, or a Deadline, for reading and solving them all.
    """
    if operator.index(limit) < 1:
        raise ValueError(f"limit must be 1 or more, not {limit}")
    check_threads(threads)
    deadline, solver = Deadline(timeout), choose_backend(backend)
    stack = stack_puzzles(puzzles, deadline)
    warn_if_slow(len(stack.cells))
    solutions = np.zeros(stack.cells.shape, stack.cells.dtype)
    counts = np.zeros(len(solutions), np.int64)

    batched = batch_path(solver, stack.layout)
    if batched and stack.special:
        plain = np.setdiff1d(np.arange(len(counts)), list(stack.special))
        some_solutions, some_counts = solutions[plain], counts[plain]
        batched.solve_into(stack.cells[plain], some_solutions, some_counts, limit, threads, deadline)
        solutions[plain], counts[plain] = some_solutions, some_counts
    elif batched:
        batched.solve_into(stack.cells, solutions, counts, limit, threads, deadline)

    def solve_alone(number: int, deadline: Deadline) -> None:
        first, counts[number] = first_and_count(solver, stack.board(number), int(limit), deadline)
        solutions[number] = first or 0

    others = list(stack.special) if batched else range(len(counts))
    for_each(solve_alone, others, thread_count(threads) if solver.capabilities.threads else 1, deadline)
    return BatchResult(solutions, counts)


def check_many(answers: Any, puzzles: Any) -> NDArray[np.bool_]:
    """Whether each answer is correct, as `score` judges it.

    `answers` and `puzzles` are in the forms that `solve_many` takes.
    """
    stack, answers = stack_puzzles(puzzles), list(answers) if isinstance(answers, Iterator) else answers
    warn_if_slow(len(stack.cells))
    grids = np.ascontiguousarray(stack_answers(answers, stack))
    if grids.shape != stack.cells.shape:
        raise ParseError(
            "{} answers of {} cells do not pair with {} puzzles of {} cells".format(
                *grids.shape, *stack.cells.shape
            )
        )
    check = checker_for(stack.layout)
    verdicts = np.frombuffer(check(grids, stack.cells) if check else bytearray(len(grids)), np.bool_)
    for number in stack.special if check else range(len(grids)):
        verdicts[number] = checked.fault(grids[number].tolist(), stack.board(number)) is None
    if not verdicts.any() and len(verdicts):
        _refuse_shifted(answers, stack.board(0))
    return verdicts


def _refuse_shifted(answers: Any, first_puzzle: Board) -> None:
    """Raise if the first of these answers, which are all wrong, is in other digits than its puzzle."""
    from nonet.api.scoring import score

    first = next(iter(np.asarray(answers) if hasattr(answers, "__array__") else answers))
    if shift := score(first, first_puzzle.applied).shift:
        raise shift

"""What became of an attempt. This comes after the clock has stopped."""

from __future__ import annotations

from collections.abc import Sequence

from nonet import validator
from nonet.bench.results import FAILED, SOLVED, TIMED_OUT, UNSUPPORTED, WRONG
from nonet.bench.run.jobs import Job
from nonet.board import Board
from nonet.errors import BackendError, TimeLimit, WrongAnswer
from nonet.native.packed import check_grids

OUT_OF_MEMORY = "out of memory"

Answer = int | list[tuple[int, ...]]
"""The grids that a search found, or just their number from a backend that counts without listing."""
Packed = tuple[bytes, Sequence[int]]
"""The first solutions and the counts of a whole batch."""


class Unsupported(BackendError):
    """The board is beyond the backend's capabilities, so it was not tried."""


def judge(
    job: Job, boards: Sequence[Board], answers: list[Answer] | Packed | Exception
) -> tuple[str, str, list[int]]:
    """The status, a message, and if all is well the number of solutions of each board."""
    if isinstance(answers, Exception):
        return *_status_and_message(answers), []
    if isinstance(answers, tuple):
        answers = _unpacked(boards, *answers)
    for board, answer in zip(boards, answers, strict=True):
        if problem := _fault(job, board, answer):
            return WRONG, f"{problem}; the puzzle is {board}", []
    return SOLVED, "", [len(answer) if isinstance(answer, list) else int(answer) for answer in answers]


def _unpacked(boards: Sequence[Board], solutions: bytes, counts: Sequence[int]) -> list[Answer]:
    """The count where the solution passes, and otherwise the grid, so that its fault can be named."""
    passed = check_grids(solutions, b"".join(bytes(board.cells) for board in boards))
    return [
        count if good or not count else [tuple(solutions[81 * place : 81 * (place + 1)])]
        for place, (count, good) in enumerate(zip(counts, passed, strict=True))
    ]


def _fault(job: Job, board: Board, answer: Answer) -> str | None:
    if not answer and job.solvable:
        return "found no solution, and there is one"
    if not isinstance(answer, list):
        limit = job.settings.solutions_wanted
        return None if 0 <= answer <= limit else f"counted {answer} with a limit of {limit}"
    for cells in answer:
        if problem := validator.fault(cells, board):
            return problem
    return "gave the same solution twice" if len(set(answer)) < len(answer) else None


def _status_and_message(error: Exception) -> tuple[str, str]:
    if isinstance(error, TimeLimit):
        return TIMED_OUT, ""
    if isinstance(error, Unsupported):
        return UNSUPPORTED, str(error)
    if isinstance(error, MemoryError):
        return FAILED, OUT_OF_MEMORY
    if isinstance(error, BackendError):
        return WRONG if isinstance(error, WrongAnswer) else FAILED, str(error)
    return FAILED, f"{type(error).__name__}: {error}"

"""Puzzles from one place with their answers from another."""

from __future__ import annotations

from collections.abc import Iterator

from nonet.errors import ParseError
from nonet.formats.results import Block, Entry, Failure, Record, located, one_at_a_time


def paired(puzzles: Iterator[Entry], answers: Iterator[Entry]) -> Iterator[Entry]:
    """The puzzles, with the k-th answer in place of any stored beside puzzle k."""
    asked, answered = _Queue(puzzles), _Queue(answers)
    while asked.ready():
        if not (length := min(asked.ready(), answered.ready())):
            raise ParseError(located(asked.take(1).place, "there are fewer answers than puzzles"))
        yield _paired(asked.take(length), answered.take(length))
    if answered.ready():
        raise ParseError(located(answered.take(1).place, "there are more answers than puzzles"))


class _Queue:
    """Entries, with Blocks cut to whatever length keeps two streams in step."""

    def __init__(self, entries: Iterator[Entry]) -> None:
        self._entries = entries
        self._head: Entry | None = None
        self._taken = 0

    def ready(self) -> int:
        """How many grids can be taken as one entry: 0 at the end."""
        if self._head is None:
            self._head, self._taken = next(self._entries, None), 0
        if isinstance(self._head, Block):
            return len(self._head.cells) // 81 - self._taken
        return int(self._head is not None)

    def take(self, grids: int) -> Entry:
        head, start = self._head, self._taken
        assert head is not None
        if grids == self.ready():
            self._head = None
        self._taken += grids
        return head.part(start, start + grids) if isinstance(head, Block) else head


def _paired(puzzles: Entry, answers: Entry) -> Entry:
    if isinstance(puzzles, Block) and isinstance(answers, Block):
        return puzzles._replace(answers=answers.answers or answers.cells)
    puzzle, answer = one_at_a_time([puzzles, answers])
    if not isinstance(puzzle, Record):
        return puzzle
    if isinstance(answer, Failure):
        return puzzle._replace(answer=None, answer_error=answer.error)
    return puzzle._replace(answer=answer.answer or answer.board, answer_error=answer.answer_error)

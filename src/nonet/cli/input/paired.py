"""Puzzles from one place and their answers from another, for `nonet check --answers`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from nonet.cli.input.arguments import Entry, Inputs, located, one_at_a_time, part_of
from nonet.cli.status import UsageError
from nonet.errors import ParseError
from nonet.formats import Block, Failure, Record


class PairedInputs(Inputs):
    """The puzzles, with the k-th grid of `--answers` in place of any answer stored beside puzzle k."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._answers = Inputs(args, [args.answers])
        super().__init__(args)
        if self.uses_standard_input and self._answers.uses_standard_input:
            raise UsageError("the puzzles and the answers cannot both come from standard input")

    def read(self, *, titles: bool) -> Iterator[Entry]:
        puzzles, answers = _Queue(super().read(titles=titles)), _Queue(self._answers.read(titles=False))
        while puzzles.ready():
            if not (length := min(puzzles.ready(), answers.ready())):
                raise ParseError(located(puzzles.take(1).place, "there are fewer answers than puzzles"))
            yield _paired(puzzles.take(length), answers.take(length))
        if answers.ready():
            raise ParseError(located(answers.take(1).place, "there are more answers than puzzles"))

    def include(self, file: str | int) -> bool:
        return super().include(file) or self._answers.include(file)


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
        return part_of(head, start, start + grids) if isinstance(head, Block) else head


def _paired(puzzles: Entry, answers: Entry) -> Entry:
    if isinstance(puzzles, Block) and isinstance(answers, Block):
        return puzzles._replace(answers=answers.answers or answers.cells)
    puzzle, answer = one_at_a_time([puzzles, answers])
    if not isinstance(puzzle, Record):
        return puzzle
    if isinstance(answer, Failure):
        return puzzle._replace(answer=None, answer_error=answer.error)
    return puzzle._replace(answer=answer.answer or answer.board, answer_error=answer.answer_error)

"""Puzzles from one place with their answers from another."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from nonet.errors import ParseError
from nonet.formats.building.answers import read_answer, with_answer
from nonet.formats.results import Block, Entry, Failure, Gap, Record, Reply, located, puzzle_count
from nonet.formats.stream import builder

Paired = Entry | Reply

_KEPT_IN_MEMORY = 2**24
"""Bytes of waiting puzzles or answers, beyond which they wait in a temporary file."""


def paired(
    puzzles: Iterator[Entry], answers: Iterator[Paired], alphabet: str | None = None
) -> Iterator[Entry]:
    """The puzzles, each with its answer in place of any stored beside it. `alphabet` is the answers'."""
    # A Block keeps the stored solutions of puzzles with unapplied parts where these answers would go.
    singly = (
        one
        for entry in puzzles
        for one in (entry.records() if isinstance(entry, Block) and entry.unapplied else [entry])
    )
    return (_answered(puzzle, answer, alphabet) for puzzle, answer in _pairs(singly, answers))


def _pairs(puzzles: Iterator[Paired], answers: Iterator[Paired]) -> Iterator[tuple[Paired, Paired]]:
    """Each puzzle, or run of puzzles, with as many answers.

    Only the totals tell whether a line with no grid is a missing answer. So from the first such line on,
    both inputs are read to their ends before any more are paired.
    """
    asked, answered = _Queue(puzzles), _Queue(answers)
    while asked.ready() and answered.ready() and not isinstance(answered.head, Gap):
        yield _next_pair(asked, answered)
    if not asked.ready() or not answered.ready():
        yield from _in_turn(asked, answered)
        return

    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(_KEPT_IN_MEMORY) as first, SpooledTemporaryFile(_KEPT_IN_MEMORY) as second:
        waiting = _Spool(asked.rest(), first)
        kept = _matching_total(waiting.grids, _Spool(answered.rest(), second))
        yield from _in_turn(_Queue(iter(waiting)), _Queue(kept))


def _in_turn(asked: _Queue, answered: _Queue) -> Iterator[tuple[Paired, Paired]]:
    while asked.ready():
        if not answered.ready():
            raise ParseError(located(asked.take(1).place, "there are fewer answers than puzzles"))
        yield _next_pair(asked, answered)
    if extra := next(_without_gaps(answered.rest()), None):
        raise ParseError(located(extra.place, "there are more answers than puzzles"))


def _matching_total(total: int, answers: _Spool) -> Iterator[Paired]:
    """The answers with all their gaps or with none, whichever makes their number equal this total."""
    missing = total - answers.grids
    if not missing:
        return _without_gaps(answers)
    if answers.inner_gaps <= missing <= answers.gaps:
        return iter(answers)
    cause = (
        f"there are {'more' if missing < 0 else 'fewer'} answers than puzzles: from here on, "
        f"{answers.grids:,} for {total:,}, and the lines with no grid ({answers.gaps:,}) "
        "do not make up the difference; give each answer one line"
    )
    raise ParseError(located(next(iter(answers)).place, cause))


def _without_gaps(entries: Iterable[Paired]) -> Iterator[Paired]:
    return (entry for entry in entries if not isinstance(entry, Gap))


class _Spool:
    """Entries that have been counted, and can be read again."""

    def __init__(self, entries: Iterable[Paired], file: IO[bytes]) -> None:
        self._file = file
        self._length = self.grids = self.gaps = 0
        self.inner_gaps = 0
        """The gaps that a grid follows."""
        for entry in entries:
            pickle.dump(entry, file)
            self._length += 1
            if isinstance(entry, Gap):
                self.gaps += 1
            else:
                self.grids, self.inner_gaps = self.grids + puzzle_count(entry), self.gaps

    def __iter__(self) -> Iterator[Paired]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._length))


class _Queue:
    """Entries, with Blocks cut to whatever length keeps two streams in step."""

    def __init__(self, entries: Iterator[Paired]) -> None:
        self._entries = entries
        self.head: Paired | None = None
        self._taken = 0

    def ready(self) -> int:
        """How many grids can be taken as one entry: 0 at the end."""
        if self.head is None:
            self.head, self._taken = next(self._entries, None), 0
        if isinstance(self.head, Block):
            return len(self.head.cells) // 81 - self._taken
        return int(self.head is not None)

    def take(self, grids: int) -> Paired:
        head, start = self.head, self._taken
        assert head is not None
        if grids == self.ready():
            self.head = None
        self._taken += grids
        return head.part(start, start + grids) if isinstance(head, Block) else head

    def rest(self) -> Iterator[Paired]:
        return chain([self.take(self.ready())] if self.ready() else [], self._entries)


def _next_pair(asked: _Queue, answered: _Queue) -> tuple[Paired, Paired]:
    length = min(asked.ready(), answered.ready())
    return asked.take(length), answered.take(length)


def _answered(puzzles: Paired, answers: Paired, alphabet: str | None) -> Entry:
    assert not isinstance(puzzles, Reply)
    if isinstance(puzzles, Block) and isinstance(answers, Block):
        return puzzles._replace(answers=answers.answers or answers.cells)
    puzzle = next(puzzles.records()) if isinstance(puzzles, Block) else puzzles
    answer = next(answers.records()) if isinstance(answers, Block) else answers
    if not isinstance(puzzle, Record):
        return puzzle
    if (
        error := answer.error
        if isinstance(answer, Failure)
        else isinstance(answer, Record) and answer.answer_error
    ):
        return puzzle._replace(answer=None, answer_error=error)
    value = answer.answer or answer.board if isinstance(answer, Record) else answer[0]
    return with_answer(puzzle, lambda: read_answer(value, puzzle, alphabet, builder().value))

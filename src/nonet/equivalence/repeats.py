"""Finding the puzzles in a stream that are equivalent to an earlier one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.equivalence.classes import NEW, ClassSet
from nonet.equivalence.forms import canonical_board, canonical_grids, why_no_form
from nonet.errors import MultipleSolutions, NonetError, ParseError, TimeLimit
from nonet.formats import Block, Place, Record
from nonet.formats.results import puzzle_count
from nonet.layout import Box
from nonet.solvers import batch, checked, get_backend
from nonet.solvers.protocol import Backend

_LINE_BITS = 40
"""A place is packed in one number: its line in the low bits, and its file's number above."""


class Sifted(NamedTuple):
    """An entry of the input, and which of its puzzles repeat earlier ones."""

    entry: Record | Block
    repeats: Sequence[int] = ()
    """The offsets of those that are equivalent to an earlier puzzle."""
    firsts: Sequence[int] = ()
    """For each of those, the first of its class, as a number for `Sieve.place_of`."""
    error: NonetError | None = None
    """Why the entry, a Record, has no class."""


class Sieve:
    """Finds repeats by remembering each puzzle's equivalence class, or with a `solver` its solution's."""

    def __init__(self, solver: Backend | None, threads: int | None, timeout: float | None) -> None:
        self._solver, self._threads, self._timeout = solver, threads, timeout
        self._classes: dict[Box, ClassSet] = {}
        self._with_parts: dict[Board, int] = {}
        """Puzzles with unapplied parts, which are repeats only of those with the same parts."""
        self._files: list[str] = []
        self._first_own_file = 0

    def sift(self, entry: Record | Block) -> Iterator[Sifted]:
        """The entry in order, in more than one part if some of its puzzles have no class."""
        if isinstance(entry, Record) or entry.unapplied:
            yield from map(self._sift_record, [entry] if isinstance(entry, Record) else entry.records())
            return
        try:
            forms, not_unique = self._forms_of_block(entry)
        except TimeLimit:  # The limit is for each puzzle.
            yield from map(self._sift_record, entry.records())
            return
        start = 0
        for stop in (*not_unique, puzzle_count(entry)):
            if start < stop:
                yield self._added(entry.part(start, stop), forms[81 * start : 81 * stop], (3, 3))
            yield from map(self._sift_record, entry.part(stop, stop + 1).records())
            start = stop + 1

    def end_reference(self) -> None:
        """The puzzles so far were only shown so that later ones can be compared with them."""
        self._first_own_file = len(self._files)

    def count_in_reference(self, firsts: Sequence[int]) -> int:
        return int(np.count_nonzero(np.array(firsts, np.int64) >> _LINE_BITS < self._first_own_file))

    def place_of(self, number: int) -> Place:
        file, line = divmod(number, 1 << _LINE_BITS)
        return Place(self._files[file], line)

    def _forms_of_block(self, block: Block) -> tuple[bytearray, list[int]]:
        """The forms, and the offsets of the puzzles that have no single solution."""
        grids, not_unique, deadline = block.cells, [], Deadline(self._timeout)
        if self._solver:
            grids, counts = batch.solve_grids(self._solver, grids, 2, self._threads, deadline)
            not_unique = [offset for offset, count in enumerate(counts) if count != 1]
        return canonical_grids(grids, (3, 3), self._threads, deadline).cells, not_unique

    def _sift_record(self, record: Record) -> Sifted:
        deadline = Deadline(self._timeout)
        board, parts = record.board, record.board.unapplied_parts
        try:
            if not parts or self._solver or _givens_decide(board, deadline):
                board = canonical_board(self._compared_grid(record, deadline).applied, deadline)[0]
        except NonetError as error:
            return Sifted(record, error=error)
        if not parts or self._solver:
            return self._added(record, bytearray(board.cells), board.box)
        if (first := self._with_parts.get(board := board.with_unapplied(*parts))) is not None:
            return Sifted(record, [0], [first])
        self._with_parts[board] = self._first_number(record)
        return Sifted(record)

    def _compared_grid(self, record: Record, deadline: Deadline) -> Board:
        if not self._solver:
            return record.board
        if reason := why_no_form(record.board.applied):
            raise ParseError(reason)
        try:
            return checked.solution(self._solver, record.board, deadline, unique=True)
        except MultipleSolutions:
            if record.answer is None or validator.fault(record.answer.cells, record.board):
                raise
            return record.board.with_cells(record.answer.cells)

    def _added(self, entry: Record | Block, forms: bytearray, box: Box) -> Sifted:
        count = puzzle_count(entry)
        if box not in self._classes:
            self._classes[box] = ClassSet(len(forms) // count)
        step = entry.lines_each if isinstance(entry, Block) else 1
        numbers = self._first_number(entry) + step * np.arange(count, dtype=np.int64)
        firsts = self._classes[box].add(np.frombuffer(forms, np.uint8).reshape(count, -1), numbers)
        repeats = np.flatnonzero(firsts != NEW)
        return Sifted(entry, repeats.tolist(), firsts[repeats].tolist())

    def _first_number(self, entry: Record | Block) -> int:
        if self._files[self._first_own_file :][-1:] != [entry.place.file]:
            self._files.append(entry.place.file)
        return entry.place.line + (len(self._files) - 1 << _LINE_BITS)


def _givens_decide(board: Board, deadline: Deadline) -> bool:
    """Whether the givens alone decide the solution. If not, a shuffled copy may be another puzzle."""
    return (
        not why_no_form(board.applied) and checked.count(get_backend("auto"), board.applied, 2, deadline) == 1
    )

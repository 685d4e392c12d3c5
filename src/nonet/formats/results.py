"""What reading yields."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from nonet.board import Board
from nonet.errors import ParseError, TimeLimit
from nonet.messages import printable
from nonet.unapplied import UnappliedPart


class Place(NamedTuple):
    """Where a puzzle starts. `file` is empty for text that has no name; lines count from 1."""

    file: str = ""
    line: int = 1

    def __str__(self) -> str:
        return f"{printable(self.file)}, line {self.line}" if self.file else f"line {self.line}"


class Record(NamedTuple):
    """One puzzle, and what its file says about it."""

    board: Board
    place: Place = Place()
    title: str | None = None
    alphabet: str | None = None
    """What to pass to `write` for the symbols of the input, or None for nonet's own."""
    answer: Board | None = None
    """The answer stored beside the puzzle. It has been read, not judged."""
    answer_error: ParseError | TimeLimit | None = None
    """Why a stored answer could not be read."""
    warnings: tuple[str, ...] = ()
    author: str | None = None
    rules_text: str | None = None
    """The rules in prose, for export. Unless they are a caption, they are an unapplied part too."""
    progress: Board | None = None
    """The givens together with a player's entries and marks, if the file is a saved game that has any."""
    extras: Mapping[str, Any] | None = None
    """What is no rule but should survive an export, such as fog, under its f-puzzles key."""
    fields: Mapping[str, Any] | None = None
    """On request, the row or object that held more than this puzzle."""

    def with_entries(
        self, digits: Iterable[int], marks: Iterable[Iterable[int] | None] | None = None
    ) -> Record:
        """This record with a player's digit, or 0, and candidates, or None, for each cell."""
        board = self.board
        played = board.with_cells(given or digit for given, digit in zip(board.cells, digits, strict=True))
        if marks is not None:
            played = played.with_candidates(
                None if digit else left for digit, left in zip(played.cells, marks, strict=True)
            )
        has_marks = played.candidates not in (None, board.candidates)
        return self._replace(progress=played if has_marks or played.cells != board.cells else None)

    def with_board(self, board: Board) -> Record:
        """This record with other boxes, pencilmarks or rules around its digits."""
        played = self.progress
        if played:
            played = board.with_cells(played.cells).with_candidates(played.candidates)
        return self._replace(board=board, progress=played)

    def with_unapplied(self, *parts: UnappliedPart) -> Record:
        return self._replace(board=self.board.with_unapplied(*parts))

    def applied(self) -> Record:
        """This record without its unapplied parts. Prose among them is no caption, and so goes too."""
        if not (parts := self.board.unapplied_parts):
            return self
        caption = None if any(part.text == self.rules_text for part in parts) else self.rules_text
        return self._replace(rules_text=caption).with_board(self.board.applied)

    def warning(self, message: str) -> Record:
        """This record with one more warning."""
        return self._replace(warnings=(*self.warnings, message))


class Failure(NamedTuple):
    """One puzzle that could not be read. The error's message starts with the place."""

    error: ParseError | TimeLimit
    place: Place

    @classmethod
    def at(cls, place: Place, cause: object) -> Failure:
        advice = "; if the file is in another encoding, pass --encoding" if "\ufffd" in str(cause) else ""
        kind = TimeLimit if isinstance(cause, TimeLimit) else ParseError
        return cls(kind(f"{place}: {cause}{advice}"), place)

    @property
    def cause(self) -> str:
        return str(self.error).removeprefix(f"{self.place}: ")


class Gap(Failure):
    """A line with no grid in a file of answers: a missing answer, or else a title or spacing."""


class Reply(NamedTuple):
    """An answer from a file of answers, as it stands there. Only its puzzle shows how to read it."""

    value: Any
    place: Place


class Block(NamedTuple):
    """Classic 9x9 puzzles, the first at `place`: 81 bytes each, 0 for empty."""

    cells: bytes
    place: Place
    answers: bytes | None = None
    lines_each: int = 1
    """The lines from the start of one puzzle to the start of the next."""
    unapplied: Sequence[Sequence[UnappliedPart]] | None = None
    """The unapplied parts of each puzzle, if any may have some. `answers` are then stored solutions."""

    def records(self) -> Iterator[Record]:
        """The same puzzles one at a time."""
        for offset, start in enumerate(range(0, len(self.cells), 81)):
            answer = Board(self.answers[start : start + 81]) if self.answers else None
            board = Board(self.cells[start : start + 81])
            if self.unapplied:
                board = board.with_unapplied(
                    *self.unapplied[offset], solution=answer.cells if answer else None
                )
            yield Record(board, self.place_of(offset), answer=answer)

    def place_of(self, offset: int) -> Place:
        return Place(self.place.file, self.place.line + offset * self.lines_each)

    def part(self, start: int, stop: int) -> Block:
        """The puzzles from one offset up to another."""
        grids = slice(81 * start, 81 * stop)
        answers, unapplied = (
            self.answers and self.answers[grids],
            self.unapplied and self.unapplied[start:stop],
        )
        return Block(self.cells[grids], self.place_of(start), answers, self.lines_each, unapplied)


Entry = Record | Failure | Block


def puzzle_count(entry: Entry | Reply) -> int:
    return len(entry.cells) // 81 if isinstance(entry, Block) else 1


def one_at_a_time(entries: Iterable[Entry]) -> Iterator[Record | Failure]:
    """The same puzzles, with every Block taken apart."""
    for entry in entries:
        if isinstance(entry, Block):
            yield from entry.records()
        else:
            yield entry


def located(place: Place, message: str) -> str:
    """A message about a puzzle, after its place. The only puzzle on a command line needs none."""
    return message if place == Place() else f"{place}: {message}"

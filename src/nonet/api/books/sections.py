"""An order for a part of a book."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from typing import Any

from nonet.api.pictures import boards_in
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.drawing import Figure
from nonet.errors import NonetWarning, ParseError
from nonet.formats import Failure, Record, records
from nonet.formats.results import located, one_at_a_time
from nonet.generation import kinds, recipes
from nonet.generation.boards import Difficulty, blank_board, new_puzzles
from nonet.generation.seeds import Seed
from nonet.layout import Box
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import GRADES


@dataclass(frozen=True, kw_only=True)
class BookSection:
    """A part of a book: `count` new puzzles, described as for `generate`, or else your own `puzzles`.

    Neighbours of one kind, or with one title, make one chapter.
    """

    puzzles: Any = None
    """Puzzles in any form, or the Path of a file. They are sorted by kind and grade."""
    count: int | None = None
    title: str | None = None
    """The chapter's heading, in place of its kind."""
    introduction: str | None = None
    """Text for the top of the chapter's page of rules."""
    per_page: int | None = None
    graded: bool = True
    """If false, the puzzles keep their order and get no grade."""
    kind: str | None = None
    size: int | None = None
    box: Box | None = None
    rules: Any = None
    """A puzzle whose shape and rules the new ones get."""
    grade: str | Sequence[str] | None = None
    """Several get equal shares. By default classics from 9x9 up get all; with `()` they are as they come."""
    rating: tuple[float, float] | None = None
    technique: str | None = None
    symmetry: str | None = None
    clues: int | None = None
    minimal: bool | None = None
    hard: bool = False

    def __post_init__(self) -> None:
        if (self.count is None) == (self.puzzles is None):
            raise ParseError("a section needs either a count of new puzzles, or puzzles of your own")
        if self.count is not None and self.count < 1:
            raise ParseError(f"count must be 1 or more, not {self.count}")
        names = [field.name for field in fields(self)]
        for name in names[names.index("kind") :] if self.count is None else ():
            if getattr(self, name) is not getattr(BookSection, name):
                raise ParseError(f"{name} is for new puzzles, and does not go with puzzles of your own")


def own_figures(puzzles: Any, deadline: Deadline) -> Iterator[Figure]:
    """Those from a file keep their titles and symbols."""
    if isinstance(puzzles, PathLike):
        puzzles = map(_readable, one_at_a_time(records(puzzles, titles=True)))
    for puzzle in puzzles if isinstance(puzzles, Iterator) else boards_in(puzzles, deadline):
        record = puzzle if isinstance(puzzle, Record) else Record(Board.parse(puzzle))
        yield Figure(record.board, record.title, record.alphabet)


def _readable(entry: Record | Failure) -> Record:
    if isinstance(entry, Failure):
        raise entry.error
    for warning in entry.warnings:
        warnings.warn(located(entry.place, warning), NonetWarning, stacklevel=1)
    return entry


@dataclass(frozen=True)
class Supply:
    """New puzzles of one grade, or of any."""

    count: int
    grade: str | None
    is_to_be_graded: bool
    puzzles: Iterator[Board]
    """Endless."""


def supplies(section: BookSection, seed: Seed, backend: Backend, deadline: Deadline) -> list[Supply]:
    """The order is checked here, before any puzzle is made."""
    blank = _blank(section)
    is_classic = not kinds.names_in(section.kind) and not blank.rules and blank.layout.is_square
    is_left_open = is_classic and not section.hard and section.clues is None
    is_left_open = is_left_open and section.rating is None and section.technique is None
    grade = section.grade
    if grade is None and is_left_open and section.minimal is not False:
        grade = "all" if 9 <= blank.size <= recipes.LARGEST_MINIMAL_BY_DEFAULT else None
    if not grade and is_left_open and section.minimal is None and blank.size in recipes.SIZES_FOR_CHILDREN:
        grade = "easy"

    def puzzles(grade: str | Sequence[str] | None) -> Iterator[Board]:
        recipe = kinds.recipe(
            section.kind, blank, section.symmetry, section.clues, section.minimal, section.hard
        )
        difficulty = Difficulty(grade, section.rating, section.technique)
        return new_puzzles(recipe, difficulty, section.minimal, sys.maxsize, seed, backend, deadline)

    count = section.count or 0
    if not grade:
        is_ordered = section.rating is not None or section.technique is not None
        return [Supply(count, None, is_ordered or (is_classic and blank.size <= 9), puzzles(None))]
    puzzles(grade)  # It refuses unknown grades.
    names = [name.strip().lower() for name in ([grade] if isinstance(grade, str) else grade)]
    names = [name for name in GRADES if name in names or "all" in names]
    return [
        Supply(share, name, False, puzzles(name))
        for name, share in zip(names, shares(count, len(names)), strict=True)
    ]


def shares(count: int, parts: int) -> list[int]:
    """As equal as can be, with any left over going to the first."""
    return [count // parts + (place < count % parts) for place in range(parts)]


def _blank(section: BookSection) -> Board:
    if section.rules is None:
        usual = section.box[0] * section.box[1] if section.box else 9
        return blank_board(usual if section.size is None else section.size, section.box)
    model = Board.parse(section.rules, box=section.box)
    if model.unapplied:
        raise model.unapplied_error("new puzzles would not obey that")
    if section.size not in (None, model.size):
        raise ParseError(f"the size is {section.size}, but the rules are for a {model.size}x{model.size}")
    return model.with_cells(bytes(len(model.cells)))

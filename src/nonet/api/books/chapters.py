"""From the sections that were ordered to the chapters of a book: solved, graded and sorted by kind."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, groupby, islice

from nonet.analysis.progress import Game
from nonet.analysis.steps import rating_with_rules
from nonet.api.books.examples import example_for
from nonet.api.books.sections import BookSection, Supply, own_figures, supplies
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.drawing import Figure
from nonet.drawing.book.kinds import VARIETY, families, heading_of
from nonet.drawing.book.plan import Chapter, Section
from nonet.errors import MultipleSolutions, NonetWarning, ParseError, Unreachable, Unsolvable
from nonet.generation.seeds import Seed
from nonet.generation.to_order import class_of, distinct
from nonet.solvers import checked
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import GRADES

_Graded = tuple[Figure, str | None]


class Compiler:
    """Gathers the puzzles of one book, so that none comes twice."""

    def __init__(self, seed: Seed, backend: Backend, deadline: Deadline, advance: Callable[[], None]) -> None:
        self._seed, self._backend, self._deadline, self._advance = seed, backend, deadline, advance
        self._firsts: dict[Board, tuple[int, Board]] = {}
        """For each class, the number of its first puzzle in the order given, and that puzzle."""
        self._count = 0

    def chapters(self, ordered: Sequence[BookSection]) -> Iterator[Chapter]:
        orders, pieces = [], []
        for number, section in enumerate(ordered, 1):
            with _blaming(f"section {number}: " * (len(ordered) > 1)):
                if not isinstance(section, BookSection):
                    raise ParseError("expected a BookSection; BookSection(puzzles=...) takes puzzles")
                orders.append(section.count and supplies(section, self._seed, self._backend, self._deadline))
        for number, (section, order) in enumerate(zip(ordered, orders, strict=True), 1):
            with _blaming(f"section {number}: " * (len(ordered) > 1)):
                puzzles = [*(self._new(section, order) if order else self._own(section))]
                if not puzzles:
                    raise ParseError("no puzzle for the book")
            pieces += _sorted(section, puzzles)
        if not pieces:
            raise ParseError("no puzzle for the book")
        for heading, group in groupby(pieces, lambda piece: piece.heading):
            run = [*group]
            sections = _joined([section for piece in run for section in piece.sections])
            introduction = "\n\n".join(filter(None, (piece.introduction for piece in run)))
            figures = [figure for section in sections for figure in section.figures]
            yield Chapter(
                heading, sections, introduction, example_for(heading, figures, self._backend, self._deadline)
            )

    def _new(self, section: BookSection, order: Sequence[Supply]) -> Iterator[_Graded]:
        for supply in order:
            earlier = [board for _, board in self._firsts.values()]
            fresh = distinct(chain(earlier, supply.puzzles), len(earlier) + supply.count, self._deadline)
            for board in islice(fresh, len(earlier), None):
                figure = self._solved(Figure(board))
                grade = self._grade(board) if supply.is_to_be_graded and section.graded else supply.grade
                yield figure, grade if section.graded else None

    def _own(self, section: BookSection) -> Iterator[_Graded]:
        for number, figure in enumerate(own_figures(section.puzzles, self._deadline), 1):
            with _blaming(f"puzzle {number}: "):
                figure = self._solved(figure)
            yield figure, self._grade(figure.board) if section.graded else None

    def _solved(self, figure: Figure) -> Figure:
        solution = checked.solution(self._backend, figure.board, self._deadline, unique=True)
        self._count += 1
        first, _ = self._firsts.setdefault(
            class_of(figure.board, self._deadline), (self._count, figure.board)
        )
        if first != self._count:
            warnings.warn(
                f"puzzle {self._count} is essentially the same as puzzle {first}", NonetWarning, stacklevel=1
            )
        self._advance()
        return figure._replace(solution=solution)

    def _grade(self, board: Board) -> str:
        """The top grade has no upper end, so its puzzles need not be rated to theirs."""
        *_, below_the_top, top = GRADES
        rating = rating_with_rules(Game(board, None, self._backend, self._deadline), GRADES[below_the_top][1])
        return rating.grade if rating else top


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except (MultipleSolutions, ParseError, Unreachable, Unsolvable) as error:
        error.args = (f"{place}{error}",)
        raise


def _sorted(section: BookSection, puzzles: Sequence[_Graded]) -> list[Chapter]:
    """By kind, in the order in which those first come, and then by grade."""
    by_kind: defaultdict[str, list[_Graded]] = defaultdict(list)
    for puzzle in puzzles:
        by_kind[heading_of(puzzle[0].board)].append(puzzle)
    if section.title or section.count or not section.graded:
        # A kind with two sorts of clue may now and then make a puzzle that has only one.
        usual = max(by_kind, key=lambda heading: len(by_kind[heading]))
        by_kind = defaultdict(
            list, {section.title or (usual if section.count or len(by_kind) == 1 else VARIETY): [*puzzles]}
        )
    elif len(by_kind) > 1:
        rare = [name for name, own in by_kind.items() if len(own) == 1 and len(families(own[0][0].board)) > 1]
        for name in dict.fromkeys([VARIETY, *rare]) if len(rare) > 1 or VARIETY in by_kind else ():
            moved = by_kind.pop(name, [])
            by_kind[VARIETY] += moved
    chapters: list[Chapter] = []
    for heading, own in by_kind.items():
        by_grade = {grade: [figure for figure, its in own if its == grade] for grade in (*GRADES, None)}
        sections = [
            Section(grade and grade.capitalize(), figures, section.per_page)
            for grade, figures in by_grade.items()
            if figures
        ]
        chapters.append(Chapter(heading, sections, None if chapters else section.introduction))
    return chapters


def _joined(sections: Sequence[Section]) -> list[Section]:
    """Neighbours of one grade make one section."""
    runs = groupby(sections, lambda section: (section.grade, section.per_page))
    return [
        Section(grade, [figure for section in run for figure in section.figures], per_page)
        for (grade, per_page), run in runs
    ]

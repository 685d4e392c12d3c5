"""The pages of puzzles, and of answers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from nonet.drawing.book.kinds import heading_of, marked_sentences, sentences
from nonet.drawing.book.typesetting import GREY, LEADING, Typesetter
from nonet.drawing.figure import Figure, margin_of
from nonet.drawing.paper import Area
from nonet.drawing.shapes import Scene
from nonet.drawing.text import shown
from nonet.errors import ParseError
from nonet.rules.wording import Wording
from nonet.unapplied import PROSE

_PAGE_LOADS = (12, 9, 6, 4, 2, 1)
_MOST_ON_A_PAGE = 1000
_GUTTER = 18
_BAND = 1.6
"""The height of the line over a puzzle, as a multiple of the size of text."""
_TINIEST_CELL, _AMPLE_CELL = 4, 46


class _Cells(NamedTuple):
    """The smallest cells, in points."""

    plain: float
    with_rules: float
    """Players note candidates there, and the total of a cage needs about 6 points."""
    for_children: float
    answer: float


_ORDINARY, _LARGE_PRINT = _Cells(22.5, 24, 32, 11), _Cells(32, 48, 44, 23)
"""In large print every digit of a grid has 16 points or more, if the paper is large enough."""
_LARGEST_FOR_CHILDREN = 6


class Numbered(NamedTuple):
    number: int
    figure: Figure


class _Puzzle(NamedTuple):
    number: int
    label: str
    scene: Scene
    notes: str
    """Its own rules."""


class _Arrangement(NamedTuple):
    slots: Sequence[Area]
    frame: Area
    cell: float
    height: float
    """Of the tallest puzzle, with its label and its notes."""


def set_puzzles(
    setter: Typesetter,
    puzzles: Sequence[Numbered],
    head: str,
    grade: str | None,
    told: Sequence[Wording],
    per_page: int | None,
) -> None:
    """Puzzles of one shape share their pages. A rule that is not `told` already stands below its puzzle."""
    for _, grouped in groupby(puzzles, lambda puzzle: _shape(puzzle.figure)):
        run = [*grouped]
        waiting = [_prepared(setter, *puzzle, grade, told) for puzzle in run]
        arranged = partial(_arranged, setter, run[0].figure, _smallest_cell(setter, run), per_page)
        heights = [puzzle.scene.height for puzzle in waiting]
        # Otherwise each page is arranged by itself, so that one long text does not shrink every grid.
        are_alike = max(heights) - min(heights) <= 2 and not any(puzzle.notes for puzzle in waiting)
        for_all = arranged(waiting, fits_all=True) if are_alike else None
        while waiting:
            arrangement = for_all or arranged(waiting, fits_all=False)
            setter.turn(head)
            for puzzle, slot in zip(waiting, arrangement.slots, strict=False):
                _set_puzzle(setter, puzzle, slot, arrangement)
            del waiting[: len(arrangement.slots)]


def _shape(figure: Figure) -> tuple[int, int]:
    return figure.board.layout.height, figure.board.layout.width


def _prepared(
    setter: Typesetter, number: int, figure: Figure, grade: str | None, told: Sequence[Wording]
) -> _Puzzle:
    parts = figure.board.unapplied_parts
    prose = [part.text.strip() for part in parts if part.kind == PROSE]
    # A setter knows best what the markings mean: one long line may be stored as many short ones.
    known = [*told, *(marked_sentences(figure.board) if prose else ())]
    own = (sentence for sentence in sentences(figure) if sentence not in known)
    notes = prose + [
        ": ".join(map(setter.labels, filter(None, (name, meaning)))) for name, meaning, *_ in own
    ]
    board = figure.board.applied.with_unapplied(*(part for part in parts if part.kind != PROSE))
    label = " · ".join(map(setter.labels, filter(None, [heading_of(board), grade])))
    return _Puzzle(number, label, setter.scene(figure._replace(board=board, solution=None)), "\n".join(notes))


def _arranged(
    setter: Typesetter,
    figure: Figure,
    smallest: float,
    per_page: int | None,
    puzzles: Sequence[_Puzzle],
    *,
    fits_all: bool,
) -> _Arrangement:
    """As many to a page as leave cells of the smallest size: in all the puzzles, or in that page's."""
    for load in [per_page] if per_page else _PAGE_LOADS:
        taken = puzzles if fits_all else puzzles[:load]
        frame = frame_of([puzzle.scene for puzzle in taken], figure)
        slots = setter.area._replace(left=0, top=0).slots(min(load, _MOST_ON_A_PAGE), _GUTTER)
        width, height = slots[0].width, slots[0].height - _BAND * setter.size
        lines = max(len(setter.lines(puzzle.notes, _note_size(setter), width)) for puzzle in taken)
        notes = lines and (lines + 0.5) * LEADING * _note_size(setter)
        largest = min(width / frame.width, height / frame.height, max(_AMPLE_CELL, 1.2 * smallest))
        cell = min(largest, (height - notes) / frame.height)
        if cell >= smallest:
            break
    if load == 1:  # Long notes go on overleaf.
        cell = max(cell, min(largest, smallest))
    if cell < _TINIEST_CELL:
        raise ParseError(
            f"with {load} to a page, cells would be too small to print; use fewer, or larger pages"
        )
    return _Arrangement(slots, frame, cell, _BAND * setter.size + cell * frame.height + notes)


def _note_size(setter: Typesetter) -> float:
    return setter.size * (1 if setter.design.large_print else 0.82)


def _set_puzzle(setter: Typesetter, puzzle: _Puzzle, slot: Area, arrangement: _Arrangement) -> None:
    slots, frame, cell, height = arrangement
    size, width = setter.size, cell * frame.width
    left = slot.left + (slot.width - width) / 2
    top = slot.top + max(0, slot.height - height) * (0.5 if len(slots) > 1 else 0.3)
    room = width - size - setter.write(str(puzzle.number), (left, top + 0.55 * size), 1.1 * size, bold=True)
    if setter.fonts.width(shown(puzzle.label), 0.5 * size) < room:  # Or else only the running head tells it.
        small = size * (1 if setter.design.large_print else 0.76)
        setter.write(puzzle.label, (left + width, top + 0.65 * size), small, anchor=1, fill=GREY, room=room)
    origin = left - cell * frame.left, top + _BAND * size - cell * frame.top
    setter.place(puzzle.scene, origin, cell)
    step = LEADING * _note_size(setter)
    setter.y = top + _BAND * size + cell * frame.height + 0.5 * step
    for line in setter.lines(puzzle.notes, _note_size(setter), slot.width):
        if len(slots) == 1:
            setter.need(step)
        setter.write(line, (slot.left, setter.y + step / 2), _note_size(setter))
        setter.y += step


def frame_of(scenes: Sequence[Scene], figure: Figure) -> Area:
    """The least that holds each of the scenes, in cells, so that their grids are alike in size and place."""
    margin = margin_of(figure.board.layout)
    left, top = min(scene.left for scene in scenes) + margin, min(scene.top for scene in scenes) + margin
    right = max(scene.left + scene.width for scene in scenes) - margin
    return Area(left, top, right - left, max(scene.top + scene.height for scene in scenes) - margin - top)


def _smallest_cell(setter: Typesetter, puzzles: Sequence[Numbered]) -> float:
    cells = _LARGE_PRINT if setter.design.large_print else _ORDINARY
    is_for_children = max(_shape(puzzles[0].figure)) <= _LARGEST_FOR_CHILDREN
    has_marks = any(figure.board.rules or figure.board.candidates for _, figure in puzzles)
    return max(cells.plain, cells.with_rules * has_marks, cells.for_children * is_for_children)


def set_answers(setter: Typesetter, puzzles: Sequence[Numbered]) -> None:
    """In order, and in rows of as many as can be read, so that a small grid takes little room."""
    smallest = (_LARGE_PRINT if setter.design.large_print else _ORDINARY).answer
    size = setter.size if setter.design.large_print else 0.78 * setter.size
    band, gap, area = 1.4 * size, 12, setter.area
    firsts: dict[int, int] = {}
    for _, grouped in groupby(puzzles, lambda puzzle: _shape(puzzle.figure)):
        run = [*grouped]
        scenes = [setter.scene(figure._replace(title=None, in_miniature=True)) for _, figure in run]
        frame = frame_of(scenes, run[0].figure)
        columns = max(1, int((area.width + gap) / (smallest * frame.width + gap)))
        pitch = (area.width + gap) / columns
        # A grid that has a row to itself is not enlarged at the cost of a second one on the page.
        rows = max(1, int(area.height / (band + smallest * frame.height + gap))) if columns == 1 else 1
        cell = min(
            (pitch - gap) / frame.width,
            (area.height - setter.y * (not firsts) - band) / frame.height,
            (area.height / rows - band - gap * (rows > 1)) / frame.height,
            1.3 * smallest,
        )
        for start in range(0, len(run), columns):
            setter.need(band + cell * frame.height)
            for column, ((number, _), scene) in enumerate(
                zip(run[start:], scenes[start : start + columns], strict=False)
            ):
                left = column * pitch + (pitch - gap - cell * frame.width) / 2
                setter.write(str(number), (left, setter.y + size / 2), size, bold=True)
                setter.place(scene, (left - cell * frame.left, setter.y + band - cell * frame.top), cell)
                first = firsts.setdefault(len(setter.pages), number)
                setter.pages[-1].head = f"{setter.labels('Answers')} {span(first, number)}"
            setter.y += band + cell * frame.height + gap * 0.75


def span(first: int, last: int) -> str:
    return f"{first}–{last}" if last > first else str(first)

"""The pages of puzzles, and of answers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from nonet.drawing.book.kinds import heading_of, sentences
from nonet.drawing.book.typesetting import GREY, Typesetter
from nonet.drawing.figure import Figure, margin_of
from nonet.drawing.paper import Area
from nonet.drawing.pdf import LARGEST_CELL
from nonet.drawing.shapes import Scene
from nonet.errors import ParseError
from nonet.rules.wording import Wording
from nonet.unapplied import PROSE

_PAGE_LOADS = (12, 9, 6, 4, 2, 1)
_GUTTER = 18
_TINIEST_CELL = 4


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


def set_puzzles(
    setter: Typesetter,
    puzzles: Sequence[Numbered],
    head: str,
    grade: str | None,
    told: Sequence[Wording],
    per_page: int | None,
) -> None:
    """Puzzles of one shape share their pages. A rule that is not `told` already stands below its puzzle."""
    size = 0.95 * setter.size
    band = 1.7 * size
    for _, grouped in groupby(puzzles, lambda puzzle: _shape(puzzle.figure)):
        run = [*grouped]
        scenes = [setter.scene(_with_its_rules(setter, figure, told)) for _, figure in run]
        frame = frame_of(scenes, run[0].figure)
        slots = _slots(setter, frame, band, per_page, _smallest_cell(setter, run))
        cell = _cell_in(slots[0], frame, band)
        for place, ((number, figure), scene) in enumerate(zip(run, scenes, strict=True)):
            if not place % len(slots):
                setter.turn(head)
            slot, width = slots[place % len(slots)], cell * frame.width
            left = slot.left + (slot.width - width) / 2
            top = slot.top + (slot.height - band - cell * frame.height) * (0.5 if len(slots) > 1 else 0.3)
            taken = setter.write(str(number), (left, top + 0.6 * size), 1.15 * size, bold=True)
            label = " · ".join(map(setter.labels, filter(None, [heading_of(figure.board), grade])))
            if setter.fonts.width(label, 0.6 * size) < (
                room := width - taken - size
            ):  # Else the head tells it.
                setter.write(
                    label, (left + width, top + 0.7 * size), 0.8 * size, anchor=1, fill=GREY, room=room
                )
            setter.place(scene, (left - cell * frame.left, top + band - cell * frame.top), cell)


def _shape(figure: Figure) -> tuple[int, int]:
    return figure.board.layout.height, figure.board.layout.width


def _with_its_rules(setter: Typesetter, figure: Figure, told: Sequence[Wording]) -> Figure:
    own = (sentence for sentence in sentences(figure) if sentence not in told)
    lines = [": ".join(map(setter.labels, filter(None, (name, meaning)))) for name, meaning, *_ in own]
    parts = figure.board.unapplied_parts
    lines += (part.text.strip() for part in parts if part.kind == PROSE)
    board = figure.board.applied.with_unapplied(*(part for part in parts if part.kind != PROSE))
    return figure._replace(board=board, solution=None, caption="\n".join(lines))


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


def _slots(setter: Typesetter, frame: Area, band: float, per_page: int | None, smallest: float) -> list[Area]:
    """Without `per_page`, a page takes as many as leave cells of the smallest size."""
    area = setter.area._replace(left=0, top=0)
    for load in [per_page] if per_page else _PAGE_LOADS:
        slots = area.slots(min(load, 1000), _GUTTER)
        if (cell := _cell_in(slots[0], frame, band)) >= smallest:
            break
    if cell < _TINIEST_CELL:
        raise ParseError(
            f"with {load} to a page, cells would be too small to print; use fewer, or larger pages"
        )
    return slots


def _cell_in(slot: Area, frame: Area, band: float) -> float:
    return min(slot.width / frame.width, (slot.height - band) / frame.height, LARGEST_CELL)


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
        cell = min(
            (pitch - gap) / frame.width,
            (area.height - setter.y * (not firsts) - band) / frame.height,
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

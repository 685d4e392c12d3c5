"""The page that opens a chapter: its rules, and a worked example."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from string import ascii_lowercase

from nonet.drawing.book.grids import frame_of
from nonet.drawing.book.plan import Chapter, Example, ExampleStep
from nonet.drawing.book.typesetting import BLACK, GREY, LEADING, Typesetter
from nonet.drawing.figure import Figure, symbols_of
from nonet.drawing.paper import Area
from nonet.drawing.shapes import PAPER, Circle, Label, Layer, Point, Scene, Shape, centre
from nonet.rules import Cage
from nonet.rules.wording import Wording

_GAP = 20
_INDENT, _AFTER_A_STEP = 2, 0.4
_LARGEST_CELL = 32
_SMALLEST_CELLS, _SMALLEST_WITH_CAGES = {False: 11, True: 25}, {False: 21, True: 48}
"""In ordinary and large print. Where the two grids would have smaller ones side by side, they are stacked."""


def set_heading(setter: Typesetter, heading: str) -> None:
    setter.paragraph(heading, 1.6 if setter.design.large_print else 2.3, bold=True, after=0.4)
    setter.rule(setter.y, 1.5)
    setter.y += 1.2 * setter.size


def set_rules(setter: Typesetter, chapter: Chapter, sentences: Sequence[Wording], has_others: bool) -> None:
    """`has_others` says whether some puzzles have rules of their own."""
    labels = setter.labels
    set_heading(setter, labels(chapter.heading))
    if chapter.introduction:
        setter.paragraph(chapter.introduction.strip(), after=1)
    _subheading(setter, "Rules", 4 * setter.size)
    for name, meaning, *_ in sentences:
        if name:
            setter.need(2 * LEADING * setter.size)
            setter.paragraph(labels(name), bold=True, after=0)
        setter.paragraph(labels(meaning))
    if has_others:
        setter.paragraph(labels("Where a puzzle has other rules, they stand below it."))
    if chapter.example:
        _set_example(setter, chapter.example)


def _subheading(setter: Typesetter, phrase: str, following: float) -> None:
    """It stays on one page with so much of what follows."""
    setter.need(2.5 * setter.size + following)
    setter.paragraph(setter.labels(phrase), 1.3, bold=True, after=0.4)


def _set_example(setter: Typesetter, example: Example) -> None:
    figure, size, area = example.figure, setter.size, setter.area
    frame = frame_of([setter.scene(figure)], figure)
    setter.y += 0.6 * size
    cells, is_stacked = _cells(setter, figure, frame)
    heights = [cell * frame.height + 2.6 * size for cell in cells]
    _subheading(setter, "Example", heights[0])
    steps = _fitting(setter, example, area.height if is_stacked else area.height - setter.y - heights[0])
    puzzle = setter.scene(figure._replace(solution=None))
    marks = (shape for letter, step in steps.items() for shape in _mark(centre(step.cell), letter))
    # A smaller solution does without the clues, which could not be read.
    ringed, is_smaller = [step.cell for step in steps.values()], cells[1] < cells[0]
    solved = setter.scene(figure._replace(ringed=ringed, in_miniature=is_smaller))
    scenes = {"Puzzle": puzzle._replace(shapes=[*puzzle.shapes, *marks]), "Solution": solved}
    for place, ((caption, scene), cell) in enumerate(zip(scenes.items(), cells, strict=True)):
        if place and is_stacked:
            setter.y += heights[0]
            setter.need(heights[1])
        room = area.width if is_stacked else (area.width - _GAP) * cell / sum(cells)
        left = (room - cell * frame.width) / 2 + place * (area.width - room)
        setter.place(scene, (left - cell * frame.left, setter.y - cell * frame.top), cell)
        setter.pages[-1].has_example = True
        below = left + cell * frame.width / 2, setter.y + cell * frame.height + size
        setter.write(setter.labels(caption), below, 0.85 * size, anchor=0.5, fill=GREY, room=room)
    setter.y += heights[is_stacked]
    for letter, step in steps.items():
        setter.need(_height(setter, reason := _reason(setter, step, example)))
        middle = 0.65 * size, setter.y + LEADING * size / 2
        setter.place(Scene(_mark((0, 0), letter), 0, 0, 0, 0), middle, 2.1 * size)
        setter.paragraph(reason, indent=_INDENT * size, after=_AFTER_A_STEP)


def _cells(setter: Typesetter, figure: Figure, frame: Area) -> tuple[list[float], bool]:
    """The size of a cell in the puzzle and in the solution, and whether one stands below the other."""
    area, is_large = setter.area, setter.design.large_print
    has_cages = any(isinstance(rule, Cage) for rule in figure.board.rules)
    smallest = (_SMALLEST_WITH_CAGES if has_cages else _SMALLEST_CELLS)[is_large]
    both, tallest = (area.width - _GAP) / frame.width, (area.height - 6 * setter.size) / frame.height
    first = max(smallest, min(both / 2, _LARGEST_CELL))
    if (second := min(both - first, first)) >= _SMALLEST_CELLS[is_large]:
        return [min(first, tallest), min(second, tallest)], False
    on_this_page = tallest - setter.y / frame.height
    first = max(smallest, min(on_this_page if on_this_page >= smallest else tallest, _LARGEST_CELL))
    first = min(first, tallest, area.width / frame.width)
    return [first, min(first, _LARGEST_CELL)], True


def _fitting(setter: Typesetter, example: Example, room: float) -> dict[str, ExampleStep]:
    """The steps by their letters. Last ones that show no new rule are not worth another page."""
    steps = [*example.steps]
    heights = [
        _height(setter, _reason(setter, step, example)) + _AFTER_A_STEP * setter.size for step in steps
    ]
    kept = steps[: sum(total <= room for total in accumulate(heights))]
    has_all = kept and {step.rule for step in steps} <= {"", *(step.rule for step in kept)}
    return dict(zip(ascii_lowercase, kept if has_all else steps, strict=False))


def _reason(setter: Typesetter, step: ExampleStep, example: Example) -> str:
    symbols, rule = ["", *symbols_of(example.figure)], step.rule and setter.labels(step.rule)
    digits = ", ".join(symbols[digit] for digit in step.candidates)
    sentence = setter.labels(step.phrase, digit=symbols[step.digit], digits=digits, rule=rule)
    return f"{sentence}\n{step.arithmetic}"


def _height(setter: Typesetter, reason: str) -> float:
    room = setter.area.width - _INDENT * setter.size
    return len(setter.lines(reason, setter.size, room)) * LEADING * setter.size


def _mark(at: Point, letter: str) -> list[Shape]:
    return [
        Circle(Layer.TEXT, at, 0.29, fill=BLACK),
        Label((at[0], at[1] - 0.03), letter, 0.42, PAPER, bold=True),
    ]

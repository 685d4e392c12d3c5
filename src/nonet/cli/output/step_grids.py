"""A step on a terminal. It is marked as the forums do it, so that it can be read without colour."""

from __future__ import annotations

from rich.text import Text

from nonet.analysis.grid_steps import GridStep
from nonet.analysis.step_pictures import highlights_of
from nonet.cli.output.frames import ASCII, FAINT, Pen, framed
from nonet.cli.output.terminal import FOUND, GIVEN, fits, pen
from nonet.layout import Position
from nonet.masks import mask_digits

KEY = "=5 is placed, -5 is removed, * marks the cells of the pattern"

_PLACED, _REMOVED, _PATTERN, _HOUSE = "bold green reverse", "bold red", "bold blue", "yellow"


def on_terminal(step: GridStep) -> Text:
    """The step's grid, in brief if it would not fit otherwise."""
    grid = step_grid(step, pen())
    return grid if fits(grid) else step_grid(step, pen(), is_brief=True)


def step_grid(step: GridStep, pen: Pen = ASCII, *, is_brief: bool = False) -> Text:
    """The grid before the step, with candidates if the step needs them.

    A brief one has only the candidates that the step rests on or changes, and one sign for all in a cell.
    """
    (puzzle, digits, masks), marks = step.before, highlights_of(step)
    placed, removed, pattern = set(marks.placements), set(marks.eliminations), set(marks.pattern)
    shown, between = puzzle.layout.face_value, "," if puzzle.layout.digits[-1] > 9 else ""

    def text_of(index: int, cell: Position) -> Text:
        if digits[index]:
            return Text(str(shown(digits[index])), GIVEN if puzzle.cells[index] else FOUND)
        plain = _HOUSE if cell in marks.around else FAINT
        kept, changed = [], []
        for digit in mask_digits(masks[index]):
            if (cell, digit) in placed:
                changed.append(Text(f"={shown(digit)}", _PLACED))
            elif (cell, digit) in removed:
                changed.append(Text(f"{between if is_brief and changed else '-'}{shown(digit)}", _REMOVED))
            elif marks.has_candidates and (not is_brief or cell in marks.cells or (cell, digit) in pattern):
                kept.append(Text(str(shown(digit)), _PATTERN if (cell, digit) in pattern else plain))
        star = Text("*", _PATTERN) if marks.has_candidates and cell in marks.cells else ""
        return Text.assemble(star, Text(between).join(kept), *changed) or Text(".", plain)

    cells = {cell: text_of(index, cell) for index, cell in enumerate(puzzle.layout.positions)}
    return framed(cells, puzzle, pen, flush_left=True)

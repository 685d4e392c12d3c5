"""A step on a terminal. It is marked as the forums do it, so that it can be read without colour."""

from __future__ import annotations

from rich.text import Text

from nonet.analysis.grid_steps import GridStep
from nonet.analysis.step_pictures import highlights_of
from nonet.cli.output.terminal import FAINT, FOUND, GIVEN
from nonet.layout import Layout, Position
from nonet.masks import mask_digits

KEY = "=5 is placed, -5 is removed, * marks the cells of the pattern"

_PLACED, _REMOVED, _PATTERN, _HOUSE = "bold green reverse", "bold red", "bold blue", "yellow"


def step_grid(step: GridStep) -> Text:
    """The grid before the step, with candidates if the step needs them."""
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
                changed.append(Text(f"-{shown(digit)}", _REMOVED))
            elif marks.has_candidates:
                kept.append(Text(str(shown(digit)), _PATTERN if (cell, digit) in pattern else plain))
        star = Text("*", _PATTERN) if marks.has_candidates and cell in marks.cells else ""
        return Text.assemble(star, Text(between).join(kept), *changed) or Text(".", plain)

    cells = {cell: text_of(index, cell) for index, cell in enumerate(puzzle.layout.positions)}
    return _ruled(cells, puzzle.layout)


def _ruled(cells: dict[Position, Text], layout: Layout) -> Text:
    """The cells in columns, with a line wherever boxes may end."""
    height, width = (layout.height, layout.width) if 1 in layout.box else layout.box
    widths = [0] * layout.width
    for (_, column), text in cells.items():
        widths[column] = max(widths[column], len(text))
    stretches = [widths[left : left + width] for left in range(0, layout.width, width)]
    border = Text("".join(f"+{'-' * (sum(each) + len(each) + 1)}" for each in stretches) + "+", FAINT)
    lines = []
    for row in range(layout.height):
        lines += [border] if row % height == 0 else []
        line = Text()
        for column, room in enumerate(widths):
            text = cells.get((row, column), Text())
            line.append("" if column % width else "| ", FAINT).append(text).append(
                " " * (room + 1 - len(text))
            )
        lines.append(line.append("|", FAINT))
    return Text("\n", no_wrap=True, overflow="ignore").join([*lines, border])

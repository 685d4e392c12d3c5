"""A few first steps that show each rule at work, in sentences simple enough to translate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.drawing.book.plan import ExampleStep
from nonet.layout import Position
from nonet.rules import (
    XV,
    Arrow,
    Cage,
    Difference,
    LittleKiller,
    Ratio,
    Renban,
    Rule,
    Sandwich,
    Thermo,
    Whisper,
)
from nonet.rules.base import EMPTY, faces_in
from nonet.rules.description import named_cells
from nonet.rules.logic import in_force
from nonet.rules.stored import is_built_in

_BY_RULE = "The basic rule leaves {digits} for this cell. Only the {digit} also obeys the rule “{rule}”."
_BY_RULE_OF_MANY = "Only the {digit} fits this cell, by the basic rule and the rule “{rule}”."
_MOST_LISTED = 4
_LAST_DIGIT = "Every other digit would repeat one that is there already, so this cell holds the {digit}."
_LAST_PLACE = {
    "box": "This box needs its {digit}. In any of its other cells, that would repeat in a row or column.",
    "row": "This row needs its {digit}. In any of its other cells, that would be a repeat.",
}
_STEPS = 3
_MOST_FILLED = 0.6
_ROUNDS = 20


def worked_example(
    puzzle: Board, solution: Board, order: Sequence[int], deadline: Deadline
) -> tuple[Board, list[ExampleStep]]:
    """The puzzle with as few more givens, taken in this order of indices, as make such steps possible."""
    rules = [(rule, {*named_cells(rule, puzzle)}) for rule in in_force(puzzle.rules)]
    wanted = min(_STEPS, len({rule.wording(puzzle).name for rule, _ in rules}))
    worked = {
        rule.wording(puzzle).name
        for rule, cells in rules
        if cells and _arithmetic(rule, solution, min(cells))
    }
    sums = min(_STEPS, len(worked))
    empty, cells = [index for index in order if not puzzle.cells[index]], [*puzzle.cells]
    spare = max(0, round(_MOST_FILLED * len(cells)) - (len(cells) - len(empty)))
    best: tuple[tuple[int, ...], Board, list[ExampleStep]] = (), puzzle, []
    for count in range(0, spare + 1, spare // _ROUNDS + 1):
        for index in empty[:count]:
            cells[index] = solution.cells[index]
        board = puzzle.with_cells(cells)
        steps = _first_steps(board, rules, deadline)
        shown = {step.rule for step in steps} - {""}, {step.rule for step in steps if step.arithmetic}
        if (worth := (len(shown[0]), len(steps), len(shown[1]))) > best[0]:
            best = worth, board, steps
        if worth >= (wanted, _STEPS, sums):
            break
    return best[1:]


def _first_steps(
    board: Board, rules: Sequence[tuple[Rule, set[Position]]], deadline: Deadline
) -> list[ExampleStep]:
    """Each is of a sort that has not come yet, if it can be."""
    steps: list[ExampleStep] = []
    while len(steps) < _STEPS:
        shown, found = {step.rule or step.phrase for step in steps}, None
        for step in _steps_on(board, rules, deadline):
            if (is_new := (step.rule or step.phrase) not in shown) or not found:
                found = step
            if is_new:
                break
        if not found:
            break
        steps.append(found)
        board = _with(board, board.layout.index_of[found.cell], found.digit)
    return steps


def _steps_on(
    board: Board, rules: Sequence[tuple[Rule, set[Position]]], deadline: Deadline
) -> Iterator[ExampleStep]:
    layout = board.layout.base
    left = {
        index: sorted({*range(1, board.size + 1)} - {board.cells[peer] for peer in layout.peers[index]})
        for index, digit in enumerate(board.cells)
        if not digit
    }
    empty = {layout.positions[index] for index in left}

    def effort(index: int) -> tuple[int, int]:
        """A clue that the cell completes is the easiest to follow, and then a short list of digits."""
        gaps = (len(cells & empty) for _, cells in rules if layout.positions[index] in cells)
        return min(gaps, default=0), len(left[index])

    for index in sorted((index for index in left if len(left[index]) > 1), key=effort):
        deadline.check()
        cell = layout.positions[index]
        fitting: dict[str, list[int]] = {}
        for rule in (rule for rule, cells in rules if not cells or cell in cells):
            name = rule.wording(board).name
            if len(digits := fitting.get(name, left[index])) > 1:
                tried = {digit: _with(board, index, digit).expanded for digit in digits}
                fitting[name] = [digit for digit in digits if not [*islice(rule.violations(tried[digit]), 1)]]
                if len(fitting[name]) == 1:
                    [digit] = fitting[name]
                    phrase = _BY_RULE if len(left[index]) <= _MOST_LISTED else _BY_RULE_OF_MANY
                    yield ExampleStep(
                        cell, phrase, digit, left[index], name, _arithmetic(rule, tried[digit], cell)
                    )
    kind = "box" if layout.boxes else "row"
    for house in (house for house in layout.houses if (house.kind, len(house.indices)) == (kind, board.size)):
        for digit in range(1, board.size + 1):
            places = [index for index in house.indices if digit in left.get(index, ())]
            if len(places) == 1 and len(left[places[0]]) > 1:
                yield ExampleStep(layout.positions[places[0]], _LAST_PLACE[kind], digit)
    for index, digits in left.items():
        yield from [ExampleStep(layout.positions[index], _LAST_DIGIT, digits[0])] if len(digits) == 1 else ()


def _arithmetic(rule: Rule, board: Board, cell: Position) -> str:
    """The clue worked out in figures, if it is complete and of a kind for which that helps."""
    cells = [*getattr(rule, "cells", ())] if is_built_in(rule) else []
    if isinstance(rule, Whisper):
        pairs = (pair for pair in pairwise(cells) if cell in pair and all(board[each] for each in pair))
        cells = [*next(pairs, ())]
    elif isinstance(rule, Sandwich):
        crusts = [place for place, each in enumerate(cells) if board[each] in (1, board.size)]
        cells = cells[crusts[0] + 1 : crusts[1]] if len(crusts) == 2 else []
    if len(cells) < 2 or EMPTY in (digits := faces_in(board, cells)):
        return ""
    low, high = min(digits), max(digits)
    match rule:
        case Cage(total=int()) | LittleKiller() | Sandwich() | XV():
            return f"{' + '.join(map(str, digits))} = {sum(digits)}"
        case Arrow():
            return f"{' + '.join(map(str, digits[1:]))} = {digits[0]}"
        case Thermo():
            return " < ".join(map(str, digits))
        case Renban():
            return ", ".join(map(str, sorted(digits)))
        case Difference() | Whisper():
            return f"{high} – {low} = {high - low}"
        case Ratio(ratio=ratio):
            return f"{ratio} × {low} = {high}"
    return ""


def _with(board: Board, index: int, digit: int) -> Board:
    return board.with_cells([*board.cells[:index], digit, *board.cells[index + 1 :]])

"""Steps as figures, and in the symbols that a puzzle was written in."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nonet.analysis.snapshots import SnapshotStep
from nonet.board import Board
from nonet.drawing import Figure
from nonet.drawing.highlights import Highlights
from nonet.formats import alphabets
from nonet.masks import mask_digits

_FROM_DIGITS_ALONE = ("full house", "last cell", "innie", "outie")


def highlights_of(step: SnapshotStep) -> Highlights:
    positions = step.before.puzzle.layout.positions
    around = {positions[index] for house in step.houses for index in house.indices if index < len(positions)}
    has_candidates = step.technique not in _FROM_DIGITS_ALONE and not (
        step.technique == "hidden single" and _follows_from_digits(step)
    )
    return Highlights(
        around,
        step.cells,
        step.pattern,
        step.placements,
        step.eliminations,
        step.links,
        has_candidates,
        step.areas,
    )


def step_figure(step: SnapshotStep, number: int | None = None, alphabet: str | None = None) -> Figure:
    """The grid before the step. Its digits are at face value, as in the sentence."""
    (puzzle, _, masks), highlights = step.before, highlights_of(step)
    name = step.technique[:1].upper() + step.technique[1:]
    text = sentence(step, alphabet).removeprefix(f"{name}: ")
    return Figure(
        puzzle,
        name if number is None else f"{number}. {name}",
        numerals(puzzle),
        step.before.board,
        [mask_digits(mask * highlights.has_candidates) for mask in masks],
        highlights=highlights,
        caption=re.sub(r"^[a-z](?!\d)", lambda first: first[0].upper(), text),
    )


def walkthrough_figures(
    steps: Sequence[SnapshotStep], ending: str | None = None, alphabet: str | None = None
) -> list[Figure]:
    """The grid at the start, each step, and the grid at the end. `ending` says why that is unfinished."""
    start, end = steps[0].before.board, steps[-1].after
    hardest = max(steps, key=lambda step: step.rating)
    summary = f"{len(steps)} steps. The hardest is step {steps.index(hardest) + 1}: {hardest.technique}."
    first = Figure(steps[0].before.puzzle, "Start", numerals(start), start)
    return [
        first._replace(caption=summary if len(steps) > 1 else None),
        *(step_figure(step, number, alphabet) for number, step in enumerate(steps, 1)),
        first._replace(title="Unfinished" if 0 in end.cells else "Solved", solution=end, caption=ending),
    ]


def numerals(board: Board) -> str:
    """The alphabet that sentences use."""
    return f"{board.layout.digits[0]}-{board.layout.digits[-1]}"


def sentence(step: SnapshotStep, alphabet: str | None) -> str:
    """The step in words, with digits as numbers. If the puzzle has other symbols, its move again in those."""
    puzzle = step.before.puzzle
    usual = numerals(puzzle) if puzzle.rules or not step.lowest_digit else alphabets.own_alphabet(puzzle.size)
    symbols = alphabets.symbols_for(alphabet or usual, puzzle.size)
    move = re.sub(r"\b\d+\b", lambda digit: symbols[int(digit[0]) - step.lowest_digit], step.move)
    return str(step) if move == step.move else f"{step} In the puzzle's symbols: {move}."


def _follows_from_digits(step: SnapshotStep) -> bool:
    """Whether a hidden single can be seen without the eliminations of earlier steps."""
    (puzzle, digits, _), [(position, digit)] = step.before, step.placements
    layout = puzzle.layout
    others = (
        cell for cell in step.houses[0].indices if not digits[cell] and layout.positions[cell] != position
    )
    return all(
        any(digits[peer] == digit for house in layout.houses_of[cell] for peer in layout.house_indices[house])
        for cell in others
    )

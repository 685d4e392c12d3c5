"""Deductions from rules, as steps that a player can read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nonet.analysis.cores.premises import Deduction, Premise
from nonet.analysis.grid_steps import GridStep
from nonet.analysis.snapshots import Snapshot
from nonet.layout import House, Layout
from nonet.masks import mask_digits
from nonet.techniques.step import Candidate, listed

LARGEST_SMALL_CORE = 6
"""The most rules and houses that a sentence asks a player to hold in mind."""
_MOST_CELLS_NAMED = 3
_MOST_PREMISES_NAMED = 12

# Sudoku Explainer knows no such steps. These ratings place them among its techniques.
FEW_CELLS_OF_A_RULE, ONE_RULE, SMALL_CORE, LARGE_CORE, TRIAL = 1.5, 2.4, 3.1, 7.5, 10.0
_EACH_FURTHER_PREMISE = 0.7

NAMES = {"one rule": FEW_CELLS_OF_A_RULE, "combined rules": SMALL_CORE, "large core": LARGE_CORE}
"""The techniques that a variant can be made to need, with their lowest ratings."""


@dataclass(frozen=True, kw_only=True)
class RuleStep(GridStep):
    """A step whose `reason` ends with its move, so that its sentence does not repeat the move."""

    def __str__(self) -> str:
        return f"{self.technique.capitalize()}: {self.reason}."


def is_small(deduction: Deduction) -> bool:
    return len(deduction.premises) <= LARGEST_SMALL_CORE


def step_of(deduction: Deduction, before: Snapshot, lowest_rating: float) -> RuleStep:
    layout, premises, own_cells = before.puzzle.layout, deduction.premises, len(before.masks)
    houses = tuple(premise.source for premise in premises if isinstance(premise.source, House))
    rules = [premise.source for premise in premises if not isinstance(premise.source, House)]
    of_rules = sorted(
        {cell for premise in premises if not premise.is_house for cell in premise.cells if cell < own_cells}
    )
    others = [cell for cell in deduction.cells if cell < own_cells and cell not in of_rules]
    effect = _effect(deduction.removed, before)
    if is_small(deduction) or not deduction.cells:
        names = _names(premises, before.puzzle.expanded.layout)
        technique = (
            "one rule" if rules and len(names) == 1 else "combined rules" if rules else "combined houses"
        )
        rating = SMALL_CORE + _EACH_FURTHER_PREMISE * (len(premises) - 2) if deduction.cells else 0
        context = _context([cell for cell in of_rules if cell not in deduction.removed], others, before)
        reason = f"{listed(names)}{context} leave{'s' * (len(names) == 1)} {effect}"
    else:
        counts = [_counted(len(rules), "constraint"), _counted(len(houses), "house")]
        is_brief = len(premises) <= _MOST_PREMISES_NAMED
        together = listed(
            _names(premises, before.puzzle.expanded.layout) if is_brief else filter(None, counts)
        )
        if deduction.took_search:
            technique, rating = "trial", TRIAL
            reason = f"trying case after case over {together} leaves {effect}"
        else:
            technique, rating = "large core", min(LARGE_CORE + len(premises) / 20, TRIAL - 0.5)
            reason = f"no short argument turned up, but {together} together leave {effect}"
    placements, eliminations = _moves(deduction.removed, before)
    is_clear = technique != "trial" and len(others) <= before.puzzle.size
    return RuleStep(
        technique,
        round(max(rating, lowest_rating), 1),
        reason,
        placements,
        eliminations,
        cells=tuple(layout.positions[cell] for cell in sorted({*of_rules, *others})),
        houses=houses,
        pattern=tuple(
            mark for cell in others if is_clear for mark in _candidates(cell, before.masks[cell], layout)
        ),
        lowest_digit=layout.lowest_digit,
        before=before,
        rules=tuple(rule for place, rule in enumerate(rules) if rule not in rules[:place]),
    )


def trial_step(cell: int, wrong: int, before: Snapshot) -> RuleStep:
    """The last resort: the solver's complete search has ruled these candidates out."""
    layout = before.puzzle.layout
    tried = f"trying {_either(wrong, before)} in {layout.name_of(cell)}"
    reason = f"{tried} fails only after a long search, which leaves {_effect({cell: wrong}, before)}"
    moves = _moves({cell: wrong}, before)
    return RuleStep(
        "trial",
        TRIAL,
        reason,
        *moves,
        cells=(layout.positions[cell],),
        lowest_digit=layout.lowest_digit,
        before=before,
    )


def _moves(removed: dict[int, int], before: Snapshot) -> tuple[tuple[Candidate, ...], tuple[Candidate, ...]]:
    """The placements, in cells that are left with one candidate, and the other eliminations."""
    placements, eliminations = [], []
    for cell, mask in removed.items():
        if (left := before.masks[cell] ^ mask).bit_count() == 1:
            placements += _candidates(cell, left, before.puzzle.layout)
        else:
            eliminations += _candidates(cell, mask, before.puzzle.layout)
    return tuple(placements), tuple(eliminations)


def _candidates(cell: int, mask: int, layout: Layout) -> list[Candidate]:
    return [(layout.positions[cell], digit) for digit in mask_digits(mask)]


def _names(premises: Sequence[Premise], layout: Layout) -> list[str]:
    """The pieces of one rule share its name: `anti knight (r1c1 r2c3, r1c1 r3c2)`."""
    names: list[str] = []
    pieces: dict[str, list[str]] = {}
    for premise in premises:
        if isinstance(premise.source, House):
            names.append(premise.source.name)
        elif premise.is_piece:
            cells = " ".join(map(layout.name_of, sorted(premise.cells)))
            pieces.setdefault(str(premise.source).partition(" (")[0], []).append(cells)
        else:
            names.append(str(premise.source))
    return [*(f"{kind} ({', '.join(places)})" for kind, places in pieces.items()), *names]


def _context(of_rules: Sequence[int], others: Sequence[int], before: Snapshot) -> str:
    """`, with 1 or 2 in r1c1,`: the candidates that a deduction rests on, as far as they are few."""

    def contents(cell: int) -> str:
        return f"{_either(before.masks[cell], before)} in {before.puzzle.layout.name_of(cell)}"

    narrow = [cell for cell in of_rules if 2 * before.masks[cell].bit_count() < before.puzzle.size]
    facts = [*map(contents, narrow)] if len(narrow) + len(others) <= _MOST_CELLS_NAMED else []
    if len(others) <= _MOST_CELLS_NAMED:
        facts += map(contents, others)
    elif len(others) <= before.puzzle.size:
        facts.append(f"the candidates of {listed(map(before.puzzle.layout.name_of, others))}")
    else:
        facts.append(f"the candidates of {len(others)} cells")
    return f", with {_joined(facts)}," if facts else ""


def _effect(removed: dict[int, int], before: Snapshot) -> str:
    """`no 5 in r2c1`, or where that is shorter `only 1 or 2 in r1c1 and r1c2`."""
    cells: dict[str, list[str]] = {}
    for cell, mask in removed.items():
        left = before.masks[cell] ^ mask
        is_shorter = left.bit_count() < max(2, mask.bit_count())
        digits = f"{'only' if is_shorter else 'no'} {_either(left if is_shorter else mask, before)}"
        cells.setdefault(digits, []).append(before.puzzle.layout.name_of(cell))
    return _joined(
        [
            f"{digits} in {listed(names, 'or' if digits.startswith('no') else 'and')}"
            for digits, names in cells.items()
        ]
    )


def _either(mask: int, before: Snapshot) -> str:
    """`1, 2 or 3`, at face value."""
    return listed(map(before.puzzle.layout.face_value, mask_digits(mask)), "or")


def _joined(phrases: Sequence[str]) -> str:
    """Phrases that have commas of their own are set apart by semicolons."""
    *others, last = phrases
    if len(others) > 1 and any("," in phrase for phrase in phrases):
        return f"{'; '.join(others)}; and {last}"
    return (
        f"{', '.join(others)}{',' * any(' and ' in phrase for phrase in others)} and {last}"
        if others
        else last
    )


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number > 1)}" if number else ""

"""The last resorts as steps. Their sentences say that they come from a solver."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from nonet.analysis.cores.premises import Deduction, Premise
from nonet.layout import House
from nonet.rules.base import cell_names
from nonet.techniques.grid import Finding, cell_set, members
from nonet.techniques.step import listed
from nonet.techniques.variants.choosing import Choice
from nonet.techniques.variants.grid import Lead, VariantGrid
from nonet.techniques.variants.names import words_for
from nonet.techniques.variants.telling import concluded, either

SMALL_CORE, LARGE_CORE, TRIAL = 7.5, 8.5, 10.0
RATINGS = {
    "combined rules": (SMALL_CORE, 8.0),
    "combined houses": (SMALL_CORE, 8.0),
    "large core": (LARGE_CORE, 9.5),
    "trial": (TRIAL, TRIAL),
}
"""The lowest and highest rating of each. Sudoku Explainer knows no such steps."""

_LARGEST_SMALL_CORE = 6
"""The most rules and houses that a sentence asks a player to hold in mind."""
_MOST_PREMISES_NAMED = 12
_LAST_RESORT = "no named technique applies, and as a last resort"


def from_core(grid: VariantGrid, deduction: Deduction) -> Choice:
    count = len(deduction.premises)
    if count <= _LARGEST_SMALL_CORE:
        has_rules = not all(premise.is_house for premise in deduction.premises)
        name, rating = "combined rules" if has_rules else "combined houses", SMALL_CORE + (count - 1) / 10
    elif deduction.took_search:
        name, rating = "trial", TRIAL
    else:
        name, rating = "large core", min(LARGE_CORE + count / 50, RATINGS["large core"][1])
    gone = grid.outside({cell: ~mask for cell, mask in deduction.removed.items()})
    return Choice(grid.lead(name, gone, grid.unsolved, partial(_told, grid, deduction), 0), round(rating, 1))


def by_trial(grid: VariantGrid, cell: int, wrong: int) -> Choice:
    """The solver's complete search has ruled these digits out."""
    tried = f"{either(grid, wrong)} in {grid.named(1 << cell)}"
    reason = f"{_LAST_RESORT} a long search finds no solution with {tried}"

    def told(lead: Lead) -> Finding:
        return _finding(grid, lead, reason)._replace(cells=[cell])

    return Choice(grid.lead("trial", grid.outside({cell: ~wrong}), 1 << cell, told, 0), TRIAL)


def _told(grid: VariantGrid, deduction: Deduction, lead: Lead) -> Finding:
    premises, own = deduction.premises, (1 << len(grid.board.cells)) - 1
    houses = [premise.source for premise in premises if isinstance(premise.source, House)]
    rules = [premise.source for premise in premises if not isinstance(premise.source, House)]
    areas = [cell_set(premise.cells) & own for premise in premises if not premise.is_house]
    marked = cell_set(deduction.cells) & own
    if len(premises) <= _MOST_PREMISES_NAMED:
        names = listed(_names(grid, premises))
    else:
        names = listed(filter(None, [_counted(len(rules), "constraint"), _counted(len(houses), "house")]))
    is_clear = 0 < marked.bit_count() <= grid.board.size
    marks = f", with the marks of {grid.named(marked) if is_clear else _counted(marked.bit_count(), 'cell')}"
    finder = "trying case after case" if lead.name == "trial" else "a SAT core"
    reason = f"{_LAST_RESORT} {finder} shows that nothing else satisfies {names}{marks if marked else ''}"
    return _finding(grid, lead, reason)._replace(
        pattern=grid.marks(marked) if is_clear else (),
        units=[unit for house in houses for unit in grid.units if unit.house == house],
        cells=members(marked),
        rules=[*{id(rule): rule for rule in rules}.values()],
        areas=[*map(members, areas)],
    )


def _finding(grid: VariantGrid, lead: Lead, reason: str) -> Finding:
    eliminations = grid.eliminations(lead)
    conclusion = concluded(grid, lead.placements, eliminations)
    return Finding(reason, (), eliminations, lead.placements, conclusion=conclusion)


def _names(grid: VariantGrid, premises: Sequence[Premise]) -> list[str]:
    """The pieces of one rule share its name: `anti knight (r1c1 r2c3, r1c1 r3c2)`."""
    names: list[str] = []
    pieces: dict[str, list[str]] = {}
    for premise in premises:
        if isinstance(premise.source, House):
            names.append(premise.source.name)
        elif premise.is_piece:
            cells = cell_names([grid.board.expanded.layout.positions[cell] for cell in sorted(premise.cells)])
            pieces.setdefault(str(premise.source).partition(" (")[0], []).append(cells)
        else:
            names.append(words_for(premise.source, grid.board).noun)
    return [*(f"{kind} ({', '.join(places)})" for kind, places in pieces.items()), *names]


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number > 1)}" if number else ""

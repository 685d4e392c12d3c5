"""Reasoning from a clue's cases: what they leave in its own cells, and what they all deny to others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from operator import and_

from nonet.techniques.grid import Finding, Unit, bit, cell_set, members
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Case, Marks, merged, seeing, union
from nonet.techniques.variants.clues import Clue, Survey
from nonet.techniques.variants.grid import Lead
from nonet.techniques.variants.other_clues import MUST_HOLD
from nonet.techniques.variants.sums import Sum
from nonet.techniques.variants.telling import (
    argued,
    bears_out,
    concluded,
    elsewhere,
    finding,
    joined,
    listing_cases,
)

LOCKED, CONFINED = "locked in a cage", "confined digit"


def own_cells(clues: Iterable[Clue]) -> Iterator[Lead]:
    """Digits that are in no case go. With just one combination, a player clears its houses at once too."""
    for clue in clues:
        grid = clue.grid
        if not (survey := clue.survey) or not (gone := survey.inside):
            continue
        effort, filled = len(survey.cases), grid.singles_after(gone)
        if clue.is_brief(survey.cases):
            if _is_one_set(survey) and not filled:
                gone = survey.always & grid.live
            filled &= -filled if clue.is_cell_by_cell else -1
            yield grid.lead(clue.technique, gone, filled, partial(_told, clue, survey), effort, clue.area)
        elif isinstance(clue, Sum):
            for cell in members(grid.cells_with(gone)):
                own, tell = gone & grid.candidates(1 << cell), partial(_told_by_rest, clue, cell)
                yield grid.lead(clue.technique, own, filled, tell, effort, clue.area)


def locked(clues: Iterable[Clue], *, only_known: bool = False) -> Iterator[Lead]:
    """A digit of every case is in no cell that sees all its places. `only_known` asks for known digits."""
    for clue in clues:
        grid = clue.grid
        if not (survey := clue.survey) or (
            only_known and len(survey.cases) > 1 and clue.technique != MUST_HOLD
        ):
            continue
        if gone := survey.always & grid.live & ~clue.span:
            name = clue.name_for(LOCKED if isinstance(clue, Sum) and clue.is_cage else MUST_HOLD)
            for lock in _by_places(clue, survey, gone):
                yield grid.lead(
                    name, lock, 0, partial(_told_of_lock, clue, survey), len(survey.cases), clue.area
                )


def _by_places(clue: Clue, survey: Survey, gone: int) -> Iterable[int]:
    """Digits that are locked in different cells make different points, unless the whole set is known."""
    if _is_one_set(survey):
        return [gone]
    grid, locks = clue.grid, defaultdict[int, int](int)
    for digit in grid.all_digits:
        if lost := grid.cells_with(gone, digit):
            places = union(cells for case in survey.places for held, cells in case if held == digit)
            locks[places] |= grid.candidates(lost, digit)
    return locks.values()


def confined_digit(clues: Iterable[Clue]) -> Iterator[Lead]:
    """If a house has a digit only inside a clue, the cases without it there go."""
    for clue in clues:
        grid = clue.grid
        if not (survey := clue.survey) or len(survey.cases) == 1:
            continue
        inside = clue.area & grid.unsolved
        for unit in (unit for unit in grid.full_units if (unit.cells & inside).bit_count() > 1):
            for digit in grid.all_digits:
                if (places := grid.places[digit] & unit.cells) and not places & ~inside:
                    kept = [
                        removed for removed in survey.removals if places & ~grid.cells_with(removed, digit)
                    ]
                    if (gone := reduce(and_, kept) & grid.live & clue.span) & ~survey.inside:
                        tell = partial(_told_of_confined, clue, survey, unit, digit)
                        yield grid.lead(CONFINED, gone, clue.area, tell, len(kept), clue.area | unit.cells)


def _told_of_confined(clue: Clue, survey: Survey, unit: Unit, digit: int, lead: Lead) -> Finding:
    grid = clue.grid
    places = members(grid.places[digit] & unit.cells)

    def with_it(cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if any(case.marks[cell] & bit(digit) for cell in places)]

    summary = clue.summary(with_it(survey.cases))

    def follows(marks: Marks) -> bool:
        cases = with_it(clue.cases(marks) or ())
        return bool(cases) and clue.summary(cases) == summary and bears_out(grid, lead, cases)

    with_the_digit = f"with a {grid.shown(digit)} there"
    reason, _ = argued(clue, follows, f"leaves {summary or 'only the ways'} {with_the_digit}")
    confinement = (
        f"in {unit}, the digit {grid.shown(digit)} fits only in {grid.named(cell_set(places), 'or')}"
    )
    pattern = [(cell, digit) for cell in places]
    return finding(lead, f"{confinement}, and {reason}", [clue], pattern=pattern, units=[unit])


def _is_one_set(survey: Survey) -> bool:
    first = survey.cases[0]
    return len(survey.cases) == 1 == len(first.parts) and first.parts[0].digits.bit_count() == len(
        first.marks
    )


def _told(clue: Clue, survey: Survey, lead: Lead) -> Finding:
    grid, left = clue.grid, merged(survey.cases)

    reason, pattern = listing_cases(clue, survey.cases, partial(bears_out, grid, lead))
    conclusion = ""
    if beyond := grid.listing(lead.gone & ~clue.span):
        digits = survey.cases[0].parts[0].digits
        own = f"{grid.named(cell_set(left))} hold {grid.spelled(digits)}"
        if any(mask != grid.masks[cell] & digits for cell, mask in left.items()):
            own = concluded(grid, (), grid.listing(lead.gone & clue.span))
        conclusion = joined([own, elsewhere(grid, beyond, cell_set(left))])
    return finding(lead, reason, [clue], pattern=pattern, conclusion=conclusion)


def _told_by_rest(clue: Sum, cell: int, lead: Lead) -> Finding:
    """For a sum with too many combinations to list: what some digits in one cell leave for the others."""
    grid = clue.grid
    digits = [digit for _, digit in grid.listing(lead.gone)]
    wrong = union(map(bit, digits))

    def follows(marks: Marks) -> bool:
        return clue.cases(marks | {cell: wrong}) == []

    rests = [clue.rest - clue.weights[cell] * grid.shown(digit) for digit in digits]
    others = clue.open_terms(without=cell)
    what = (
        f"means that {grid.spelled(wrong, 'or')} in {grid.named(1 << cell)} would need "
        f"{others} = {listed(rests, 'or')}, which cannot be made"
    )
    reason, pattern = argued(clue, follows, what)
    return finding(lead, reason, [clue], pattern=pattern)


def _told_of_lock(clue: Clue, survey: Survey, lead: Lead) -> Finding:
    grid, cleared = clue.grid, clue.grid.listing(lead.gone)
    digits = sorted({digit for _, digit in cleared})

    def places_of(cases: Sequence[Case]) -> dict[int, int] | None:
        """For each digit, the cells of which one must hold it, if the cells that lose it see those."""
        found = dict.fromkeys(digits, 0)
        for case in cases:
            for loser, digit in cleared:
                seen = [
                    cells
                    for held, cells in case.places()
                    if held == digit and seeing(cells, grid.peers) >> loser & 1
                ]
                if not seen:
                    return None
                found[digit] |= seen[0]
        return found

    places = places_of(survey.cases) or {}
    everywhere = union(places.values())
    is_anywhere = seeing(cell_set(clue.marks), grid.peers) & (losers := grid.cells_with(lead.gone)) == losers
    if is_anywhere:
        places, everywhere = dict.fromkeys(digits, cell_set(clue.marks)), cell_set(clue.marks)

    def follows(cases: Sequence[Case]) -> bool:
        wider = places_of(cases)
        return wider is not None and not any(wider[digit] & ~places[digit] for digit in digits)

    digits_in: dict[int, int] = {}
    for digit, cells in places.items():
        digits_in[cells] = digits_in.get(cells, 0) | bit(digit)
    held = joined([f"{grid.spelled(mask)} in {grid.named(cells, 'or')}" for cells, mask in digits_in.items()])
    if clue.is_brief(survey.cases) and clue.summary(survey.cases):
        reason, pattern = listing_cases(clue, survey.cases, follows)
        if not (is_anywhere and len(survey.cases) == 1):
            reason += f", always with {grid.spelled(union(digits_in.values())) if is_anywhere else held}"
    else:
        reason, pattern = argued(
            clue, lambda marks: follows(clue.cases(marks) or [Case([], {})]), f"always puts {held}"
        )
    pattern = [mark for cells, mask in digits_in.items() for mark in grid.marks(cells, mask)]
    return finding(lead, reason, [clue], pattern=pattern, conclusion=elsewhere(grid, cleared, everywhere))
